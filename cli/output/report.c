#include "output/report.h"

#include "base/quote.h"
#include "output/excerpt.h"

int cli_exit_status(formfit_status status) {
    switch (status) {
    case FORMFIT_VALID:
        return CLI_EXIT_VALID;
    case FORMFIT_BAD_SCHEMA:
    case FORMFIT_UNREADABLE:
        return CLI_EXIT_USAGE;
    case FORMFIT_UNDECIDED:
    case FORMFIT_NO_MEMORY:
        return CLI_EXIT_UNDECIDED;
    case FORMFIT_PROVIDER_ERROR:
        return CLI_EXIT_PROVIDER;
    default:
        return CLI_EXIT_INPUT;
    }
}

cli_output cli_output_new(void) {
    const ff_buffer empty = {.allocator = &ff_system_allocator};
    return (cli_output){.out = empty, .err = empty, .scratch = empty};
}

void cli_output_flush(cli_output *output) {
    cli_drain(&cli_stderr, &output->err);
    cli_drain(&cli_stdout, &output->out);
}

void cli_output_free(cli_output *output) {
    ff_buffer_free(&output->out);
    ff_buffer_free(&output->err);
    ff_buffer_free(&output->scratch);
}

void cli_put_json_line(ff_buffer *out, ff_text json) {
    if (cli_stdout.terminal) {
        cli_put_json_escaped(out, json);
    } else {
        ff_put_text(out, json);
    }
    ff_put_char(out, '\n');
}

/* Only for a terminal must the whole record be escaped afterwards. */
static ff_buffer *interim_buffer(cli_output *output) {
    return cli_stdout.terminal ? &output->scratch : &output->out;
}

ff_buffer *cli_start_interim(cli_output *output, const char *status, ff_text location) {
    ff_buffer *record = interim_buffer(output);
    ff_buffer_clear(&output->scratch);
    ff_put(record, "{\"status\":\"");
    ff_put(record, status);
    ff_put_char(record, '"');
    if (location.data) {
        ff_put(record, ",\"instanceLocation\":");
        ff_write_string(record, location);
    }
    return record;
}

void cli_end_interim(cli_output *output) {
    ff_put(interim_buffer(output), "}\n");
    if (cli_stdout.terminal) {
        cli_put_json_escaped(&output->out, cli_text(&output->scratch));
    }
}

void cli_put_partial(cli_output *output, ff_text location, ff_text json) {
    ff_buffer *record = cli_start_interim(output, "partial", location);
    ff_put(record, ",\"value\":");
    ff_put_text(record, json);
    cli_end_interim(output);
}

static void put_record(cli_output *output, formfit_context *context, const ff_input *input,
                       bool with_source) {
    ff_buffer *members = &output->scratch;
    ff_buffer_clear(members);
    if (with_source) {
        ff_put(members, "\"source\":");
        ff_write_string(members, ff_text_of(input->name));
    }
    if (with_source && input->line > 0) {
        ff_put(members, ",\"line\":");
        ff_put_unsigned(members, input->line);
    }
    if (output->members.length > 0) {
        ff_write_comma(members);
        ff_write_compacted(members, output->members);
        output->members = FF_NO_TEXT;
    }
    ff_place_errors(context, input);
    ff_text record = formfit_record(context, cli_text(members).data);
    if (!record.data) {
        cli_out_of_memory();
    }
    cli_put_json_line(&output->out, record);
}

/* A person gets a lone value indented, and a program gets every value on one line. */
static void put_value(cli_output *output, formfit_context *context, const ff_input *input) {
    if (cli_stdout.terminal && !(input && input->line > 0)) {
        ff_text indented = formfit_json_write(context, formfit_result_json(context), true);
        cli_allocated((void *)indented.data);
        cli_put_json_line(&output->out, indented);
        return;
    }
    ff_buffer_clear(&output->scratch);
    ff_write_compacted(&output->scratch, formfit_last_result(context)->value);
    cli_put_json_line(&output->out, cli_text(&output->scratch));
}

/* Lines of text about one input, on one stream. */
typedef struct remarks {
    ff_buffer *out;
    const cli_stream *stream;
    ff_file_place place;
    formfit_context *context;
} remarks;

/* Starts a line as compilers do, with NAME:LINE:COLUMN. Returns whether it has all three. */
static bool put_origin(remarks *r, size_t offset) {
    const ff_input *input = r->place.input;
    const char *name = input && input->name ? input->name : "formfit";
    bool placed = input && ff_file_place_move(&r->place, offset);
    cli_put_style(r->out, r->stream, CLI_BOLD);
    cli_put_escaped(r->out, ff_text_of(cli_is_standard_input(name) ? "<stdin>" : name));
    if (placed || (input && input->line > 0)) {
        ff_put_char(r->out, ':');
        ff_put_unsigned(r->out, placed ? r->place.line : input->line);
    }
    if (placed) {
        ff_put_char(r->out, ':');
        ff_put_unsigned(r->out, r->place.column);
    }
    ff_put_char(r->out, ':');
    cli_put_style(r->out, r->stream, CLI_PLAIN);
    ff_put_char(r->out, ' ');
    return placed;
}

