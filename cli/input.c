#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/stat.h>

#include "base/context.h"
#include "terminal.h"
#include "yaml/convert.h"
#include "json/syntax_error.h"

enum {
    READ_SIZE = 64 << 10
};

formfit_status cli_fail(formfit_context *context, formfit_status status, const char *format, ...) {
    ff_buffer message = {.allocator = &ff_system_allocator};
    va_list arguments;
    va_start(arguments, format);
    ff_put_format_list(&message, format, arguments);
    va_end(arguments);
    ff_begin(context);
    status = ff_finish(context, ff_fail(context, status, "%s", cli_text(&message).data));
    ff_buffer_free(&message);
    return status;
}

size_t cli_size_limit(const formfit_context *context, cli_content content) {
    const size_t limits[] = {
        [CLI_DOCUMENT] = context->limits.document_bytes,
        [CLI_SCHEMA] = context->limits.schema_bytes,
        [CLI_REPLY] = context->limits.reply_bytes,
    };
    return limits[content];
}

formfit_status cli_too_large(formfit_context *context, cli_content content) {
    static const char *const names[] = {
        [CLI_DOCUMENT] = "document",
        [CLI_SCHEMA] = "schema",
        [CLI_REPLY] = "reply",
    };
    return cli_fail(context, FORMFIT_UNDECIDED,
                    "the %s is larger than %zu bytes; raise the size limit (--max-%s-bytes)",
                    names[content], cli_size_limit(context, content), names[content]);
}

size_t cli_count_lines(ff_text text) {
    size_t count = 0;
    while (text.length > 0) {
        /* A sum that fits in a byte is one that compilers vectorise well. */
        size_t run = FF_MIN(text.length, 224);
        unsigned char sum = 0;
        for (size_t i = 0; i < run; i++) {
            sum += text.data[i] == '\n';
        }
        count += sum;
        text = ff_text_from(text, run);
    }
    return count;
}

formfit_status cli_check_encoding(formfit_context *context, ff_text start) {
    return ff_looks_like_utf16((ff_text){start.data, FF_MIN(start.length, 2)})
               ? cli_fail(context, FORMFIT_MALFORMED,
                          "the file is UTF-16: save it as UTF-8, or convert it with iconv")
               : FORMFIT_VALID;
}

bool cli_is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && ff_text_equal_folded(ff_text_of(dot), ff_text_of(extension));
}

bool cli_names_yaml(const char *path) {
    return has_extension(path, ".yaml") || has_extension(path, ".yml");
}

bool cli_names_lines(const char *path) {
    return has_extension(path, ".jsonl") || has_extension(path, ".ndjson");
}

static int open_standard_input(formfit_context *context) {
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&taken)) {
        cli_fail(context, FORMFIT_UNREADABLE,
                 "standard input can be read only once: name a file for the other input");
        return -1;
    }
    if (isatty(STDIN_FILENO) && cli_stderr.terminal) {
        cli_say("reading standard input; end it with Ctrl-D");
    }
    return STDIN_FILENO;
}

int cli_open(formfit_context *context, const char *path) {
    if (cli_is_standard_input(path)) {
        return open_standard_input(context);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (descriptor >= 0 && fstat(descriptor, &about) == 0 && S_ISDIR(about.st_mode)) {
        close(descriptor);
        descriptor = -1;
        errno = EISDIR;
    }
    if (descriptor < 0) {
        cli_fail(context, FORMFIT_UNREADABLE, "cannot read %s: %s", path, strerror(errno));
    }
    return descriptor;
}

void cli_close(int descriptor) {
    if (descriptor > STDIN_FILENO) {
        close(descriptor);
    }
}

ptrdiff_t cli_read_some(formfit_context *context, int descriptor, ff_buffer *into, size_t most) {
    if (!ff_buffer_reserve(into, most)) {
        ff_finish(context, FORMFIT_NO_MEMORY);
        return -1;
    }
    ssize_t count;
    do {
        count = read(descriptor, into->data + into->length, most);
    } while (count < 0 && cli_should_retry(descriptor, POLLIN));
    if (count < 0) {
        cli_fail(context, FORMFIT_UNREADABLE, "cannot read the input: %s", strerror(errno));
    } else {
        into->length += (size_t)count;
    }
    return count;
}

static formfit_status read_all(formfit_context *context, int descriptor, ff_buffer *into,
                               cli_content content) {
    size_t limit = cli_size_limit(context, content);
    size_t most = READ_SIZE;
    struct stat about;
    if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0) {
        if ((uintmax_t)about.st_size > limit) {
            return cli_too_large(context, content);
        }
        most = (size_t)about.st_size + 1;
    }
    ptrdiff_t count;
    while ((count = cli_read_some(context, descriptor, into, most)) > 0) {
        if (into->length > limit) {
            return cli_too_large(context, content);
        }
        size_t room = into->capacity - into->length - 1;
        most = room > 0 ? room : READ_SIZE;
    }
    return count < 0 ? context->result.status : FORMFIT_VALID;
}

formfit_status cli_file_read_bytes(formfit_context *context, cli_file *file, const char *path,
                                   cli_content content) {
    *file = (cli_file){.input.name = path, .bytes.allocator = &ff_system_allocator};
    int descriptor = cli_open(context, path);
    if (descriptor < 0) {
        return context->result.status;
    }
    formfit_status status = read_all(context, descriptor, &file->bytes, content);
    cli_close(descriptor);
    if (status == FORMFIT_VALID) {
        file->input.text = cli_text(&file->bytes);
    }
    return status;
}

formfit_status cli_file_read(formfit_context *context, cli_file *file, const char *path,
                             cli_content content) {
    formfit_status status = cli_file_read_bytes(context, file, path, content);
    if (status != FORMFIT_VALID || content == CLI_REPLY || !cli_names_yaml(path)) {
        return status;
    }
    status = cli_yaml_next(context, file, content);
    if (status == FORMFIT_VALID && cli_yaml_has_more(file)) {
        status = cli_fail(context, FORMFIT_MALFORMED, "expected one YAML document, got several");
    }
    if (status == FORMFIT_MALFORMED && content == CLI_SCHEMA) {
        status = ff_finish(context, FORMFIT_BAD_SCHEMA);
    }
    return status;
}

void cli_file_free(cli_file *file) {
    cli_yaml_free(file->yaml);
    file->yaml = NULL;
    ff_buffer_free(&file->bytes);
}
