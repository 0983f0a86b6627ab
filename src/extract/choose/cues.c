#include "extract/choose/cues.h"

#include "extract/fit/spelling.h"
#include "extract/mend/words.h"
#include "json/number.h"

enum {
    LONGEST_LEAD = 240,
    LONGEST_REMARK = 64,
    LONGEST_INTERJECTION = 12,
    MOST_LABEL_WORDS = 5,
    MOST_CHOICE_WORDS = 4
};

/* On either side of a value, these call it invented or say that the input is still to come. */
static const char disowning[] =
    "an_example a_sample dummy made_up made_it_up invented fictional hypothetical* placeholder "
    "please_paste please_provide please_send send_me once_you from_now_on ready_when say_continue";

/* In the sentence that leads up to a value, unless they name the task: "for this example". */
static const char examples[] =
    "example* e_g for_instance a_template sample_out* illustrat* mock_data typical might "
    "something_like "
    "beispiel* ejemplo* exempl* esempi* voorbeeld* ример przykład örnek 例如 示例 例え 예시 "
    "will_answer will_reply will_respond should_look this_shape this_form* to_fill fill_in_th*";
static const char not_examples[] = "this_example your_example the_example example_com example_org";

/* In a label of a few words, these say whose value follows, or that it is not the one. */
static const char quoting[] =
    "input original before previous* earlier old current draft attempt sample template expected "
    "wrong incorrect bad error do_not observation sent wrote gave provided said says contains "
    "tool_res* function_res*";

static const char asserting[] = "is are be get gives use so extracted answer result boxed";

/* The "t" is that of "don't". */
static const char doubting[] =
    "not never no t cannot if unless but would could maybe perhaps instead was were wrong "
    "incorrect current* previous* earlier original* old allowed valid options says said error";

/* These open a sentence that takes a value back or edits it, */
static const char objections[] =
    "but or actually oops hmm oh change replace remove drop swap disregard ignore";
/* and so do these if they stand alone: "Wait, no", but not "Wait times are long". */
static const char interjections[] = "wait sorry no correction edit update ps";
/* Any word before a comma is taken for one if it comes straight after the value, but for these. */
static const char connectives[] = "here so thus yes overall thanks hier aquí ici voilà 其中";

static const char retracting[] =
    "disregard never_mind kidding second_thought should_be let_me_re* let_me_fix let_me_correct "
    "that_back wait_no hold_on hang_on i_forgot i_mis* this_is_not";
static const char faults[] =
    "wrong incorrect* mistake typo guess not_sure truncated continued falsch* korrektur faux "
    "erreur correcci* errad* sbagli* еверн шибк справлен 不对 更正 忽略 訂正 間違 틀렸";

static const char announcing[] =
    "correct* fix* actually wait sorry oops apolog* final no updated revised mean* rather again "
    "over instead valid mistake should here answer result output";

/* Dashes, curly quotes, emoji and the punctuation of Chinese and Japanese divide words. */
static size_t divider_length(ff_text text, size_t at) {
    int c = ff_byte_at(text, at);
    bool is_wide = c == 0xE2 || c == 0xEF || (c == 0xE3 && ff_byte_at(text, at + 1) == 0x80);
    size_t length = c >= 0xF0 ? 4 : is_wide ? 3 : c < 0x80 && !ff_is_alphanumeric(c) && c != '_';
    return FF_MIN(length, text.length - at);
}

/* Takes the next word off `*text`. It is empty at the end. */
static ff_text next_word(ff_text *text) {
    size_t start = 0;
    for (size_t length; (length = divider_length(*text, start)) > 0;) {
        start += length;
    }
    size_t end = start;
    while (end < text->length && !divider_length(*text, end)) {
        end++;
    }
    ff_text word = {text->data + start, end - start};
    *text = ff_text_from(*text, end);
    return word;
}

static size_t count_words(ff_text text) {
    size_t count = 0;
    while (next_word(&text).length > 0) {
        count++;
    }
    return count;
}

/* Takes the next sentence, or the rest of the line, off `*text`. */
static ff_text next_sentence(ff_text *text) {
    size_t end = 0;
    for (bool is_over = false; !is_over && end < text->length;) {
        char c = text->data[end++];
        bool is_abbreviation = end >= 3 && text->data[end - 3] == '.';
        is_over = c == '\n' || (c == '\x82' && end >= 3 && text->data[end - 2] == '\x80') ||
                  (ff_is_among(c, ".!?") && ff_byte_at(*text, end) == ' ' && !is_abbreviation);
    }
    ff_text sentence = ff_text_trimmed((ff_text){text->data, end});
    *text = ff_text_from(*text, end);
    return sentence;
}

/* The words that lead up to the candidate or to its fence. */
typedef struct lead {
    ff_text text;
    ff_text sentence;  /* Empty if the last one has ended, */
    ff_text statement; /* which is then this */
    ff_text last;
} lead;

