#include "extract/choose/stand_ins.h"

#include "extract/fit/names.h"
#include "extract/fit/spelling.h"

enum {
    SEARCHED_ENTRIES = 64, /* A form is short, and a list is cut short near its end. */
    SEARCHED_BYTES = 128,
    LONGEST_PLACEHOLDER = 80
};

/* How far a string looks like a blank in a form. */
typedef enum blankness {
    TEXT,
    MAY_BE_BLANK, /* "[no answer]" is also real text, so one alone is taken for that. */
    BLANK,        /* Beside real text, "{{name}}" may be meant for a template. */
    INSTRUCTION   /* "<your name>" is never meant. */
} blankness;

/* What providers and servers send in place of an answer */
static const char report_keys[] = "error errors exception refusal detail promptFeedback choices";

/* In any case, and with no regard to spaces. */
static bool holds(ff_text text, ff_text part) {
    char rooms[2][FF_LONGEST_PLAIN_NAME];
    return ff_text_find(ff_plain_name(text, rooms[0]), ff_plain_name(part, rooms[1])) != SIZE_MAX;
}

/* "..." or "... 7 more" */
static bool is_ellipsis(ff_text text) {
    return (ff_text_starts(text, "...") || ff_text_starts(text, FF_ELLIPSIS)) &&
           (text.length == 3 || ff_is_among(text.data[3], " (") || holds(text, FF_TEXT("and")));
}

/* "string" or "string | null" */
static bool names_type(ff_text text) {
    return ff_text_starts(text, "string") &&
           (text.length == strlen("string") || holds(text, FF_TEXT("null")) ||
            holds(text, FF_TEXT("optional")));
}

static blankness blankness_of_bracketed(ff_text text, ff_text key) {
    for (size_t i = 1; i + 1 < text.length; i++) {
        if (ff_is_among(text.data[i], "/@=,\"<>[]") || (i == 1 && ff_is_digit(text.data[i]))) {
            return TEXT; /* It is markup, an address or a list. */
        }
    }
    bool is_phrase = memchr(text.data, ' ', text.length) != NULL;
    if ((is_phrase && text.data[0] == '<') || holds(text, FF_TEXT("your")) ||
        holds(text, FF_TEXT("insert"))) {
        return INSTRUCTION;
    }
    if (key.length > 2 && holds(text, key)) {
        return BLANK;
    }
    return is_phrase || (!ff_is_lower(text.data[1]) && ff_is_lower(text.data[2])) ? MAY_BE_BLANK
                                                                                  : TEXT;
}

static blankness blankness_of(ff_text text, ff_text key) {
    char last = text.data[text.length - 1];
    if ((text.data[0] == '<' && last == '>') || (text.data[0] == '[' && last == ']')) {
        return blankness_of_bracketed(text, key);
    }
    ff_text ending = ff_text_from(text, text.length - FF_MIN(text.length, 5));
    if (ff_text_is(ending, " here") && !holds(text, FF_TEXT("is here")) &&
        (holds(text, FF_TEXT("your")) || holds(text, FF_TEXT("goes here")))) {
        return INSTRUCTION;
    }
    if (names_type(text) && key.length > 0 && !holds(key, FF_TEXT("type"))) {
        return MAY_BE_BLANK;
    }
    bool is_slot = last == '}' && (ff_text_starts(text, "{{") || ff_text_starts(text, "${"));
    return is_slot || is_ellipsis(text) || ff_text_is(ending, "_HERE") ||
                   ff_text_starts(text, "YOUR_") || ff_text_starts(text, "TODO")
               ? BLANK
               : TEXT;
}

/* A key has its hash where a string that is a value has its size. */
FF_INLINE bool is_string_value(const ff_value *entry) {
    return entry->tag == FF_SINGLE(FF_STRING);
}

/* An ellipsis may be a word of its list, unless it ends the list or cuts a run of words short. */
static bool stands_for_items(const ff_value *ellipsis, const ff_value *end) {
    const ff_value *next = ellipsis + 1;
    return is_string_value(ellipsis - 1) &&
           (next == end || !is_string_value(next) ||
            (is_string_value(ellipsis - 2) && ff_is_alphanumeric(next->text[0])));
}

