#include "extract/choose/cues.h"

#include "extract/mend/tags.h"
#include "json/number.h"

enum {
    LONGEST_LEAD = 240,
    LONGEST_REMARK = 64,
    LONGEST_INTERJECTION = 12,
    MOST_LABEL_WORDS = 5,
    LONGEST_CHOICE = 24,
    MOST_CHOICE_WORDS = 4,
    MOST_SEARCHED = 16
};

static bool ends_with(ff_text text, const char *marks) {
    return text.length > 0 && ff_is_among(text.data[text.length - 1], marks);
}

static ff_text text_before(const ff_job *job, const ff_candidate *candidate) {
    bool has_fence = candidate->framing && job->reply.data[candidate->framing_offset] != '<' &&
                     candidate->framing_offset >= candidate->lead && candidate->is_fenced;
    size_t end = has_fence ? candidate->framing_offset : candidate->start;
    size_t start = FF_MAX(FF_MIN(candidate->lead, end), end - FF_MIN(end, LONGEST_LEAD));
    return ff_text_trimmed((ff_text){job->reply.data + start, end - start});
}

/* It has FF_DISOWNS and FF_IS_UNABLE if an earlier one does. The mark of a block quote is none. */
static ff_sentence last_sentence(const ff_job *job, ff_text text) {
    ff_sentence last = {0};
    while (text.length > 0 && !ff_text_is(ff_text_trimmed(text), ">")) {
        unsigned earlier = last.senses & (FF_DISOWNS | FF_IS_UNABLE);
        last = ff_next_sentence(&job->scratch->cues, &text);
        last.senses |= earlier;
    }
    return last;
}

ff_sentence ff_lead_of(const ff_job *job, const ff_candidate *candidate) {
    ff_sentence lead = last_sentence(job, text_before(job, candidate));
    unsigned senses = lead.has_stop ? lead.senses & FF_DISOWNS : lead.senses;
    bool is_example = senses & FF_DISOWNS ||
                      (senses & FF_ILLUSTRATES && !(senses & FF_NAMES_TASK)) ||
                      (senses & (FF_SUPPOSES | FF_IS_UNABLE) && senses & FF_IMAGINES);
    bool is_quoted = senses & FF_QUOTES && !(senses & FF_GOES_ON) && lead.words <= MOST_LABEL_WORDS;
    lead.senses = is_example || is_quoted ? senses | FF_DISOWNS : senses;
    lead.words = lead.has_stop ? 0 : lead.words;
    return lead;
}

bool ff_is_offered(const ff_job *job, const ff_trial *trial) {
    const ff_candidate *candidate = &trial->candidate;
    ff_sentence lead = ff_lead_of(job, candidate);
    ff_text rest = ff_text_from(job->reply, candidate->end);
    rest.length = FF_MIN(rest.length, LONGEST_LEAD);
    /* A block quote is the answer only if the reply says nothing after it. */
    ff_text before = text_before(job, candidate);
    bool is_quoted =
        ends_with(before, ">") && (before.length == 1 || before.data[before.length - 2] == '\n');
    if (is_quoted && ff_next_word(&(ff_text){rest.data, rest.length}).length > 0) {
        return false;
    }
    /* A tag ends the sentence, and so does the \n of an escaped reply. */
    for (size_t at = 0; at < rest.length; at++) {
        rest.length = ff_is_among(rest.data[at], "<\\\n") ? at : rest.length;
    }
    ff_sentence tail = ff_next_sentence(&job->scratch->cues, &rest);
    if (lead.senses & (FF_DISOWNS | FF_IS_ALTERNATIVE) || ff_text_starts(tail.text, "* ") ||
        ff_text_starts(tail.text, "+ ") || ff_text_starts(tail.text, "~~") ||
        (tail.senses & FF_DOUBTS && ff_is_lower(tail.first_word.data[0]))) {
        return false;
    }
    if (!trial->is_slight && (!candidate->is_inline || lead.words == 0)) {
        return true;
    }
    /* A sentence that only mentions a value goes on after it, if only with a full stop. */
    bool ends_line = tail.words == 0 && !tail.has_stop;
    return !(lead.senses & FF_DOUBTS) && !ff_text_starts(lead.text, ">") &&
           (candidate->is_labelled || lead.senses & FF_ASSERTS || (ends_line && !trial->is_slight));
}

