/* Writing to standard output and standard error. Nothing here is buffered. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <unistd.h>

#include "base/buffer.h"

typedef struct cli_stream {
    int descriptor;
    bool terminal;
    bool movable; /* A terminal whose line can be rewritten */
    bool colour;
} cli_stream;

/* Set once, by cli_streams_detect(), before any command runs. */
extern cli_stream cli_stdout;
extern cli_stream cli_stderr;
extern bool cli_streams_joined; /* Both go to one place. */

void cli_streams_detect(void);

/* On failure, errno says why. */
bool cli_write_all(int descriptor, ff_text text);

/* A failure to write to standard output ends the program, since results would be lost. */
void cli_write(const cli_stream *stream, ff_text text);

/* When the program's own memory runs out, it says so and ends as `undecided`. */
_Noreturn void cli_out_of_memory(void);
void *cli_allocated(void *block);
ff_text cli_text(ff_buffer *buffer);
ff_text cli_keep(ff_arena *arena, ff_text text);

/* Writes the buffer out, and empties it. */
void cli_drain(const cli_stream *stream, ff_buffer *buffer);

/* Prints "formfit: " and one line on standard error, with control characters escaped. */
void cli_say(const char *format, ...) FF_PRINTF(1, 2);

/* Escapes all that could steer a terminal: control characters, marks that change the direction of
 * text, and bytes that are not UTF-8. */
void cli_put_escaped(ff_buffer *out, ff_text text);

/* Escapes the same characters in JSON text, which keeps its meaning. */
void cli_put_json_escaped(ff_buffer *out, ff_text json);

/* The columns that text from cli_put_escaped() takes up. */
size_t cli_width(ff_text text);

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_RED,
    CLI_GREEN,
    CLI_YELLOW
} cli_style;

/* Does nothing unless the stream takes colour. */
void cli_put_style(ff_buffer *out, const cli_stream *stream, cli_style style);

/* Also escapes the text. */
void cli_put_styled(ff_buffer *out, const cli_stream *stream, cli_style style, ff_text text);

#endif
