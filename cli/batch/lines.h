/* A file of any length, in blocks of whole lines. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "inputs/input.h"

/* Start one with `descriptor`, `content`, `one_by_one` and `rest.allocator`. */
typedef struct cli_lines {
    int descriptor;
    ff_content content;
    bool one_by_one; /* Each block is one line. */
    bool ended;
    bool skipping;  /* The rest of a line that was too long is still to come. */
    size_t count;   /* Lines handed out */
    ff_buffer rest; /* Read, and not yet handed out */
} cli_lines;

/* Start one with `text.allocator`. */
typedef struct cli_block {
    ff_buffer text;
    size_t *ends; /* The offset after each line, with its line feed if it has one */
    size_t count;
    size_t capacity;
} cli_block;

FF_INLINE ff_text cli_block_line(const cli_block *block, size_t index) {
    size_t start = index > 0 ? block->ends[index - 1] : 0;
    size_t end = block->ends[index];
    return (ff_text){block->text.data + start, end - start - (block->text.data[end - 1] == '\n')};
}

void cli_block_free(cli_block *block);

/* Fills `block` with the next lines, and waits only until there is one. It is left empty at the
 * end. A failure is left in the context: a line past the size limit is passed over, and any other
 * ends the file. */
formfit_status cli_lines_next(formfit_context *context, cli_lines *lines, cli_block *block);

/* Rewords the context's syntax error in `line`, if its cause is how the file is laid out. */
void cli_lines_explain(formfit_context *context, ff_text line);

#endif