static bool has_word(ff_text text, ff_text word) {
    size_t at = ff_text_find(text, word);
    return at != SIZE_MAX && (at == 0 || text.data[at - 1] == ' ') &&
           !ff_is_letter(ff_byte_at(text, at + word.length));
}

bool ff_is_contradicted(const ff_job *job, const ff_candidate *candidate, const ff_value *object) {
    ff_text before = text_before(job, candidate);
    ff_fitter *fitter = &job->scratch->fitter;
    size_t searched = 0;
    for (const ff_value *key = object + 1;
         ends_with(before, ".") && key < ff_after(object) && searched++ < MOST_SEARCHED;
         key = ff_after(key + 1)) {
        if (!ff_is(key + 1, FF_STRINGS) || key[1].length > LONGEST_CHOICE ||
            has_word(before, ff_value_text(key + 1))) {
            continue;
        }
        const ff_view *view =
            ff_member_view(&fitter->views, ff_root_view(fitter), ff_value_text(key));
        const ff_value *choices =
            view->has_choices ? ff_get(view->parts[view->count - 1].node->source, "enum") : NULL;
        for (const ff_value *choice = choices;
             choice && ++choice < ff_after(choices) && choice - choices < MOST_SEARCHED;) {
            if (ff_is(choice, FF_STRINGS) && choice->length > 0 &&
                has_word(before, ff_value_text(choice))) {
                return !(last_sentence(job, before).senses & FF_DOUBTS);
            }
        }
    }
    return false;
}

/* Takes the next number off `*text`. It is empty at the end. */
static ff_text next_number(ff_text *text) {
    size_t at = 0;
    while (at < text->length && !ff_is_digit(text->data[at])) {
        at++;
    }
    at -= at > 0 && at < text->length && text->data[at - 1] == '-';
    ff_text number = {text->data + at, ff_number_length(ff_text_from(*text, at))};
    number.length = FF_MAX(number.length, at < text->length);
    *text = ff_text_from(*text, at + number.length);
    return number;
}

/* Whether `remark` has a number as a word of its own, and `value` has others but none of its. */
static bool has_other_numbers(ff_text remark, ff_text value) {
    bool has_other = false;
    for (ff_text left = remark, number; (number = next_number(&left)).length > 0;) {
        bool is_word = (number.data == remark.data || ff_is_among(number.data[-1], " *")) &&
                       (left.length == 0 || ff_is_among(left.data[0], " .,!)"));
        for (ff_text rest = value, own; (own = next_number(&rest)).length > 0;) {
            if (ff_text_equal(own, number)) {
                return false;
            }
            has_other |= is_word;
        }
    }
    return has_other;
}

/* A correction comes at once and is brief, so the first sentence is held to more, in any language.
 * It may not open with an interjection nor, if it is short, name a fault or another number. */
static bool is_curt_correction(const ff_sentence *own, ff_text value) {
    ff_text word = own->first_word;
    ff_text rest = ff_text_from(own->text, (size_t)(word.data - own->text.data) + word.length);
    bool has_comma = ff_text_starts(rest, ",") || ff_text_starts(rest, "，");
    /* A reason, an offer, a value that is quoted or the number of a step corrects nothing. */
    bool is_aside = own->senses & FF_GOES_ON || ends_with(own->text, "?") ||
                    (own->words == 1 && own->has_stop) ||
                    memchr(own->text.data, '{', own->text.length);
    return (has_comma && word.length <= LONGEST_INTERJECTION && !(own->senses & FF_GOES_ON)) ||
           (own->text.length <= LONGEST_REMARK &&
            ((own->senses & FF_FAULTS && !(own->senses & FF_GOES_ON)) ||
             (!is_aside && (own->senses & FF_POINTS_BACK || has_other_numbers(own->text, value)))));
}

/* Whether the sentence is a key of `value` and another number, as a line of YAML is. */
static bool restates_otherwise(const ff_sentence *own, ff_text value) {
    value.length = FF_MIN(value.length, LONGEST_LEAD);
    return own->words == 2 && own->first_word.length > 2 &&
           ff_text_find(value, own->first_word) != SIZE_MAX && has_other_numbers(own->text, value);
}