static void put_location(remarks *r, cli_style style, ff_text instance, ff_text keyword) {
    ff_text location = formfit_location(r->context, instance, keyword);
    if (location.data) {
        cli_put_styled(r->out, r->stream, style, location);
        ff_put(r->out, ": ");
    }
}

static void put_unlisted(remarks *r, size_t count, const char *what) {
    if (count > 0) {
        put_origin(r, FORMFIT_NO_OFFSET);
        ff_put_format(r->out, "there are %zu more %s; raise --max-repairs to see them\n", count,
                      what);
    }
}

static void put_note(remarks *r, const char *label, const formfit_note *note) {
    put_origin(r, note->offset);
    cli_put_styled(r->out, r->stream, CLI_YELLOW, ff_text_of(label));
    put_location(r, CLI_BOLD, note->instance_location, note->keyword_location);
    ff_put(r->out, strcmp(note->kind, "tool_call") == 0 ? "taken out of a call to " : "");
    cli_put_escaped(r->out, note->message.data ? note->message : ff_text_of(note->kind));
    ff_put_char(r->out, '\n');
}

static void put_error(remarks *r, formfit_status status, const formfit_error *error) {
    bool placed = put_origin(r, error->offset);
    /* Only an invalid value goes without saying. */
    if (status != FORMFIT_INVALID && status != FORMFIT_UNREADABLE) {
        cli_put_styled(r->out, r->stream, CLI_RED, ff_text_of(formfit_status_name(status)));
        ff_put(r->out, ": ");
    }
    put_location(r, CLI_RED, error->instance_location, error->keyword_location);
    cli_put_escaped(r->out, error->message);
    ff_put_char(r->out, '\n');
    if (placed && r->stream->terminal) {
        cli_put_excerpt(r->out, r->stream, &r->place);
    }
}

static void put_errors(remarks *r, const formfit_result *result) {
    for (size_t i = 0; i < result->error_count; i++) {
        put_error(r, result->status, &result->errors[i]);
    }
    if (result->more_errors) {
        put_origin(r, FORMFIT_NO_OFFSET);
        ff_put(r->out, "there are more errors; raise --max-errors to see them\n");
    }
}

static void put_verdict(remarks *r, formfit_status status) {
    put_origin(r, FORMFIT_NO_OFFSET);
    cli_put_styled(r->out, r->stream, status == FORMFIT_VALID ? CLI_GREEN : CLI_RED,
                   ff_text_of(formfit_status_name(status)));
    ff_put_char(r->out, '\n');
}

static void put_text(cli_output *output, const cli_call *call, formfit_context *context,
                     const ff_input *input) {
    const formfit_result *result = formfit_last_result(context);
    bool unreadable = result->status == FORMFIT_UNREADABLE;
    remarks r = {
        /* One buffer keeps the order of lines that end up in one place. */
        .out = cli_streams_joined ? &output->out : &output->err,
        .stream = &cli_stderr,
        .place = ff_file_place_start(unreadable && input && input->line == 0 ? NULL : input),
        .context = context,
    };
    for (size_t i = 0; i < result->repair_count; i++) {
        put_note(&r, "repaired: ", &result->repairs[i]);
    }
    put_unlisted(&r, result->more_repairs, "repairs");
    for (size_t i = 0; i < result->note_count; i++) {
        put_note(&r, call->findings ? "warning: " : "note: ", &result->notes[i]);
    }
    put_unlisted(&r, result->more_notes, "notes");
    if (call->findings && !unreadable) {
        r.out = &output->out;
        r.stream = &cli_stdout;
    }
    /* An output format holds the errors itself. */
    if (!(result->value.data && call->command->reports_findings)) {
        put_errors(&r, result);
    }
    if (result->value.data) {
        put_value(output, context, input);
    } else if (result->status == FORMFIT_VALID ? call->findings && input && input->line == 0
                                               : result->error_count == 0) {
        put_verdict(&r, result->status);
    }
}

void cli_put_result(cli_output *output, const cli_call *call, formfit_context *context,
                    const ff_input *input) {
    if (call->json) {
        put_record(output, context, input, input && input->name);
    } else {
        put_text(output, call, context, input);
    }
}

int cli_report(const cli_call *call, formfit_context *context, const ff_input *input) {
    cli_output output = cli_output_new();
    if (call->json) {
        put_record(&output, context, input, false);
    } else {
        put_text(&output, call, context, input);
    }
    cli_output_flush(&output);
    cli_output_free(&output);
    return cli_exit_status(formfit_last_result(context)->status);
}

int cli_report_schema(const cli_call *call, const ff_input *input) {
    cli_call stopped = *call;
    stopped.findings = false;
    return cli_report(&stopped, call->context, input);
}