static lead lead_of(ff_text reply, const ff_candidate *candidate) {
    bool has_fence = candidate->framing && reply.data[candidate->framing_offset] != '<' &&
                     candidate->framing_offset >= candidate->lead && candidate->is_fenced;
    size_t end = has_fence ? candidate->framing_offset : candidate->start;
    size_t start = FF_MAX(FF_MIN(candidate->lead, end), end - FF_MIN(end, LONGEST_LEAD));
    lead own = {.text = ff_text_trimmed((ff_text){reply.data + start, end - start})};
    own.sentence = own.text;
    for (ff_text rest = own.text; rest.length > 0;) {
        own.sentence = next_sentence(&rest);
    }
    if (own.text.length > 0 && ff_is_among(own.text.data[own.text.length - 1], ".!?") &&
        !ff_has_cue(own.sentence, "e_g")) {
        own.statement = own.sentence;
        own.sentence.length = 0;
    }
    for (ff_text rest = own.sentence, word; (word = next_word(&rest)).length > 0;) {
        own.last = word;
    }
    return own;
}

static bool introduces_example(const lead *own) {
    return ff_has_cue(own->text, disowning) ||
           (ff_has_cue(own->sentence, examples) && !ff_has_cue(own->sentence, not_examples)) ||
           (ff_has_cue(own->sentence, "if") && ff_has_cue(own->sentence, "would")) ||
           (count_words(own->sentence) <= MOST_LABEL_WORDS && ff_has_cue(own->sentence, quoting) &&
            !ff_has_cue(own->sentence, "here based from action tool_input"));
}

bool ff_is_shown_as_example(ff_text reply, const ff_candidate *candidate) {
    lead own = lead_of(reply, candidate);
    return introduces_example(&own);
}

bool ff_is_asserted(ff_text reply, const ff_candidate *candidate) {
    return ff_is_listed(lead_of(reply, candidate).last, asserting);
}

bool ff_is_offered(ff_text reply, const ff_candidate *candidate, bool is_slight) {
    lead own = lead_of(reply, candidate);
    ff_text rest = ff_text_from(reply, candidate->end);
    rest.length = FF_MIN(rest.length, LONGEST_LEAD);
    ff_text tail = next_sentence(&rest);
    tail.length = FF_MIN(tail.length, ff_text_find(tail, FF_TEXT("<")));
    tail.length = ff_text_starts(tail, "\\n") ? 0 : tail.length; /* In an escaped reply */
    ff_text goes_on = next_word(&(ff_text){tail.data, tail.length});
    if (introduces_example(&own) || ff_text_starts(tail, "* ") || ff_text_starts(tail, "+ ") ||
        (ff_is_lower(ff_byte_at(goes_on, 0)) && ff_has_cue(tail, doubting))) {
        return false;
    }
    if (!is_slight && (!candidate->is_inline || own.last.length == 0)) {
        return true;
    }
    /* What comes before "so" is a reason, and denies nothing after it. */
    size_t reason = ff_text_find(own.sentence, FF_TEXT(" so "));
    if (ff_text_starts(own.sentence, ">") ||
        ff_has_cue(ff_text_from(own.sentence, reason == SIZE_MAX ? 0 : reason), doubting)) {
        return false;
    }
    /* A sentence that only mentions a value goes on after it, if only with a full stop. */
    bool ends_line =
        !goes_on.length && !memchr(tail.data, '.', tail.length) && !ff_has_cue(tail, "。");
    return candidate->is_labelled || ff_is_listed(own.last, asserting) ||
           (ends_line && !is_slight && !ff_is_listed(own.last, "like as in"));
}

/* Takes the next run of digits off `*text`. It is empty at the end. */
static ff_text next_digits(ff_text *text) {
    while (text->length > 0 && !ff_is_digit(text->data[0])) {
        *text = ff_text_from(*text, 1);
    }
    ff_text digits = {text->data, 0};
    while (ff_is_digit(ff_byte_at(*text, digits.length))) {
        digits.length++;
    }
    *text = ff_text_from(*text, digits.length);
    return digits;
}

/* Whether both have numbers, and share none. */
static bool has_other_numbers(ff_text remark, ff_text value) {
    bool has_other = false;
    for (ff_text digits; (digits = next_digits(&remark)).length > 0;) {
        for (ff_text rest = value, own; (own = next_digits(&rest)).length > 0; has_other = true) {
            if (ff_text_equal(own, digits)) {
                return false;
            }
        }
    }
    return has_other;
}

/* A correction comes at once and is brief, so a short first sentence is held to more. It may not
 * open with an interjection, point back as "Scratch that" does, name a fault or bring a number. */
