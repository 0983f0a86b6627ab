/* Reading files. A path of "-" is standard input. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "command.h"

/* Where a value of the JSON that was made from YAML stands in the YAML. */
typedef struct cli_mark {
    size_t offset;
    size_t source_offset;
} cli_mark;

/* One text to give to the library, and where it came from. */
typedef struct cli_input {
    const char *name; /* The path as it was given */
    size_t line;      /* Where it starts, if its file holds several inputs; otherwise 0 */
    ff_text text;
    ff_text source; /* The YAML that `text` was made from, starting at `line`; or absent */
    const cli_mark *marks;
    size_t mark_count;
} cli_input;

/* What a file holds, which chooses its size limit. */
typedef enum cli_content {
    CLI_DOCUMENT, /* JSON, or YAML if the name says so */
    CLI_SCHEMA,   /* The same */
    CLI_REPLY     /* Any bytes, which are left as they are */
} cli_content;

typedef struct cli_file {
    cli_input input; /* Its text ends with NUL. */
    ff_buffer bytes;
    struct cli_yaml *yaml;
} cli_file;

/* Reads a whole file. Like a public call, it leaves a failure in the context, for cli_report().
 * Free the file whatever the status. */
formfit_status cli_file_read(formfit_context *context, cli_file *file, const char *path,
                             cli_content content);
void cli_file_free(cli_file *file);

/* As cli_file_read(), but YAML is not converted. */
formfit_status cli_file_read_bytes(formfit_context *context, cli_file *file, const char *path,
                                   cli_content content);

/* A descriptor, or -1 with the failure in the context. */
int cli_open(formfit_context *context, const char *path);
void cli_close(int descriptor);

/* Appends what is ready, up to `most` bytes, and waits only if nothing is. Returns how many, 0 at
 * the end, or -1 with the failure in the context. */
ptrdiff_t cli_read_some(formfit_context *context, int descriptor, ff_buffer *into, size_t most);

/* Leaves in the context that an input is past its size limit. */
formfit_status cli_too_large(formfit_context *context, cli_content content);
size_t cli_size_limit(const formfit_context *context, cli_content content);

/* Leaves in the context a failure of the program's own, in place of the last result. */
formfit_status cli_fail(formfit_context *context, formfit_status status, const char *format, ...)
    FF_PRINTF(3, 4);

size_t cli_count_lines(ff_text text); /* Its line feeds */

/* FORMFIT_MALFORMED, with the cause in the context, if a file that starts so is UTF-16. */
formfit_status cli_check_encoding(formfit_context *context, ff_text start);

bool cli_is_standard_input(const char *path);
bool cli_names_yaml(const char *path);
bool cli_names_lines(const char *path);

#endif