/* Whether some commas between digits have a space and others have none. Those may be decimal ones.
 */
static bool has_uneven_commas(ff_text text) {
    text = ff_text_from(text, text.length - FF_MIN(text.length, SEARCHED_BYTES));
    bool has_spaced = false;
    bool has_tight = false;
    for (size_t at = 1; at + 2 < text.length; at++) {
        if (text.data[at] == ',' && ff_is_digit(text.data[at - 1])) {
            has_spaced |= text.data[at + 1] == ' ' && ff_is_digit(text.data[at + 2]);
            has_tight |= ff_is_digit(text.data[at + 1]);
        }
    }
    return has_spaced && has_tight;
}

/* Whether an open object lets it pass with none of its properties. One that opens the reply is left
 * to pass, unless it is a report. */
static bool is_unrelated(ff_fitter *fitter, const ff_value *object, bool opens_reply) {
    const ff_object_rules *rules = fitter->schema->root->object;
    if (!ff_is(object, FF_OBJECTS) || ff_is_empty(object) ||
        (rules && (!rules->names.count || ff_names_find_key(&rules->names, object + 1)))) {
        return false;
    }
    bool is_suspect = !opens_reply;
    FF_EACH_MEMBER(key, object) {
        is_suspect |=
            key - object < SEARCHED_ENTRIES / 8 && ff_is_listed(ff_value_text(key), report_keys);
    }
    const ff_view *view = is_suspect ? ff_settled_view(fitter, ff_root_view(fitter), object) : NULL;
    FF_EACH_MEMBER(key, object) {
        if (!view || ff_find_property(&fitter->views, view, ff_value_text(key))) {
            return false;
        }
    }
    return ff_other_keys_of(fitter, view) == FF_OTHERS_UNSAID;
}

/* Beside real text only brackets and an ellipsis matter. */
FF_INLINE bool could_be_stand_in(char first) {
    return first == '<' || first == '[' || first == '.' || first == FF_ELLIPSIS[0];
}

ff_stand_in ff_find_stand_in(ff_fitter *fitter, const ff_value *value, ff_text spelling,
                             bool opens_reply) {
    const ff_value *end = ff_after(value);
    size_t weight = 0;
    bool has_text = false;
    bool has_instruction = false;
    bool has_numbers = false;
    for (const ff_value *entry = end - FF_MIN(end - value - 1, SEARCHED_ENTRIES); entry < end;
         entry++) {
        has_numbers |= ff_kind_of(entry) == FF_INTEGER && ff_kind_of(entry - 1) == FF_INTEGER;
        if (!is_string_value(entry) || (has_text && !could_be_stand_in(entry->text[0]))) {
            continue;
        }
        ff_text text = ff_value_text(entry);
        bool has_key = ff_is(entry - 1, FF_STRINGS) && !is_string_value(entry - 1);
        blankness own = text.length < 3 || text.length > LONGEST_PLACEHOLDER
                            ? TEXT
                            : blankness_of(text, has_key ? ff_value_text(entry - 1) : FF_TEXT(""));
        own = own != TEXT && ff_look_up_word(&fitter->listed_words, text) ? TEXT : own;
        has_instruction |= own == INSTRUCTION;
        if (own == BLANK && has_text && is_ellipsis(text) && stands_for_items(entry, end)) {
            return (ff_stand_in){FORMFIT_TRUNCATED, "where an ellipsis stands for items"};
        }
        has_text |= own == TEXT;
        weight +=
            own + (own != TEXT && names_type(text) && end - value > 3); /* Not the sole member */
    }
    if (has_instruction || (!has_text && weight >= BLANK)) {
        return (ff_stand_in){FORMFIT_MALFORMED, "this has placeholders; fill in the real values"};
    }
    if (has_numbers && has_uneven_commas(spelling)) {
        return (ff_stand_in){
            FORMFIT_AMBIGUOUS,
            "some commas here may be inside numbers; write each number without any"};
    }
    return (ff_stand_in){FORMFIT_INVALID, is_unrelated(fitter, value, opens_reply)
                                              ? "this has none of the schema's properties"
                                              : NULL};
}
