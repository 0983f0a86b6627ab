#include "ask/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/quote.h"
#include "batch/lines.h"
#include "output/report.h"
#include "output/terminal.h"

typedef struct record {
    formfit_status status;
    bool is_done;
    bool is_wanted; /* Its prompt is known to be in the input. */
} record;

typedef struct reader {
    formfit_context *context;
    formfit_context *parser; /* It allows for the level that a record adds to its value. */
    ask_resume *resume;
    const formfit_schema *schema;
    ff_buffer key;
    size_t unfinished; /* The bytes of a last line that has no line feed */
    bool torn;         /* That line is only the start of a record. */
} reader;

void ask_put_id(ff_buffer *out, const formfit_json *id) {
    if (formfit_json_string(id).data) {
        ff_write_string(out, formfit_json_string(id));
    }
    ff_put_text(out, formfit_json_digits(id));
}

static bool parse_status(ff_text name, formfit_status *status) {
    for (*status = FORMFIT_VALID; *status < FORMFIT_NO_MEMORY; ++*status) {
        if (ff_text_is(name, formfit_status_name(*status))) {
            return true;
        }
    }
    return false;
}

/* A reply that the model finished is done, good or bad. A fault of the provider or a limit is tried
 * again, and so is a value that the schema no longer accepts. `value` may be absent. */
static bool is_done(const reader *r, formfit_status status, ff_text value) {
    if (status != FORMFIT_VALID || !value.data) {
        return cli_exit_status(status) == CLI_EXIT_INPUT;
    }
    return formfit_verdict(r->context, r->schema, value.data, value.length) == FORMFIT_VALID;
}

static void **slot_for_key(reader *r, ff_map *map) {
    return cli_allocated(ff_map_slot(map, cli_keep(&r->resume->arena, cli_text(&r->key))));
}

static void note_record(reader *r, const formfit_json *line, record content) {
    ask_resume *resume = r->resume;
    ff_buffer_clear(&r->key);
    ask_put_id(&r->key, formfit_json_get(line, "id"));
    record *noted = cli_allocated(FF_NEW(&resume->arena, record));
    *noted = content;
    void **of_id = slot_for_key(r, &resume->by_id);
    ff_text digest = formfit_json_string(formfit_json_get(line, "digest"));
    if (digest.data) {
        ff_put_format(&r->key, " %.*s", FF_SHOW(digest));
    }
    void **of_prompt = slot_for_key(r, &resume->by_prompt);
    resume->has_shared_id |= *of_id != *of_prompt;
    *of_id = *of_prompt = noted;
}

/* False if the line is no record, whole or torn. */
static bool read_line(reader *r, ff_text line) {
    line = ff_skip_mark(line);
    formfit_document *document;
    formfit_status status = formfit_document_parse(r->parser, &document, line.data, line.length);
    if (status == FORMFIT_NO_MEMORY) {
        cli_out_of_memory();
    }
    r->torn = status != FORMFIT_VALID;
    if (r->torn) {
        /* A torn line may be cut off, so nothing but the start of a record passes for one. */
        const ff_text start = FF_TEXT("{\"status\":");
        return ff_is_blank(line) ||
               memcmp(line.data, start.data, FF_MIN(line.length, start.length)) == 0;
    }
    const formfit_json *root = formfit_document_json(document);
    bool is_record = parse_status(formfit_json_string(formfit_json_get(root, "status")), &status);
    if (is_record) {
        ff_text value = formfit_json_source(document, line, formfit_json_get(root, "value"));
        note_record(r, root, (record){.status = status, .is_done = is_done(r, status, value)});
    }
    formfit_document_free(document);
    return is_record;
}