static bool is_curt_correction(ff_text sentence, ff_text value) {
    ff_text rest = sentence;
    ff_text word = next_word(&rest);
    if ((ff_text_starts(rest, ",") || ff_text_starts(rest, "，")) &&
        word.length <= LONGEST_INTERJECTION && !ff_is_listed(word, connectives)) {
        return true;
    }
    if (sentence.length > LONGEST_REMARK) {
        return false;
    }
    while ((word = next_word(&rest)).length > 0) {
        if (ff_is_listed(word, "that this above") && ff_byte_at(rest, 0) != ' ') {
            return true;
        }
    }
    bool is_aside = memchr(sentence.data, '[', sentence.length) ||
                    memchr(sentence.data, '{', sentence.length) ||
                    sentence.data[sentence.length - 1] == '?' ||
                    ff_has_cue(sentence, "source* confidence");
    return ff_has_cue(sentence, faults) || (!is_aside && has_other_numbers(sentence, value));
}

static bool takes_back(ff_text sentence, ff_text word, ff_text rest) {
    bool asks = sentence.data[sentence.length - 1] == '?' && !ff_has_cue(sentence, "else next") &&
                (ff_is_listed(word, "what which who where") ||
                 ff_has_cue(sentence, "could_you can_you you_mean"));
    bool points_back = ff_is_listed(word, "that this these");
    return asks || ff_is_listed(word, objections) ||
           (ff_is_listed(word, interjections) && ff_byte_at(rest, 0) != ' ') ||
           (ff_is_listed(word, "that") && ff_has_cue(rest, doubting)) ||
           ff_has_cue(sentence, retracting) || ff_has_cue(sentence, disowning) ||
           ((points_back || ff_has_cue(sentence, "i my above")) && ff_has_cue(sentence, faults));
}

bool ff_has_retraction(ff_text text, ff_text value) {
    for (bool is_first = true; text.length > 0;) {
        ff_text sentence = next_sentence(&text);
        ff_text rest = sentence;
        ff_text word = next_word(&rest);
        /* "If that is wrong, tell me" is an offer, and "This is not advice" a disclaimer. */
        if (word.length == 0 || sentence.data[0] == '<' ||
            ff_has_cue(sentence, "if advice 如 若")) {
            continue;
        }
        if (takes_back(sentence, word, rest) || (is_first && is_curt_correction(sentence, value))) {
            return true;
        }
        is_first = false;
    }
    return false;
}

bool ff_announces_answer(ff_text text) {
    return ff_has_cue(text, announcing);
}

static bool is_same_word(ff_text a, ff_text b) {
    char rooms[2][FF_LONGEST_PLAIN_NAME];
    return ff_text_equal(ff_plain_name(a, rooms[0]), ff_plain_name(b, rooms[1]));
}

/* Tries `word`, and it with the next few words of `rest`. */
static bool starts_other_choice(ff_text word, ff_text rest, ff_text answer,
                                ff_listed_words *choices) {
    for (int count = 1; count <= MOST_CHOICE_WORDS; count++) {
        const ff_value *choice = ff_look_up_word(choices, word);
        /* The article "a" is not the choice "A". */
        if (choice && !is_same_word(ff_value_text(choice), answer) &&
            (word.length > 1 || word.data[0] == choice->text[0])) {
            return true;
        }
        next_word(&rest);
        word.length = (size_t)(rest.data - word.data);
    }
    return false;
}

bool ff_names_rival(ff_text text, ff_text answer, ff_kinds wanted, ff_listed_words *choices) {
    if (wanted & FF_STRINGS && !choices) {
        return next_word(&text).length > 0; /* Any text may be one. */
    }
    const char *start = text.data;
    for (ff_text word; (word = next_word(&text)).length > 0;) {
        bool is_number = ff_is_digit(word.data[0]);
        if (is_number) {
            size_t length = (size_t)(text.data + text.length - word.data);
            word.length = FF_MAX(word.length, ff_number_length((ff_text){word.data, length}));
            text = (ff_text){word.data + word.length, length - word.length};
            size_t sign = word.data > start && word.data[-1] == '-';
            word = (ff_text){word.data - sign, word.length + sign};
        }
        bool is_value = (wanted & FF_NUMBERS && is_number) ||
                        (wanted & FF_BOOLEANS && ff_is_listed(word, "true false"));
        if ((is_value && !ff_text_equal_folded(word, answer)) ||
            (choices && starts_other_choice(word, text, answer, choices))) {
            return true;
        }
    }
    return false;
}

bool ff_is_contradicted(ff_text reply, const ff_candidate *candidate, const ff_value *object,
                        ff_listed_words *choices) {
    ff_text statement = lead_of(reply, candidate).statement;
    if (count_words(statement) < 2 || ff_has_cue(statement, doubting)) {
        return false;
    }
    FF_EACH_MEMBER(key, object) {
        ff_text own = ff_value_text(key + 1);
        if (ff_is(key + 1, FF_STRINGS) && ff_look_up_word(choices, own)) {
            return ff_text_find(statement, own) == SIZE_MAX &&
                   ff_names_rival(statement, own, 0, choices);
        }
    }
    return false;
}
