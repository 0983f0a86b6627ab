#include "ask/prompts.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>

#include "ask/interrupt.h"
#include "ask/resume.h"
#include "base/quote.h"
#include "batch/batch.h"
#include "batch/lines.h"
#include "files/place.h"
#include "output/terminal.h"

typedef struct prompts {
    ask_session *session;
    ask_resume resume;
    uint64_t attachments_digest;
    atomic_bool denied; /* The key is not accepted, so no more prompts are started. */
    atomic_size_t valid;
    atomic_size_t failed;
    atomic_size_t skipped;
} prompts;

/* One line of the file. */
typedef struct task {
    formfit_document *document;
    ff_buffer id;    /* As JSON */
    ff_buffer name;  /* As events give it */
    char digest[17]; /* Of what is asked, so that --resume notices a prompt that has changed */
    formfit_ask_options options;
} task;

/* FNV-1a, which unlike the library's own hash must never change. */
static uint64_t digest_with(uint64_t hash, ff_text text) {
    for (size_t i = 0; i <= text.length; i++) {
        hash = (hash ^ (i < text.length ? (unsigned char)text.data[i] : 0xFF)) * 0x100000001B3U;
    }
    return hash;
}

static uint64_t digest_attachments(const formfit_ask_options *options) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < options->attachment_count; i++) {
        hash = digest_with(hash, options->attachments[i].bytes);
    }
    return hash;
}

static void set_digest(task *t, uint64_t hash) {
    const formfit_ask_options *options = &t->options;
    const ff_text texts[] = {options->prompt, options->messages, options->system, options->reply};
    for (size_t i = 0; i < FF_COUNT(texts); i++) {
        hash = digest_with(hash, texts[i]);
    }
    snprintf(t->digest, sizeof t->digest, "%016" PRIx64, hash);
}

static bool take_string(const formfit_json *line, const char *name, ff_text *text) {
    const formfit_json *member = formfit_json_get(line, name);
    ff_text string = formfit_json_string(member);
    *text = string.data ? string : *text;
    return string.data || formfit_json_type_of(member) <= FORMFIT_JSON_NULL;
}

static formfit_status read_object(formfit_context *context, task *t, ff_text source) {
    const formfit_json *line = formfit_document_json(t->document);
    const formfit_json *id = formfit_json_get(line, "id");
    const formfit_json *messages = formfit_json_get(line, "messages");
    ff_text name = formfit_json_string(id).data ? formfit_json_string(id) : formfit_json_digits(id);
    if (id && !name.data) {
        return ff_fail_call(context, FORMFIT_UNREADABLE, "\"id\" must be a string or a number");
    }
    if (id) {
        t->id.length = t->name.length = 0;
        ask_put_id(&t->id, id);
        ff_put_text(&t->name, name);
    }
    if (messages) {
        t->options.messages = formfit_json_source(t->document, source, messages);
    }
    if (!take_string(line, "prompt", &t->options.prompt) ||
        !take_string(line, "system", &t->options.system) ||
        !take_string(line, "reply", &t->options.reply)) {
        return ff_fail_call(context, FORMFIT_UNREADABLE,
                            "\"prompt\", \"system\" and \"reply\" must be strings");
    }
    if (!t->options.prompt.data && !messages && !t->options.reply.data) {
        return ff_fail_call(context, FORMFIT_UNREADABLE,
                            "a line must be a JSON string, or an object with \"prompt\"");
    }
    return FORMFIT_VALID;
}

static formfit_status read_line(formfit_context *context, task *t, const ff_input *input) {
    formfit_status status =
        formfit_document_parse(context, &t->document, input->text.data, input->text.length);
    if (status != FORMFIT_VALID) {
        ff_place_errors(context, input);
        return status;
    }
    t->options.prompt = formfit_json_string(formfit_document_json(t->document));
    return t->options.prompt.data ? FORMFIT_VALID : read_object(context, t, input->text);
}

/* Free the task whatever the status. */
static formfit_status read_task(const prompts *p, formfit_context *context, task *t,
                                const ff_input *input) {
    const ff_buffer empty = {.allocator = &ff_system_allocator};
    *t = (task){.id = empty, .name = empty, .options = p->session->options};
    ff_put_unsigned(&t->id, FF_MAX(input->line, 1));
    ff_put_text(&t->name, cli_text(&t->id));
    formfit_status status = read_line(context, t, input);
    t->options.task = cli_text(&t->name).data;
    set_digest(t, p->attachments_digest);
    return status;
}

static void free_task(task *t) {
    formfit_document_free(t->document);
    ff_buffer_free(&t->id);
    ff_buffer_free(&t->name);
}

