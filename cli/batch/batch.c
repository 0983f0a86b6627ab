/* Each thread takes the next piece, a whole file or a block of lines, and hands its results to the
 * queue. Only the taking is done under a lock. */
#include "batch/batch.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "batch/lines.h"
#include "batch/queue.h"
#include "files/yaml/convert.h"
#include "frame/stack.h"
#include "output/terminal.h"

enum {
    MOST_THREADS = 256,
    LEAD_FOR_EACH_THREAD = 8,
    LEAD_FOR_EACH_SLOW_THREAD = 64,
    TRIES_BEFORE_SLEEP = 5000,
    MOST_OUTPUT_HELD = 512 << 10
};

typedef struct batch {
    const cli_call *call;
    const cli_job *job;
    cli_queue queue;
    bool by_lines;
    pthread_mutex_t lock; /* For all that follows */
    char *const *paths;   /* Not yet opened */
    size_t path_count;
    size_t piece_count;
    const char *lines_path; /* The file that `lines` reads, or NULL */
    cli_lines lines;
} batch;

typedef struct worker {
    batch *batch;
    formfit_context *context;
    cli_piece piece;
    cli_block block;
} worker;

typedef enum task {
    TASK_NONE,
    TASK_FILE,
    TASK_LINES,
    TASK_FAILURE /* The context holds it. */
} task;

static bool is_yaml(const batch *b, const char *path) {
    return b->job->content != FF_CONTENT_REPLY && ff_names_yaml(path);
}

static bool holds_lines(const batch *b, const char *path) {
    return cli_names_lines(path) || (b->by_lines && !is_yaml(b, path));
}

static void record(worker *w, formfit_status status, const ff_input *input) {
    const cli_call *call = w->batch->call;
    cli_output *output = &w->piece.output;
    w->piece.tally.counts[status]++;
    if (status == FORMFIT_VALID && call->findings && !call->json && input->line > 0) {
        return;
    }
    cli_put_result(output, call, w->context, input);
    if (output->out.length + output->err.length > MOST_OUTPUT_HELD) {
        cli_queue_spill(&w->batch->queue, &w->piece);
    }
}

static formfit_status run(worker *w, const ff_input *input) {
    const cli_job *job = w->batch->job;
    formfit_status status = job->run(w->context, input, job->user);
    w->piece.output.members = job->members ? job->members(w->context) : FF_NO_TEXT;
    return status;
}

static void judge(worker *w, const ff_input *input) {
    const cli_job *job = w->batch->job;
    if (!job->run) {
        job->run_and_report(w->context, input, &w->piece.output, &w->piece.tally, job->user);
        return;
    }
    formfit_status status = run(w, input);
    bool is_line = input->line > 0 && !input->source.data;
    if (status == FORMFIT_MALFORMED && is_line && job->content == FF_CONTENT_DOCUMENT) {
        cli_lines_explain(w->context, input->text);
    }
    record(w, status, input);
}

static void judge_line(worker *w, const ff_input *input) {
    const cli_job *job = w->batch->job;
    formfit_document *line = NULL;
    if (job->unquotes_lines && ff_text_starts(ff_text_trimmed(input->text), "\"") &&
        formfit_document_parse(w->context, &line, input->text.data, input->text.length) ==
            FORMFIT_NO_MEMORY) {
        cli_out_of_memory();
    }
    if (!line) {
        judge(w, input);
        return;
    }
    ff_input unquoted = {.text = formfit_json_string(formfit_document_json(line))};
    /* The result's offsets are in the unquoted text, and so name no column of the file. */
    record(w, run(w, &unquoted), &(ff_input){input->name, .line = input->line});
    formfit_document_free(line);
}

static void judge_file(worker *w, const char *path) {
    ff_content content = w->batch->job->content;
    ff_file file;
    formfit_status status = cli_file_read_bytes(w->context, &file, path, content);
    bool yaml = status == FORMFIT_VALID && is_yaml(w->batch, path);
    do {
        status = yaml ? ff_yaml_next(w->context, &file, content) : status;
        if (status == FORMFIT_VALID) {
            judge(w, &file.input);
        } else {
            record(w, status, &file.input);
        }
    } while (ff_yaml_has_more(&file));
    w->piece.bytes = file.bytes.length;
    ff_file_free(&file);
}

static void judge_lines(worker *w, ff_input input) {
    ff_content content = w->batch->job->content;
    size_t limit = ff_size_limit(w->context, content);
    for (size_t i = 0; i < w->block.count; i++, input.line++) {
        /* Files that were joined end to end have a byte-order mark on later lines too. */
        input.text = ff_skip_mark(cli_block_line(&w->block, i));
        if (ff_is_blank(input.text)) {
            continue;
        }
        input.text.length -= input.text.data[input.text.length - 1] == '\r';
        if (input.text.length > limit) {
            record(w, ff_content_too_large(w->context, content),
                   &(ff_input){input.name, .line = input.line});
        } else {
            judge_line(w, &input);
        }
    }
    w->piece.bytes = w->block.text.length;
}

