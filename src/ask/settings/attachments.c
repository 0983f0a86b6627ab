/* Files that go with the prompt. */
#include "ask/settings/settings.h"

static const char *media_type_of(ff_text bytes) {
    static const char *const marks[][2] = {
        {"\x89PNG\r\n\x1A\n", "image/png"},
        {"\xFF\xD8\xFF", "image/jpeg"},
        {"GIF87a", "image/gif"},
        {"GIF89a", "image/gif"},
        {"%PDF-", "application/pdf"},
    };
    for (size_t i = 0; i < FF_COUNT(marks); i++) {
        if (ff_text_starts(bytes, marks[i][0])) {
            return marks[i][1];
        }
    }
    bool is_webp = bytes.length >= 12 && ff_text_starts(bytes, "RIFF") &&
                   ff_text_starts(ff_text_from(bytes, 8), "WEBP");
    return is_webp ? "image/webp" : NULL;
}

/* A link's type is known only by its name. Providers go by what they fetch. */
static const char *media_type_at(ff_text url) {
    static const char *const marks[][3] = {
        {"data:image/png;base64,", ".png", "image/png"},
        {"data:image/jpeg;base64,", ".jpeg", "image/jpeg"},
        {"data:image/jpg;base64,", ".jpg", "image/jpeg"},
        {"data:image/gif;base64,", ".gif", "image/gif"},
        {"data:image/webp;base64,", ".webp", "image/webp"},
        {"data:application/pdf;base64,", ".pdf", "application/pdf"},
    };
    bool is_data = ff_text_starts(url, "data:");
    ff_text path = {url.data, is_data ? 0 : strcspn(url.data, "?#")};
    for (size_t i = 0; i < FF_COUNT(marks); i++) {
        ff_text extension = ff_text_of(marks[i][1]);
        ff_text end = ff_text_from(path, path.length - FF_MIN(path.length, extension.length));
        if (ff_text_starts(url, marks[i][0]) || ff_text_equal_folded(end, extension)) {
            return marks[i][2];
        }
    }
    return is_data ? NULL : "image/jpeg";
}

static bool is_image_or_pdf(const char *media_type) {
    const char *allowed = "abcdefghijklmnopqrstuvwxyz0123456789+-./";
    return media_type && media_type[strspn(media_type, allowed)] == '\0' &&
           (ff_text_starts(ff_text_of(media_type), "image/") ||
            strcmp(media_type, "application/pdf") == 0);
}

static bool is_text(ff_text bytes) {
    return bytes.data && ff_utf8_valid_prefix(bytes) == bytes.length &&
           !memchr(bytes.data, '\0', bytes.length);
}

/* A named file is set apart, so that a prompt can speak of it. */
static ff_turn_part text_part(const ff_setup *setup, const formfit_attachment *file) {
    ff_buffer *text = &setup->context->buffer;
    ff_buffer_clear(text);
    if (file->name) {
        ff_write_shape(text, "<file name=$>\n", ff_text_of(file->name));
    }
    ff_put_text(text, ff_skip_mark(file->bytes));
    if (file->name) {
        ff_put(text, file->bytes.data[file->bytes.length - 1] == '\n' ? "</file>" : "\n</file>");
    }
    return (ff_turn_part){.text = ff_keep_setting(setup, ff_buffer_text(text))};
}

static formfit_status check_url(const ff_setup *setup, const formfit_attachment *file) {
    const ff_provider *provider = setup->settings->provider;
    if (!media_type_at(ff_text_of(file->url)) || !is_image_or_pdf(file->media_type)) {
        return ff_fail(setup->context, FORMFIT_UNREADABLE,
                       "a URL must be of a PNG, JPEG, GIF, WebP or PDF file, and a data: URL must "
                       "be in base64");
    }
    if (!provider || !ff_is_link(file)) {
        return FORMFIT_VALID;
    }
    bool takes_pdf = provider->wire->takes_pdf_links || ff_has_quirk(provider, FF_TAKES_PDF_AS_URL);
    if (ff_is_image(file) ? provider->wire->takes_links : takes_pdf) {
        return FORMFIT_VALID;
    }
    return ff_fail(setup->context, FORMFIT_UNREADABLE,
                   "the provider %s does not fetch %s; download it, and attach the file",
                   provider->name, ff_is_image(file) ? "an image" : "a PDF");
}

