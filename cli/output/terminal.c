#include "output/terminal.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <wchar.h>

#include "files/file.h"
#include "output/report.h"

cli_stream cli_stdout = {.descriptor = STDOUT_FILENO};
cli_stream cli_stderr = {.descriptor = STDERR_FILENO};
bool cli_streams_joined;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static void detect(cli_stream *stream) {
    const char *kind = getenv("TERM");
    stream->terminal = isatty(stream->descriptor);
    stream->movable = stream->terminal && !(kind && strcmp(kind, "dumb") == 0);
    stream->colour = stream->movable && !is_set("NO_COLOR");
}

void cli_streams_detect(void) {
    detect(&cli_stdout);
    detect(&cli_stderr);
    struct stat out;
    struct stat err;
    cli_streams_joined = fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
                         out.st_dev == err.st_dev && out.st_ino == err.st_ino;
    if (cli_stdout.terminal || cli_stderr.terminal) {
        /* For wcwidth(). All text here is UTF-8, whatever the user's locale. */
        setlocale(LC_CTYPE, "C.UTF-8");
    }
}

bool cli_write_all(int descriptor, ff_text text) {
    while (text.length > 0) {
        ssize_t written = write(descriptor, text.data, text.length);
        if (written >= 0) {
            text = ff_text_from(text, (size_t)written);
        } else if (!ff_should_retry(descriptor, POLLOUT)) {
            return false;
        }
    }
    return true;
}

void cli_write(const cli_stream *stream, ff_text text) {
    if (!cli_write_all(stream->descriptor, text) && stream->descriptor == STDOUT_FILENO) {
        cli_say("cannot write to standard output: %s", strerror(errno));
        _exit(CLI_EXIT_USAGE);
    }
}

void cli_out_of_memory(void) {
    cli_write_all(STDERR_FILENO, FF_TEXT("formfit: out of memory\n"));
    _exit(CLI_EXIT_UNDECIDED);
}

void *cli_allocated(void *block) {
    if (!block) {
        cli_out_of_memory();
    }
    return block;
}

ff_text cli_text(ff_buffer *buffer) {
    ff_text text = ff_buffer_text(buffer);
    if (!text.data) {
        cli_out_of_memory();
    }
    return text;
}

ff_text cli_keep(ff_arena *arena, ff_text text) {
    ff_text copy = ff_arena_copy(arena, text);
    if (!copy.data) {
        cli_out_of_memory();
    }
    return copy;
}

void cli_drain(const cli_stream *stream, ff_buffer *buffer) {
    if (buffer->length > 0 || buffer->failed) {
        cli_write(stream, cli_text(buffer));
        ff_buffer_clear(buffer);
    }
}

void cli_say(const char *format, ...) {
    ff_buffer message = {.allocator = &ff_system_allocator};
    ff_buffer line = {.allocator = &ff_system_allocator};
    va_list arguments;
    va_start(arguments, format);
    ff_put_format_list(&message, format, arguments);
    va_end(arguments);
    ff_put(&line, "formfit: ");
    cli_put_escaped(&line, cli_text(&message));
    ff_put_char(&line, '\n');
    cli_write_all(STDERR_FILENO, cli_text(&line));
    ff_buffer_free(&line);
    ff_buffer_free(&message);
}

static bool steers_terminal(uint32_t c) {
    bool control = c < ' ' || (c >= 0x7F && c <= 0x9F);
    bool directs_text = c == 0x061C || c == 0x200E || c == 0x200F || (c >= 0x2066 && c <= 0x2069);
    bool breaks_or_embeds = c >= 0x2028 && c <= 0x202E;
    return control || directs_text || breaks_or_embeds;
}

static void put_escaped(ff_buffer *out, ff_text text, bool keep_white_space) {
    size_t kept = 0;
    size_t at = 0;
    while (at < text.length) {
        unsigned char byte = (unsigned char)text.data[at];
        if ((byte >= ' ' && byte < 0x7F) || (keep_white_space && ff_is_space(byte))) {
            at++;
            continue;
        }
        ff_put_bytes(out, text.data + kept, at - kept);
        kept = at;
        const char *next = text.data + at;
        if (ff_utf8_valid_prefix((ff_text){next, FF_MIN(text.length - at, 4)}) == 0) {
            ff_put_format(out, "\\x%02x", byte);
            kept = ++at;
            continue;
        }
        uint32_t code_point = ff_utf8_next(&next);
        at = (size_t)(next - text.data);
        if (steers_terminal(code_point)) {
            ff_put_format(out, "\\u%04x", (unsigned)code_point);
            kept = at;
        }
    }
    if (kept < at) {
        ff_put_bytes(out, text.data + kept, at - kept);
    }
}

void cli_put_escaped(ff_buffer *out, ff_text text) {
    put_escaped(out, text, false);
}

void cli_put_json_escaped(ff_buffer *out, ff_text json) {
    put_escaped(out, json, true);
}

size_t cli_width(ff_text text) {
    size_t columns = 0;
    for (const char *at = text.data; at < text.data + text.length;) {
        int width = wcwidth((wchar_t)ff_utf8_next(&at));
        columns += width < 0 ? 1 : (size_t)width;
    }
    return columns;
}

void cli_put_style(ff_buffer *out, const cli_stream *stream, cli_style style) {
    static const char *const codes[] = {
        [CLI_PLAIN] = "\033[0m", [CLI_BOLD] = "\033[1m",   [CLI_DIM] = "\033[2m",
        [CLI_RED] = "\033[31m",  [CLI_GREEN] = "\033[32m", [CLI_YELLOW] = "\033[33m",
    };
    if (stream->colour) {
        ff_put(out, codes[style]);
    }
}

void cli_put_styled(ff_buffer *out, const cli_stream *stream, cli_style style, ff_text text) {
    cli_put_style(out, stream, style);
    cli_put_escaped(out, text);
    cli_put_style(out, stream, CLI_PLAIN);
}
