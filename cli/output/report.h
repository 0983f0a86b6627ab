/* Results as text or as records, and exit statuses. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "inputs/input.h"

enum {
    CLI_EXIT_VALID,
    CLI_EXIT_INPUT,
    CLI_EXIT_USAGE,
    CLI_EXIT_UNDECIDED,
    CLI_EXIT_PROVIDER
};

int cli_exit_status(formfit_status status);

/* Prints the context's latest result, and returns its exit status. Under --json that is a record.
 * Otherwise the value goes to standard output, and errors, repairs and notes to standard error.
 * `input` is the text that the result's offsets point into, or NULL. */
int cli_report(const cli_call *call, formfit_context *context, const ff_input *input);

/* The same, for a schema's failure in the call's own context, which stops the command and so is
 * never one of its findings. */
int cli_report_schema(const cli_call *call, const ff_input *input);

/* Text on its way to standard output and standard error. */
typedef struct cli_output {
    ff_buffer out;
    ff_buffer err;
    ff_buffer scratch;
    ff_text members; /* Further members for the next record, or absent */
} cli_output;

cli_output cli_output_new(void);
void cli_output_flush(cli_output *output);
void cli_output_free(cli_output *output);

/* One line of JSON, for standard output. */
void cli_put_json_line(ff_buffer *out, ff_text json);

/* A record about a reply that is still arriving. `location` may be absent. Write any more members
 * to the buffer that the first returns. */
ff_buffer *cli_start_interim(cli_output *output, const char *status, ff_text location);
void cli_end_interim(cli_output *output);

/* One such record, with the value that stands at `location` so far, as JSON on one line. */
void cli_put_partial(cli_output *output, ff_text location, ff_text json);

/* As cli_report(), into `output`, and a record also says where the input came from. Threads may
 * call it at once. */
void cli_put_result(cli_output *output, const cli_call *call, formfit_context *context,
                    const ff_input *input);

#endif