static formfit_status check_file(const ff_setup *setup, const formfit_attachment *file) {
    const char *name = file->name ? file->name : "the attached input";
    const ff_provider *provider = setup->settings->provider;
    if (file->url) {
        formfit_status status = check_url(setup, file);
        if (status != FORMFIT_VALID) {
            return status;
        }
    } else if (file->bytes.length == 0) {
        return ff_fail(setup->context, FORMFIT_UNREADABLE, "%s is empty", name);
    }
    if (!is_image_or_pdf(file->media_type)) {
        return is_text(file->bytes)
                   ? FORMFIT_VALID
                   : ff_fail(setup->context, FORMFIT_UNREADABLE,
                             "%s is not a PNG, JPEG, GIF, WebP or PDF file, nor text in UTF-8",
                             name);
    }
    if (setup->options->complete) {
        return ff_fail(setup->context, FORMFIT_UNREADABLE,
                       "%s is not text, and this model is given only text", name);
    }
    if (!ff_is_image(file) && ff_has_quirk(provider, FF_LACKS_PDF)) {
        return ff_fail(setup->context, FORMFIT_UNREADABLE,
                       "the provider %s takes no PDF; send the text of %s, or its pages as images",
                       provider->name, name);
    }
    return FORMFIT_VALID;
}

static formfit_attachment copy_of(const ff_setup *setup, const formfit_attachment *file) {
    return (formfit_attachment){.bytes =
                                    ff_keep_setting(setup, file->url ? FF_TEXT("") : file->bytes),
                                .media_type = ff_keep_string(setup, file->media_type),
                                .name = ff_keep_string(setup, file->name),
                                .url = ff_keep_string(setup, file->url)};
}

formfit_status ff_read_image_url(const ff_setup *setup, ff_text url, ff_turn_part *part) {
    formfit_attachment *file = FF_NEW(setup->arena, formfit_attachment);
    url = ff_arena_copy(setup->arena, url);
    if (!file || !url.data) {
        return ff_no_memory(setup->context);
    }
    *file = (formfit_attachment){.media_type = media_type_at(url), .url = url.data};
    *part = (ff_turn_part){.attachment = file};
    return check_file(setup, file);
}

formfit_status ff_read_attachments(const ff_setup *setup, ff_turn *turn) {
    ff_settings *settings = setup->settings;
    size_t count = setup->options->attachment_count;
    formfit_attachment *files = FF_NEW_ARRAY(setup->arena, formfit_attachment, count + 1);
    ff_turn_part *parts = FF_NEW_ARRAY(setup->arena, ff_turn_part, count + 1);
    if (!files || !parts) {
        return FORMFIT_NO_MEMORY;
    }
    settings->attachments = files;
    turn->parts = parts;
    for (size_t i = 0; i < count; i++) {
        formfit_attachment file = setup->options->attachments[i];
        if (!file.media_type) {
            file.media_type =
                file.url ? media_type_at(ff_text_of(file.url)) : media_type_of(file.bytes);
        }
        formfit_status status = check_file(setup, &file);
        if (status != FORMFIT_VALID) {
            return status;
        }
        if (!is_image_or_pdf(file.media_type)) {
            parts[turn->part_count++] = text_part(setup, &file);
            continue;
        }
        files[settings->attachment_count] = copy_of(setup, &file);
        /* A model without a provider is handed the file beside its messages. */
        if (settings->provider) {
            parts[turn->part_count++].attachment = &files[settings->attachment_count];
        }
        settings->attachment_count++;
    }
    return setup->context->out_of_memory ? FORMFIT_NO_MEMORY : FORMFIT_VALID;
}
