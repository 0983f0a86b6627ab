/* What can be told of a message without parsing it, for those that are malformed or too large. */
#ifndef FF_MCP_MESSAGES_SKIM_H
#define FF_MCP_MESSAGES_SKIM_H

#include "base/text.h"

enum {
    FF_SKIM_ROOM = 256
};

/* Start one zeroed. It needs no more memory however long the message is. */
typedef struct ff_skim {
    bool is_reply;
    char id[FF_SKIM_ROOM]; /* The source of the outermost object's "id" */
    size_t id_length;
    char piece[FF_SKIM_ROOM]; /* The key or the value under way in that object */
    size_t piece_length;
    size_t depth;
    bool in_id;
    bool in_string;
    bool escaped;
} ff_skim;

void ff_skim_feed(ff_skim *skim, ff_text bytes);

/* From the first opening brace to its closing one, or to the end. Absent if there is no brace. */
ff_text ff_first_object(ff_text text);

/* Whether a parser, however lenient, could find `name` in `text`. */
bool ff_mentions(ff_text text, const char *name);
bool ff_mentions_call(ff_text text);

/* Whether a reader that also ends lines at a carriage return could find a call within `line`. */
bool ff_hides_line(ff_text line);

#endif
