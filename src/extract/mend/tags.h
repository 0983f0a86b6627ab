/* The tags that models put around their reasoning and their answers. */
#ifndef FF_EXTRACT_MEND_TAGS_H
#define FF_EXTRACT_MEND_TAGS_H

#include "extract/mend/source.h"

/* Such as <name>, </name>, <name a="b">, <name=x>, <|name|> or [NAME]. */
typedef struct ff_tag {
    size_t length; /* 0 if there is no tag */
    size_t name;   /* Where its name starts */
    size_t name_end;
    bool closes;
} ff_tag;

ff_tag ff_tag_at(ff_source *source, size_t at);

typedef struct ff_reasoning_tag {
    size_t length;  /* 0 if there is none */
    unsigned style; /* A block ends at a closing tag of its own style. */
    bool closes;
} ff_reasoning_tag;

ff_reasoning_tag ff_reasoning_tag_at(ff_source *source, size_t at);

/* Whether a tag or a fence with this name holds reasoning. */
bool ff_names_reasoning(ff_text name);

#endif
