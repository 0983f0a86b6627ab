/* Where an offset of an input stands in its file, and how that looks. */
#ifndef CLI_PLACE_H
#define CLI_PLACE_H

#include "input.h"
#include "terminal.h"

/* It moves from one offset to the next, so many places in a large file cost one pass. */
typedef struct cli_place {
    const cli_input *input;
    ff_text file;
    size_t offset; /* In `file` */
    size_t line;
    size_t column;
} cli_place;

cli_place cli_place_start(const cli_input *input);

/* Moves to an offset into the input's text. False if it names no place. */
bool cli_place_move(cli_place *place, size_t offset);

/* Two lines: the source around the place, and a caret under it. */
void cli_put_excerpt(ff_buffer *out, const cli_stream *stream, const cli_place *place);

#endif
