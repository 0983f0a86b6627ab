#include "mcp/skim.h"

#include "json/escape.h"

static void end_key(ff_skim *skim) {
    ff_text key = {skim->piece, skim->piece_length};
    skim->in_id = ff_text_is(key, "\"id\"");
    skim->has_method |= ff_text_is(key, "\"method\"");
    skim->piece_length = 0;
}

static void end_value(ff_skim *skim) {
    if (skim->in_id && skim->piece_length < FF_SKIM_ROOM) {
        memcpy(skim->id, skim->piece, skim->piece_length);
        skim->id_length = skim->piece_length;
    }
    skim->in_id = false;
    skim->piece_length = 0;
}

static void keep(ff_skim *skim, char c) {
    if (skim->depth == 1 && skim->piece_length < FF_SKIM_ROOM) {
        skim->piece[skim->piece_length++] = c;
    }
}

void ff_skim_feed(ff_skim *skim, ff_text bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        char c = bytes.data[i];
        if (skim->in_string) {
            skim->in_string = skim->escaped || c != '"';
            skim->escaped = !skim->escaped && c == '\\';
            keep(skim, c);
        } else if (c == '{' || c == '[') {
            skim->depth++;
        } else if (c == '}' || c == ']' || c == ',') {
            if (skim->depth == 1) {
                end_value(skim);
            }
            skim->depth -= c != ',' && skim->depth > 0;
        } else if (c == ':' && skim->depth == 1) {
            end_key(skim);
        } else if (!ff_is_space(c)) {
            skim->in_string = c == '"';
            keep(skim, c);
        }
    }
}

bool ff_mentions_call(ff_text text) {
    static const char name[] = "tools/call";
    size_t matched = 0;
    for (size_t at = 0, length; at < text.length && name[matched]; at += FF_MAX(length, 1)) {
        uint32_t c = (unsigned char)text.data[at];
        length = c == '\\' ? ff_read_escape(ff_text_from(text, at), &c) : 1;
        if (length == 0 && ff_text_starts(ff_text_from(text, at), "\\x")) {
            return true; /* JSON5 spells any letter so. */
        }
        /* UTF-16 puts NUL between letters, and a decoder may drop bytes that are not UTF-8. */
        if (length > 0 && c != 0 && c < 0x80) {
            matched = c == (uint32_t)name[matched] ? matched + 1 : c == (uint32_t)name[0];
        }
    }
    return !name[matched];
}

bool ff_hides_line(ff_text line) {
    const char *end = line.data + line.length;
    const char *at = line.data;
    while (at < end && ff_is_space(*at)) {
        at++;
    }
    while ((at = memchr(at, '\r', (size_t)(end - at)))) {
        while (at < end && ff_is_space(*at)) {
            at++;
        }
        if (at < end && (*at == '{' || *at == '[')) {
            return ff_mentions_call((ff_text){at, (size_t)(end - at)});
        }
    }
    return false;
}
