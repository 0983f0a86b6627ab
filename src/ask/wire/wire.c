/* What the wire formats share. */
#include "ask/wire/wire.h"

void ff_write_shape(ff_buffer *out, const char *shape, ...) {
    va_list arguments;
    va_start(arguments, shape);
    for (; *shape; shape++) {
        if (*shape == '$' || *shape == '@') {
            (*shape == '$' ? ff_write_string : ff_put_text)(out, va_arg(arguments, ff_text));
        } else {
            ff_put_char(out, (char)(*shape == '\'' ? '"' : *shape));
        }
    }
    va_end(arguments);
}

void ff_write_sampling(ff_buffer *out, const ff_text *sampling, const char *const *names) {
    for (size_t i = 0; i < FF_SAMPLING_COUNT; i++) {
        if (sampling[i].data) {
            ff_write_key(out, ff_text_of(names[i]));
            ff_put_text(out, sampling[i]);
        }
    }
}

void ff_write_effort(ff_buffer *out, const ff_query *query, const char *shape) {
    if (query->effort) {
        ff_write_comma(out);
        ff_write_shape(out, shape, ff_text_of(query->effort));
    }
}

void ff_write_tuning(ff_buffer *out, const ff_query *query) {
    if (query->max_tokens > 0) {
        ff_write_count_member(out, query->provider->cap_name, query->max_tokens);
    }
    ff_write_sampling(out, query->sampling, query->provider->sampling_names);
}

void ff_write_usual_members(ff_buffer *out, const ff_query *query) {
    if (query->model && !query->provider->cloud) {
        ff_write_shape(out, "'model':$", ff_text_of(query->model));
    }
    ff_write_tuning(out, query);
    ff_write_comma(out);
    if (query->stream) {
        ff_write_shape(out, "'stream':true,");
    }
}

void ff_write_bare_parts(ff_buffer *out, const ff_turn *turn, ff_part_writer *write_part) {
    for (size_t i = 0; i < turn->part_count; i++) {
        ff_write_comma(out);
        if (turn->parts[i].verbatim.data) {
            ff_put_text(out, turn->parts[i].verbatim);
        } else {
            write_part(out, turn, &turn->parts[i]);
        }
    }
}

void ff_write_parts(ff_buffer *out, const ff_turn *turn, ff_part_writer *write_part) {
    ff_put_char(out, '[');
    ff_write_bare_parts(out, turn, write_part);
    ff_put_char(out, ']');
}

void ff_write_content(ff_buffer *out, const ff_turn *turn, ff_part_writer *write_part) {
    if (ff_turn_is_text(turn)) {
        ff_write_turn_text(out, turn);
    } else {
        ff_write_parts(out, turn, write_part);
    }
}

void ff_write_message(ff_buffer *out, const ff_turn *turn, const char *members,
                      ff_part_writer *write_part) {
    ff_write_comma(out);
    if (turn->verbatim.data) {
        ff_put_text(out, turn->verbatim);
        return;
    }
    ff_write_shape(out, "{@'role':$,'content':", ff_text_of(members), turn->role);
    ff_write_content(out, turn, write_part);
    ff_put_char(out, '}');
}

void ff_write_messages(ff_buffer *out, const ff_conversation *conversation, bool with_system,
                       ff_part_writer *write_part) {
    ff_put_char(out, '[');
    if (with_system && conversation->system.part_count > 0) {
        ff_write_message(out, &conversation->system, "", write_part);
    }
    for (size_t i = 0; i < conversation->turn_count; i++) {
        ff_write_message(out, &conversation->turns[i], "", write_part);
    }
    ff_put_char(out, ']');
}

static void put_base64(ff_buffer *out, ff_text bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!ff_buffer_reserve(out, (bytes.length + 2) / 3 * 4)) {
        return;
    }
    const unsigned char *from = (const unsigned char *)bytes.data;
    char *to = out->data + out->length;
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t left = bytes.length - at;
        uint32_t group = (uint32_t)from[at] << 16 | (left > 1 ? (uint32_t)from[at + 1] << 8 : 0U) |
                         (left > 2 ? from[at + 2] : 0U);
        *to++ = digits[group >> 18];
        *to++ = digits[group >> 12 & 63];
        *to++ = (char)(left > 1 ? digits[group >> 6 & 63] : '=');
        *to++ = (char)(left > 2 ? digits[group & 63] : '=');
    }
    out->length = (size_t)(to - out->data);
}

bool ff_is_link(const formfit_attachment *attachment) {
    return attachment->url && !ff_text_starts(ff_text_of(attachment->url), "data:");
}

void ff_write_base64(ff_buffer *out, const formfit_attachment *attachment) {
    if (attachment->url) {
        ff_write_string(out, ff_text_of(strchr(attachment->url, ',') + 1));
        return;
    }
    ff_put_char(out, '"');
    put_base64(out, attachment->bytes);
    ff_put_char(out, '"');
}

void ff_write_url(ff_buffer *out, const formfit_attachment *attachment) {
    if (attachment->url) {
        ff_write_string(out, ff_text_of(attachment->url));
        return;
    }
    ff_put_format(out, "\"data:%s;base64,", attachment->media_type);
    put_base64(out, attachment->bytes);
    ff_put_char(out, '"');
}

bool ff_is_image(const formfit_attachment *attachment) {
    return ff_text_starts(ff_text_of(attachment->media_type), "image/");
}

ff_text ff_document_name(const formfit_attachment *attachment) {
    return ff_text_of(attachment->name ? attachment->name : "document.pdf");
}

void ff_put_segment(ff_buffer *url, ff_text text) {
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (ff_is_letter(c) || ff_is_digit(c) || c == '-' || c == '.' || c == '_' || c == '@') {
            ff_put_char(url, c);
        } else {
            ff_put_format(url, "%%%02X", (unsigned char)c);
        }
    }
}

bool ff_url_ends(const ff_buffer *url, const char *end) {
    size_t length = strlen(end);
    return url->length >= length && memcmp(url->data + url->length - length, end, length) == 0;
}

void ff_put_path_once(ff_buffer *url, const char *path) {
    ff_put(url, ff_url_ends(url, path) ? "" : path);
}

ff_stop ff_read_stop(ff_reply *reply, const ff_value *reason, const ff_stop_name *names) {
    if (!ff_is(reason, FF_STRINGS) || reason->length == 0) {
        return FF_STOP_NONE;
    }
    reply->reason.length = 0;
    ff_put_piece(&reply->reason, reason);
    while (names->name && !ff_string_is(reason, names->name)) {
        names++;
    }
    return names->name ? names->stop : FF_STOP_DONE;
}

const ff_value *ff_list_or_empty(const ff_value *value) {
    static const ff_value empty = {.text = "[]", .length = 2, .tag = FF_SINGLE(FF_ARRAY)};
    return ff_is(value, FF_ARRAYS) ? value : &empty;
}
