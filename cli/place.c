#include "place.h"

/* In characters. */
enum {
    SHOWN_BEFORE = 40,
    SHOWN_IN_ALL = 68
};

cli_place cli_place_start(const cli_input *input) {
    cli_place place = {.input = input, .line = 1, .column = 1};
    if (input) {
        place.file = input->source.data ? input->source : input->text;
        place.offset = place.file.length - ff_skip_mark(place.file).length;
        place.line = FF_MAX(input->line, 1);
    }
    return place;
}

/* The offset in the YAML of the last value that starts by `offset`. */
static size_t source_offset(const cli_input *input, size_t offset) {
    size_t low = 0;
    size_t high = input->mark_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(input->marks[middle].offset <= offset ? &low : &high) = middle;
    }
    return input->marks[low].source_offset;
}

static size_t line_start(const cli_place *place, size_t offset) {
    size_t first = place->file.length - ff_skip_mark(place->file).length;
    while (offset > first && place->file.data[offset - 1] != '\n') {
        offset--;
    }
    return offset;
}

bool cli_place_move(cli_place *place, size_t offset) {
    if (offset == FORMFIT_NO_OFFSET || !place->file.data) {
        return false;
    }
    if (place->input->mark_count > 0) {
        offset = source_offset(place->input, offset);
    }
    if (offset > place->file.length) {
        return false;
    }
    offset = FF_MAX(offset, place->file.length - ff_skip_mark(place->file).length);
    bool forward = offset >= place->offset;
    size_t from = FF_MIN(offset, place->offset);
    ff_text passed = {place->file.data + from, FF_MAX(offset, place->offset) - from};
    size_t breaks = cli_count_lines(passed);
    place->line = forward ? place->line + breaks : place->line - breaks;
    if (breaks > 0) {
        size_t start = line_start(place, offset);
        place->column = 1 + ff_utf8_count((ff_text){place->file.data + start, offset - start});
    } else {
        size_t characters = ff_utf8_count(passed);
        place->column = forward ? place->column + characters : place->column - characters;
    }
    place->offset = offset;
    return true;
}

static void put_source(ff_buffer *out, ff_text text) {
    for (ff_text piece; cli_split(&text, '\t', &piece);) {
        cli_put_escaped(out, piece);
        ff_put(out, piece.data + piece.length < text.data ? "  " : "");
    }
}

static bool is_inside_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

static bool is_break(char byte) {
    return byte == '\n' || byte == '\r';
}

/* The text on the place's line that leads up to it, as much as is shown. */
static ff_text text_before(const cli_place *place) {
    const char *at = place->file.data + place->offset;
    const char *first = ff_skip_mark(place->file).data;
    const char *start = at;
    for (size_t shown = 0; start > first && start[-1] != '\n' && shown < SHOWN_BEFORE &&
                           at - start < 4 * SHOWN_BEFORE;) {
        shown += !is_inside_character(*--start);
    }
    return (ff_text){start, (size_t)(at - start)};
}

static ff_text text_after(const cli_place *place, size_t characters) {
    ff_text rest = ff_text_from(place->file, place->offset);
    size_t length = 0;
    while (length < FF_MIN(rest.length, 4 * characters) && !is_break(rest.data[length])) {
        length++;
    }
    return ff_utf8_prefix((ff_text){rest.data, length}, characters);
}

static void put_margin(ff_buffer *out, const cli_stream *stream, size_t line, bool numbered) {
    cli_put_style(out, stream, CLI_DIM);
    size_t start = out->length;
    ff_put_format(out, "%5zu", line);
    if (!numbered && !out->failed) {
        memset(out->data + start, ' ', out->length - start);
    }
    ff_put(out, " | ");
    cli_put_style(out, stream, CLI_PLAIN);
}

void cli_put_excerpt(ff_buffer *out, const cli_stream *stream, const cli_place *place) {
    ff_text before = text_before(place);
    ff_text after = text_after(place, SHOWN_IN_ALL - ff_utf8_count(before));
    size_t end = place->offset + after.length;

    put_margin(out, stream, place->line, true);
    size_t start = out->length;
    ff_put(out, ff_utf8_count(before) + 1 < place->column ? "..." : "");
    put_source(out, before);
    size_t width = cli_width(ff_text_from(cli_text(out), start));
    put_source(out, after);
    ff_put(out, end < place->file.length && !is_break(place->file.data[end]) ? "...\n" : "\n");

    put_margin(out, stream, place->line, false);
    ff_put_format(out, "%*s", (int)width, "");
    cli_put_styled(out, stream, CLI_RED, FF_TEXT("^"));
    ff_put_char(out, '\n');
}