/* Tells the records which prompts the file has now. Its faults are reported when it is run. */
static void survey(prompts *p, formfit_context *context, const char *path) {
    struct stat about;
    if (cli_is_standard_input(path) || stat(path, &about) != 0 || !S_ISREG(about.st_mode)) {
        return;
    }
    cli_lines lines = {.descriptor = cli_open(context, path),
                       .one_by_one = true,
                       .rest.allocator = &ff_system_allocator};
    cli_block line = {.text.allocator = &ff_system_allocator};
    while (lines.descriptor >= 0 && cli_lines_next(context, &lines, &line) == FORMFIT_VALID &&
           line.count > 0) {
        task t;
        read_task(p, context, &t, &(ff_input){.line = lines.count, .text = cli_text(&line.text)});
        ask_resume_note_wanted(&p->resume, cli_text(&t.id), ff_text_of(t.digest));
        free_task(&t);
    }
    cli_close(lines.descriptor);
    cli_block_free(&line);
    ff_buffer_free(&lines.rest);
}

static void write_record(prompts *p, formfit_context *context, task *t, const char *outcome,
                         const ff_input *input, cli_output *output) {
    ff_buffer *members = &output->scratch;
    ff_buffer_clear(members);
    ff_put_format(members, "\"id\":%s,\"source\":", cli_text(&t->id).data);
    ff_write_string(members, ff_text_of(input->name));
    ff_put_format(members, ",\"line\":%zu", FF_MAX(input->line, 1));
    if (p->resume.file.path) {
        ff_put_format(members, ",\"digest\":\"%s\"", t->digest);
    }
    ff_put(members, *outcome ? "," : "");
    ff_put(members, outcome);
    ff_text record = formfit_record(context, cli_text(members).data);
    cli_allocated((void *)record.data);
    ask_journal_write(&p->resume.file, record);
    cli_put_json_line(&output->out, record);
}

static void run_task(prompts *p, formfit_context *context, task *t, const ff_input *input,
                     cli_output *output, cli_tally *tally) {
    formfit_status status = read_task(p, context, t, input);
    if (ask_resume_find(&p->resume, cli_text(&t->id), ff_text_of(t->digest), &status)) {
        p->skipped++;
        tally->counts[status]++;
        return;
    }
    formfit_outcome outcome = {.members = ""};
    if (status == FORMFIT_VALID) {
        status = ask_session_ask(p->session, context, t->options, &outcome);
    }
    if (status == FORMFIT_UNDECIDED && ask_is_stopped(NULL)) {
        return;
    }
    if (outcome.denied) {
        p->denied = true;
    }
    write_record(p, context, t, outcome.members, input, output);
    ++*(status == FORMFIT_VALID ? &p->valid : &p->failed);
    tally->counts[status]++;
    tally->tokens += outcome.usage.input + outcome.usage.output;
}

/* Calls that are under way are paid for, so only a signal cancels them. */
static bool is_stopped(void *user) {
    return ((prompts *)user)->denied || ask_is_stopped(NULL);
}

static void run_line(formfit_context *context, const ff_input *input, cli_output *output,
                     cli_tally *tally, void *user) {
    if (!is_stopped(user)) {
        task t;
        run_task(user, context, &t, input, output, tally);
        free_task(&t);
    }
}

static const char *stop_note(const prompts *p) {
    if (p->denied) {
        return "stopped early, since the provider does not accept the key: ";
    }
    return ask_is_stopped(NULL) ? "stopped early: " : "";
}

static void print_total(const prompts *p) {
    const ask_session *session = p->session;
    char skipped[64] = "";
    if (p->skipped > 0) {
        snprintf(skipped, sizeof skipped, ", %zu done before", (size_t)p->skipped);
    }
    cli_say("%s%zu valid, %zu failed%s; attempts: %zu; tokens: %" PRIu64 " (%" PRIu64
            " in, %" PRIu64 " out)",
            stop_note(p), (size_t)p->valid, (size_t)p->failed, skipped, session->attempts,
            session->usage.input + session->usage.output, session->usage.input,
            session->usage.output);
}

int ask_run_lines(ask_session *session, const char *path) {
    /* Bare values would not say whose they are. */
    cli_call call = *session->call;
    call.json = true;
    prompts p = {.session = session, .attachments_digest = digest_attachments(&session->options)};
    const char *resume_path = cli_value(&call, "resume");
    int exit_status;
    if (resume_path &&
        ask_resume_open(call.context, &p.resume, resume_path, session->schema) != FORMFIT_VALID) {
        exit_status = cli_report(session->call, call.context, NULL);
    } else {
        if (p.resume.has_shared_id) {
            survey(&p, call.context, path);
        }
        cli_job job = {.run_and_report = run_line, .stopped = is_stopped, .user = &p, .slow = true};
        exit_status = cli_run_batch(&call, (char *[]){(char *)path}, 1, &job);
        print_total(&p);
    }
    return ask_resume_close(&p.resume) ? exit_status : FF_MAX(exit_status, CLI_EXIT_USAGE);
}
