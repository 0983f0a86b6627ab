#include "batch/batch.h"
#include "commands/commands.h"
#include "inputs/schema.h"
#include "inputs/stream.h"
#include "output/report.h"
#include "output/terminal.h"

typedef struct progress {
    const cli_call *call;
    cli_output output;
    formfit_stream *stream;
} progress;

static int extract_whole(const cli_call *call, const formfit_schema *schema, const char *path) {
    ff_file file;
    if (cli_file_read(call->context, &file, path, FF_CONTENT_REPLY) == FORMFIT_VALID) {
        formfit_extract(call->context, schema, file.input.text.data, file.input.text.length);
    }
    int exit_status = cli_report(call, call->context, &file.input);
    ff_file_free(&file);
    return exit_status;
}

static void show_completed(void *user, formfit_text instance_location, formfit_text json) {
    cli_put_partial(&((progress *)user)->output, instance_location, json);
}

static void show_doomed(void *user, size_t offset) {
    progress *own = user;
    if (own->call->json) {
        /* The failure's record, under a status that says that the reply goes on. */
        ff_text record = formfit_record(own->call->context, "");
        const char *members = cli_allocated(record.data ? strchr(record.data, ',') : NULL);
        ff_put_format(cli_start_interim(&own->output, "doomed", FF_NO_TEXT), ",\"offset\":%zu%.*s",
                      offset, (int)strlen(members) - 1, members);
        cli_end_interim(&own->output);
        return;
    }
    ff_text feedback = formfit_feedback(own->call->context);
    for (ff_text line; ff_split(&feedback, '\n', &line);) {
        ff_put_format(&own->output.err, "doomed at byte %zu: ", offset);
        cli_put_escaped(&own->output.err, line);
        ff_put_char(&own->output.err, '\n');
    }
}

static bool feed(void *user, ff_text chunk) {
    progress *own = user;
    formfit_status status =
        formfit_stream_feed(own->call->context, own->stream, chunk.data, chunk.length);
    cli_output_flush(&own->output);
    /* A later candidate may follow one that is doomed. */
    return status == FORMFIT_VALID || status == FORMFIT_INVALID;
}

static int extract_streaming(const cli_call *call, const formfit_schema *schema, const char *path) {
    progress own = {.call = call, .output = cli_output_new()};
    formfit_stream_listener listener = {
        .completed = call->json ? show_completed : NULL, .doomed = show_doomed, .user = &own};
    own.stream = cli_allocated(formfit_stream_new(call->context, schema, &listener));
    ff_buffer reply = {.allocator = &ff_system_allocator};
    if (cli_read_stream(call->context, path, &reply, feed, &own)) {
        formfit_stream_finish(call->context, own.stream);
        cli_output_flush(&own.output);
    }
    int exit_status =
        cli_report(call, call->context, &(ff_input){.name = path, .text = cli_text(&reply)});
    ff_buffer_free(&reply);
    formfit_stream_free(own.stream);
    cli_output_free(&own.output);
    return exit_status;
}

static formfit_status extract(formfit_context *context, const ff_input *input, void *schema) {
    return formfit_extract(context, schema, input->text.data, input->text.length);
}

static int run(cli_call *call) {
    const char *path = cli_operand(call, 1);
    int exit_status = cli_check_stream(call, 1);
    if (exit_status != 0) {
        return exit_status;
    }
    cli_schema schema;
    exit_status = cli_schema_compile(call, &schema, call->operands[0]);
    if (exit_status == 0 && cli_has_several_replies(call, 1)) {
        cli_job job = {.run = extract,
                       .user = schema.compiled,
                       .content = FF_CONTENT_REPLY,
                       .unquotes_lines = true};
        exit_status = cli_run_batch(call, call->operands + 1, call->operand_count - 1, &job);
    } else if (exit_status == 0) {
        exit_status = (cli_has(call, "stream") ? extract_streaming
                                               : extract_whole)(call, schema.compiled, path);
    }
    cli_schema_close(&schema);
    return exit_status;
}

static const cli_option options[] = {
    {"stream", CLI_FLAG,
     .help = "Read the reply as it arrives, and say as soon as a value cannot become valid; with "
             "--json, also print each value as it completes"},
    {0},
};

const cli_command cli_extract = {
    .name = "extract",
    .summary = "Print the valid value that a model's raw reply means",
    .usage = "SCHEMA [FILE...] [--lines]\nSCHEMA [FILE] --stream",
    .description = "Finds the JSON in FILE, or in standard input, mends its syntax and fits it to "
                   "the schema, but only where there is one reasonable reading and nothing is "
                   "lost. The value goes to standard output and each repair to standard error.\n"
                   "A reply that is cut off, or that could mean two values, fails.\n"
                   "Under --lines each line is a reply written as a JSON string; any other line is "
                   "itself the reply.",
    .examples = "formfit extract schema.json reply.txt\n"
                "formfit extract schema.json replies.jsonl --json --jobs 4\n"
                "llm 'Weather in Oslo, as JSON' | formfit extract schema.json --stream --json",
    .options = {cli_json_option, options, cli_lines_options, cli_role_option, cli_schema_options},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