static formfit_status read_records(reader *r) {
    const ask_journal *file = &r->resume->file;
    cli_lines lines = {.descriptor = file->descriptor, .rest.allocator = &ff_system_allocator};
    cli_block block = {.text.allocator = &ff_system_allocator};
    size_t number = 0;
    formfit_status status;
    while ((status = cli_lines_next(r->context, &lines, &block)) == FORMFIT_VALID &&
           block.count > 0) {
        ff_text line = FF_NO_TEXT;
        bool readable = true;
        for (size_t i = 0; readable && i < block.count; i++) {
            number++;
            line = cli_block_line(&block, i);
            readable = read_line(r, line);
        }
        if (!readable) {
            status = ff_fail_call(r->context, FORMFIT_UNREADABLE,
                                  "cannot resume from %s: line %zu is not a record of formfit ask",
                                  file->path, number);
            break;
        }
        r->unfinished = block.text.data[block.text.length - 1] == '\n' ? 0 : line.length;
    }
    cli_block_free(&block);
    ff_buffer_free(&lines.rest);
    return status;
}

/* A run that was killed may have left part of a line, which the next record must not join. */
static formfit_status mend_end(const reader *r) {
    ask_journal *file = &r->resume->file;
    if (r->unfinished > 0 && !r->torn) {
        ask_journal_write(file, FF_TEXT(""));
    } else if (r->unfinished > 0 &&
               ftruncate(file->descriptor,
                         lseek(file->descriptor, 0, SEEK_END) - (off_t)r->unfinished) != 0) {
        return ff_fail_call(r->context, FORMFIT_UNREADABLE, "cannot write %s: %s", file->path,
                            strerror(errno));
    }
    return FORMFIT_VALID;
}

formfit_status ask_resume_open(formfit_context *context, ask_resume *resume, const char *path,
                               const formfit_schema *schema) {
    resume->arena.allocator = &ff_system_allocator;
    resume->by_prompt.arena = resume->by_id.arena = &resume->arena;
    formfit_status status = ask_journal_open(context, &resume->file, path, O_RDWR);
    if (status != FORMFIT_VALID) {
        return status;
    }
    struct stat about;
    if (cli_is_standard_input(path) || fstat(resume->file.descriptor, &about) != 0 ||
        !S_ISREG(about.st_mode)) {
        return ff_fail_call(context, FORMFIT_UNREADABLE, "cannot resume from %s: it is not a file",
                            path);
    }
    if (lockf(resume->file.descriptor, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
        return ff_fail_call(context, FORMFIT_UNREADABLE, "another run is writing to %s", path);
    }
    formfit_options deeper = {.limits = *formfit_context_limits(context)};
    deeper.limits.depth++;
    reader r = {context, cli_allocated(formfit_context_new(&deeper)), resume, schema,
                .key.allocator = &ff_system_allocator};
    status = read_records(&r);
    formfit_context_free(r.parser);
    ff_buffer_free(&r.key);
    return status == FORMFIT_VALID ? mend_end(&r) : status;
}

static record *record_of(const ask_resume *resume, ff_text id, ff_text digest) {
    ff_buffer key = {.allocator = &ff_system_allocator};
    ff_put_format(&key, "%.*s %.*s", FF_SHOW(id), FF_SHOW(digest));
    record *found = ff_map_get(&resume->by_prompt, cli_text(&key));
    ff_buffer_free(&key);
    return found ? found : ff_map_get(&resume->by_prompt, id);
}

void ask_resume_note_wanted(ask_resume *resume, ff_text id, ff_text digest) {
    record *found = record_of(resume, id, digest);
    if (found) {
        found->is_wanted = true;
    }
}

bool ask_resume_find(const ask_resume *resume, ff_text id, ff_text digest, formfit_status *status) {
    const record *found = record_of(resume, id, digest);
    const record *last = ff_map_get(&resume->by_id, id);
    /* Readers take an id's last record, so that must not answer a prompt that is gone. */
    if (!found || !found->is_done || (found != last && !last->is_wanted)) {
        return false;
    }
    *status = found->status;
    return true;
}

bool ask_resume_close(ask_resume *resume) {
    ff_arena_free(&resume->arena);
    return ask_journal_close(&resume->file);
}
