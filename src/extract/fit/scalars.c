/* Fits of strings and numbers. */
#include "extract/fit/names.h"
#include "extract/fit/spelling.h"
#include "extract/repeats.h"
#include "json/number.h"

const ff_value *ff_new_scalar(ff_fitter *fitter, ff_kind kind, ff_text text) {
    ff_value *value = ff_fitter_allocate(fitter, sizeof *value + text.length + FF_PADDING);
    if (value) {
        *value = (ff_value){.text = memcpy(value + 1, text.data, text.length),
                            .length = (uint32_t)text.length,
                            .tag = FF_SINGLE(kind)};
    }
    return value;
}

ff_reading *ff_fit_spelling(ff_fitter *fitter, const ff_view *view, const ff_value *string) {
    static const struct {
        const char *word;
        ff_kind kind;
        const char *repair;
    } literals[] = {
        {"true", FF_TRUE, "string_to_boolean"},
        {"false", FF_FALSE, "string_to_boolean"},
        {"null", FF_NULL, "string_to_null"},
    };
    if (!(fitter->fits & FF_FIT_FROM_STRING)) {
        return NULL;
    }
    ff_text text = ff_text_trimmed(ff_value_text(string));
    for (size_t i = 0; i < FF_COUNT(literals); i++) {
        ff_text word = ff_text_of(literals[i].word);
        if (view->named >> literals[i].kind & 1 && ff_text_equal_folded(text, word)) {
            return ff_new_reading(fitter, ff_new_scalar(fitter, literals[i].kind, word),
                                  literals[i].repair);
        }
    }
    fitter->text.length = 0;
    if (!(view->named & FF_NUMBERS) || !ff_write_spelt_number(&fitter->text, text) ||
        ff_fitter_halted(fitter)) {
        return NULL;
    }
    ff_text number = {fitter->text.data, fitter->text.length};
    return ff_new_reading(fitter, ff_new_scalar(fitter, ff_number_kind(number), number),
                          "string_to_number");
}

ff_reading *ff_fit_enum_case(ff_fitter *fitter, const ff_view *view, const ff_value *string) {
    const ff_value *member = fitter->fits & FF_FIT_ENUM_CASE
                                 ? ff_find_respelt_choice(fitter, view, ff_value_text(string))
                                 : NULL;
    if (!member || ff_text_equal(ff_value_text(member), ff_value_text(string))) {
        return NULL;
    }
    ff_reading *reading = ff_new_reading(
        fitter, ff_new_scalar(fitter, FF_STRING, ff_value_text(member)), "enum_case");
    if (reading) {
        reading->detail = string;
    }
    return reading;
}

/* The number as the reply spelt it, as in +4930123456. */
static ff_text spelling_of(const ff_fitter *fitter, const ff_value *number) {
    const ff_mender *origin = fitter->origin;
    uintptr_t offset = origin ? (uintptr_t)number->text - (uintptr_t)fitter->document->text : 0;
    size_t low = 0;
    for (size_t high = origin ? origin->state.respelling_count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        const ff_respelling *respelling = &origin->respellings[middle];
        if (respelling->json_offset == offset) {
            return (ff_text){fitter->reply.data + respelling->start,
                             respelling->end - respelling->start};
        }
        if (respelling->json_offset < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return ff_value_text(number);
}

ff_reading *ff_fit_to_string(ff_fitter *fitter, const ff_view *view, const ff_value *number) {
    /* 9.4e+21 is how a program prints a long number whose digits it has lost. */
    if (!(fitter->fits & FF_FIT_TO_STRING) || !(view->named & FF_STRINGS) ||
        memchr(number->text, '+', number->length)) {
        return NULL;
    }
    return ff_new_reading(fitter, ff_new_scalar(fitter, FF_STRING, spelling_of(fitter, number)),
                          "number_to_string");
}

/* The value that `text` holds, mended if that takes no guess. NULL if there is none. */
static const ff_value *decode(ff_fitter *fitter, ff_text text) {
    ff_mender *mender = &fitter->mender;
    /* The levels around the string count too, or each layer could add as many again. */
    size_t most_depth = fitter->context->limits.depth;
    mender->most_depth = most_depth - FF_MIN(fitter->nesting, most_depth);
    ff_mend_end end = ff_mend_whole(mender, text);
    mender->most_depth = most_depth;
    if (end == FF_MEND_TOO_DEEP) {
        ff_halt_too_deep(fitter);
    }
    fitter->realized = NULL;
    /* Inside a string, words without quotes are more likely prose than a list. */
    bool is_plain = end == FF_MEND_DONE && mender->state.respelling_count == 0 &&
                    (mender->state.is_evident || !mender->state.has_bare_words);
    ff_syntax syntax = FF_SYNTAX_EXPECTED_VALUE;
    if (is_plain) {
        syntax = ff_read_merging(&fitter->trial, ff_buffer_text(&mender->json),
                                 &fitter->context->limits, &fitter->text, NULL);
    }
    const ff_value *value =
        syntax == FF_SYNTAX_OK ? ff_document_keep(&fitter->trial, &fitter->readings->arena) : NULL;
    if (end == FF_MEND_NO_MEMORY || syntax == FF_SYNTAX_NO_MEMORY ||
        (syntax == FF_SYNTAX_OK && !value)) {
        fitter->halt = FORMFIT_NO_MEMORY;
    }
    ff_fitter_spend(fitter, text.length);
    return value;
}

ff_reading *ff_fit_stringified(ff_fitter *fitter, const ff_view *view, const ff_value *string,
                               ff_fit_place place) {
    ff_text text = ff_text_trimmed(ff_value_text(string));
    bool is_encoded = ff_text_starts(text, "{") || ff_text_starts(text, "[") ||
                      ff_text_starts(text, "\"{") || ff_text_starts(text, "\"[");
    is_encoded =
        view->named & FF_CONTAINERS ? is_encoded : ff_text_starts(text, "\"") && view->has_choices;
    if (!(fitter->fits & FF_FIT_STRINGIFIED) || !is_encoded || place.wrappers > FF_MOST_WRAPPERS) {
        return NULL;
    }
    const ff_value *value = decode(fitter, text);
    /* Text that is JSON for an object may be one item of a list of strings. */
    const ff_view *items = ff_item_view(&fitter->views, view, 0);
    if (!value || (ff_is(value, FF_OBJECTS & ~view->named) && items->count > 0 &&
                   ff_passes(fitter, items, string))) {
        return NULL;
    }
    return ff_reading_through(fitter, "stringified", view, value, place);
}
