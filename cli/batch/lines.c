#include "batch/lines.h"

#include "output/terminal.h"

/* A block stays in the processor's cache between being read and being judged. */
enum {
    BLOCK_SIZE = 128 << 10,
    BLOCK_SIZE_ONE_BY_ONE = 4 << 10
};

/* The offset after the first line feed from `start` on, or 0. */
static size_t after_line_feed(const ff_buffer *text, size_t start) {
    const char *feed =
        start < text->length ? memchr(text->data + start, '\n', text->length - start) : NULL;
    return feed ? (size_t)(feed - text->data) + 1 : 0;
}

static void add_line(cli_block *block, size_t end) {
    if (!FF_RESERVE(block->text.allocator, block->ends, block->capacity, block->count + 1)) {
        cli_out_of_memory();
    }
    block->ends[block->count++] = end;
}

static void drop_skipped(cli_lines *lines, ff_buffer *text) {
    size_t end = after_line_feed(text, 0);
    lines->skipping = end == 0;
    text->length = lines->skipping ? 0 : text->length - end;
    memmove(text->data, text->data + end, text->length);
}

static formfit_status read_more(formfit_context *context, cli_lines *lines, ff_buffer *text) {
    ptrdiff_t count = ff_read_some(context, lines->descriptor, text,
                                   lines->one_by_one ? BLOCK_SIZE_ONE_BY_ONE : BLOCK_SIZE);
    formfit_status status = count < 0 ? formfit_last_result(context)->status : FORMFIT_VALID;
    if (status == FORMFIT_VALID && lines->count == 0) {
        status = ff_check_encoding(context, cli_text(text), lines->content);
    }
    lines->ended = count == 0 || status != FORMFIT_VALID;
    if (lines->skipping && count > 0) {
        drop_skipped(lines, text);
    }
    return status;
}

formfit_status cli_lines_next(formfit_context *context, cli_lines *lines, cli_block *block) {
    ff_buffer *text = &block->text;
    block->count = 0;
    ff_buffer_clear(text);
    ff_put_text(text, cli_text(&lines->rest));
    ff_buffer_clear(&lines->rest);
    size_t searched = 0;
    size_t end;
    while ((end = after_line_feed(text, searched)) == 0 && !lines->ended) {
        /* One more byte may be the carriage return that ends the line. */
        if (text->length > ff_size_limit(context, lines->content) + 1) {
            lines->skipping = true;
            lines->count++;
            return ff_content_too_large(context, lines->content);
        }
        searched = text->length;
        formfit_status status = read_more(context, lines, text);
        if (status != FORMFIT_VALID) {
            return status;
        }
    }
    /* The last line of a file needs no line feed. */
    for (end = end ? end : text->length; end > 0;) {
        add_line(block, end);
        end = lines->one_by_one ? 0 : after_line_feed(text, end);
    }
    end = block->count > 0 ? block->ends[block->count - 1] : 0;
    ff_put_text(&lines->rest, ff_text_from(cli_text(text), end));
    text->length = end;
    lines->count += block->count;
    return FORMFIT_VALID;
}

void cli_block_free(cli_block *block) {
    ff_release(block->text.allocator, block->ends);
    ff_buffer_free(&block->text);
}

void cli_lines_explain(formfit_context *context, ff_text line) {
    if (formfit_last_result(context)->error_count == 0) {
        return;
    }
    formfit_error *error = formfit_edit_errors(context);
    if (ff_text_is(line, "[") || ff_text_is(line, "{")) {
        error->message = FF_TEXT("JSON Lines needs each value whole on one line: if this file is "
                                 "one value, name it .json and do not pass --lines");
    } else if (error->offset > 0 && error->offset < line.length &&
               line.data[error->offset - 1] == '\r') {
        error->message = FF_TEXT("a carriage return alone does not end a line: save the file with "
                                 "LF or CRLF line ends");
    }
}