/* A value that `is_inline` was less plainly offered, so any doubt counts against it. */
static bool has_retraction(const ff_job *job, ff_text text, ff_text value, bool is_inline) {
    for (bool is_first = true; text.length > 0;) {
        ff_source source = {.data = text.data, .length = text.length};
        size_t start = ff_skip_indent(&source, 0);
        size_t tag = ff_tag_at(&source, start).length;
        if (tag) {
            text = ff_text_from(text, start + tag);
            continue;
        }
        ff_sentence own = ff_next_sentence(&job->scratch->cues, &text);
        unsigned senses = own.senses;
        if (is_first && senses & FF_IS_ALTERNATIVE) {
            return true;
        }
        /* "If that is wrong, tell me" is only an offer. */
        if (own.words == 0 || senses & FF_SUPPOSES) {
            continue;
        }
        if (senses & (FF_RETRACTS | FF_DISOWNS | FF_IS_UNABLE) ||
            (senses & FF_FAULTS && senses & FF_IS_OWN) ||
            ((is_inline || senses & FF_OPENS_WITH_THAT) && senses & FF_DOUBTS) ||
            (senses & FF_ASKS && !(senses & FF_GOES_ON) && ends_with(own.text, "?")) ||
            (ends_with(own.text, ":") && text.length == 0 && !(senses & FF_QUOTES)) ||
            restates_otherwise(&own, value) || (is_first && is_curt_correction(&own, value))) {
            return true;
        }
        is_first = false;
    }
    return false;
}

/* Tries `word`, and it with the next few words of `rest`. The article "a" is not the choice "A". */
static bool starts_other_choice(ff_text word, ff_text rest, const ff_value *answer,
                                ff_listed_words *choices) {
    for (int count = 1; count <= MOST_CHOICE_WORDS; count++) {
        const ff_value *choice = ff_look_up_word(choices, word);
        if (choice && choice != answer && (word.length > 1 || word.data[0] == choice->text[0])) {
            return true;
        }
        ff_next_word(&rest);
        word.length = (size_t)(rest.data - word.data);
    }
    return false;
}

/* Whether `text` names another scalar that the schema wants than `answer`. */
static bool names_rival(const ff_job *job, ff_text text, ff_text answer) {
    ff_fitter *fitter = &job->scratch->fitter;
    bool has_choices = ff_root_view(fitter)->has_choices;
    const ff_value *choice = has_choices ? ff_look_up_word(&fitter->listed_words, answer) : NULL;
    for (ff_text rest = text, number;
         job->wanted & FF_NUMBERS && (number = next_number(&rest)).length > 0;) {
        if (!ff_text_equal(number, answer)) {
            return true;
        }
    }
    for (ff_text word; (word = ff_next_word(&text)).length > 0;) {
        if ((has_choices ? starts_other_choice(word, text, choice, &fitter->listed_words)
                         : job->wanted & FF_STRINGS) ||
            (job->wanted & FF_BOOLEANS && ff_is_listed(word, "true false") &&
             !ff_text_equal_folded(word, answer))) {
            return true;
        }
    }
    return false;
}

bool ff_is_taken_back(const ff_job *job, const ff_candidate *answer) {
    ff_text text = ff_text_from(job->reply, answer->end);
    ff_text value = {job->reply.data + answer->start, answer->end - answer->start};
    if (ff_is_among(value.data[0], "\"'")) {
        value = (ff_text){value.data + 1, value.length - FF_MIN(value.length, 2)};
    }
    bool is_taken = has_retraction(job, ff_text_trimmed(text), value,
                                   answer->is_inline && !answer->is_labelled) ||
                    (answer->is_labelled && names_rival(job, text, value));
    job->context->out_of_memory |= job->scratch->fitter.listed_words.failed;
    return is_taken;
}

bool ff_announces_answer(const ff_job *job, ff_text text) {
    while (text.length > 0) {
        if (ff_next_sentence(&job->scratch->cues, &text).senses & FF_ANNOUNCES) {
            return true;
        }
    }
    return false;
}
