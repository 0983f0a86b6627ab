/* Unicode's properties, from the tables of PCRE2. */
#ifndef FF_SCHEMA_PATTERN_UNICODE_H
#define FF_SCHEMA_PATTERN_UNICODE_H

#include "schema/pattern.h"

enum {
    FF_PROPERTY_NAME_SIZE = 48,
    FF_PROPERTY_RULE_SIZE = FF_PROPERTY_NAME_SIZE + 8
};

/* Turns what ECMA-262 has in \p{...} into what PCRE2 has there, or gives false. A result that holds
 * = names a script, which only PCRE2 can tell from a misspelt one. */
bool ff_property_name(ff_text written, char name[FF_PROPERTY_NAME_SIZE]);

/* Writes \p{name} and `quantifier`, and returns `rule`. */
const char *ff_property_rule(char rule[FF_PROPERTY_RULE_SIZE], const char *name, char quantifier);

/* Compiles and runs one of our own PCRE2 patterns, which must take little time and memory.
 * Undecided if this build of PCRE2 cannot compile it. */
ff_match ff_unicode_check(const formfit_allocator *allocator, const char *rule, ff_text subject);

#endif