static task take_lines(worker *w, ff_input *input) {
    batch *b = w->batch;
    *input = (ff_input){.name = b->lines_path, .line = b->lines.count + 1};
    if (cli_lines_next(w->context, &b->lines, &w->block) != FORMFIT_VALID) {
        return TASK_FAILURE;
    }
    if (w->block.count > 0) {
        return TASK_LINES;
    }
    cli_close(b->lines.descriptor);
    ff_buffer_free(&b->lines.rest);
    b->lines_path = NULL;
    return TASK_NONE;
}

static task take_path(worker *w, ff_input *input) {
    batch *b = w->batch;
    b->path_count--;
    *input = (ff_input){.name = *b->paths++};
    if (!holds_lines(b, input->name)) {
        return TASK_FILE;
    }
    b->lines = (cli_lines){
        .descriptor = cli_open(w->context, input->name),
        .content = b->job->content,
        .one_by_one = b->job->slow,
        .rest.allocator = &ff_system_allocator,
    };
    if (b->lines.descriptor < 0) {
        return TASK_FAILURE;
    }
    b->lines_path = input->name;
    return TASK_NONE;
}

/* Reading a block takes less time than a thread needs to fall asleep and be woken. */
static void lock_eagerly(pthread_mutex_t *lock) {
    for (int i = 0; i < TRIES_BEFORE_SLEEP; i++) {
        if (pthread_mutex_trylock(lock) == 0) {
            return;
        }
    }
    pthread_mutex_lock(lock);
}

static bool is_stopped(const batch *b) {
    return b->job->stopped && b->job->stopped(b->job->user);
}

static task take(worker *w, ff_input *input) {
    batch *b = w->batch;
    task taken = TASK_NONE;
    lock_eagerly(&b->lock);
    while (taken == TASK_NONE && (b->lines_path || b->path_count > 0) && !is_stopped(b)) {
        taken = b->lines_path ? take_lines(w, input) : take_path(w, input);
    }
    w->piece.number = b->piece_count++;
    pthread_mutex_unlock(&b->lock);
    return taken;
}

static void work(worker *w) {
    w->context = cli_allocated(formfit_context_new(&w->batch->call->options));
    w->piece.output = cli_output_new();
    w->block.text.allocator = &ff_system_allocator;
    ff_input input;
    for (task taken; (taken = take(w, &input)) != TASK_NONE;) {
        if (taken == TASK_FILE) {
            judge_file(w, input.name);
        } else if (taken == TASK_LINES) {
            judge_lines(w, input);
        } else {
            record(w, formfit_last_result(w->context)->status, &input);
        }
        cli_queue_finish(&w->batch->queue, &w->piece);
    }
    cli_block_free(&w->block);
    cli_output_free(&w->piece.output);
    formfit_context_free(w->context);
}

static void *run_worker(void *b) {
    work(&(worker){.batch = b});
    return NULL;
}

static void run_threads(batch *b, size_t count) {
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    /* With fewer threads than were asked for, the work is only slower. */
    while (started + 1 < count &&
           cli_start_thread(&threads[started], formfit_context_limits(b->call->context), run_worker,
                            b)) {
        started++;
    }
    run_worker(b);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}

static void measure_inputs(const batch *b, cli_progress *progress) {
    bool known = true;
    for (size_t i = 0; i < b->path_count; i++) {
        bool piped = cli_is_standard_input(b->paths[i]);
        struct stat about;
        if ((piped ? fstat(STDIN_FILENO, &about) : stat(b->paths[i], &about)) == 0) {
            known = known && S_ISREG(about.st_mode);
            progress->total_bytes += (uint64_t)about.st_size;
        }
        progress->off |= piped && isatty(STDIN_FILENO);
    }
    progress->total_bytes = known ? progress->total_bytes : 0;
}

int cli_run_batch(const cli_call *call, char *const *paths, size_t path_count, const cli_job *job) {
    static char *const standard_input[] = {"-"};
    batch b = {
        .call = call,
        .job = job,
        .by_lines = cli_has(call, "lines"),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .paths = path_count > 0 ? paths : standard_input,
        .path_count = FF_MAX(path_count, 1),
    };
    bool one_file = b.path_count == 1 && !holds_lines(&b, b.paths[0]);
    size_t threads = one_file ? 1 : FF_MIN(cli_count(call, "jobs", 1), MOST_THREADS);
    cli_queue_open(&b.queue,
                   threads * (job->slow ? LEAD_FOR_EACH_SLOW_THREAD : LEAD_FOR_EACH_THREAD));
    cli_progress *progress = &b.queue.progress;
    if (cli_stderr.terminal) {
        measure_inputs(&b, progress);
    }

    run_threads(&b, threads);
    ff_buffer_free(&b.lines.rest);

    size_t total = cli_tally_total(&progress->tally);
    bool lone_verdict_said =
        total == 1 && one_file && (!call->findings || progress->tally.counts[FORMFIT_VALID]);
    cli_progress_finish(progress, !call->json && total > 0 && !lone_verdict_said);
    if (total == 0 && !is_stopped(&b)) {
        cli_say("there was nothing to do: the input has no lines, or only blank ones");
    }
    int exit_status = cli_tally_exit_status(&progress->tally);
    cli_queue_close(&b.queue);
    return exit_status;
}
