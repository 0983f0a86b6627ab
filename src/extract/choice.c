#include "extract/choice.h"

#include "json/equality.h"

/* Only the last words before a candidate say what it is. */
enum {
    LEAD_LENGTH = 80
};

/* Words before a candidate that say what it is. In a language that lacks them, the rules on fences
 * and fits decide alone. */
static const char example_words[] = "example examples e.g. like template format sample";
static const char correction_words[] = "correct corrected correction actually wait sorry oops "
                                       "final updated revised mean meant";
static const char answer_words[] = "answer result output";

/* The word just before [2] or {} says whether it is a value or a citation. */
static const char claiming_words[] = "is are was were be return returns gives get just only list "
                                     "answer result output";
static const char citing_words[] = "in to see of per by from as section source reference ref "
                                   "figure table page";
static const char interval_words[] = "in range interval between within";

typedef struct choice {
    const ff_job *job;
    size_t first_repair;
    size_t first_error;
    ff_trial best;    /* Its standing is FF_UNPLACED until one passes. */
    ff_trial failure; /* The one to report if none does */
    size_t rival;     /* Just after the start of one that is as good as the best, or 0 */
    /* The highest standing of those that failed, and that read in two ways */
    ff_standing failed;
    ff_standing unclear;
    bool is_overruled; /* `failure` came after the best, and takes its place. */
    bool has_failed_object;
    bool has_failed_match;
    bool has_echo;
} choice;

static void swap(ff_buffer *a, ff_buffer *b) {
    ff_buffer held = *a;
    *a = *b;
    *b = held;
}

static bool is_led_by(const choice *own, const ff_candidate *candidate, const char *words) {
    const char *text = own->job->reply.data;
    size_t end = candidate->start;
    size_t at = FF_MAX(FF_MIN(candidate->lead, end), end - FF_MIN(end, LEAD_LENGTH));
    while (at < end) {
        size_t start = at;
        while (at < end && (ff_is_letter(text[at]) || (text[at] == '.' && text[start] == 'e'))) {
            at++;
        }
        if (at > start && ff_is_listed((ff_text){text + start, at - start}, words)) {
            return true;
        }
        at++;
    }
    return false;
}

static bool follows_word(const choice *own, const ff_candidate *candidate, const char *words) {
    const char *text = own->job->reply.data;
    size_t end = candidate->start;
    size_t first = end - FF_MIN(end, LEAD_LENGTH);
    while (end > first && ff_is_among(text[end - 1], " `*")) {
        end--;
    }
    size_t start = end;
    while (start > first && ff_is_letter(text[start - 1])) {
        start--;
    }
    return ff_is_listed((ff_text){text + start, end - start}, words);
}

/* Whether a failed candidate is the answer that the best one, before it, only led up to. */
static bool overrules(const choice *own, const ff_trial *trial) {
    const ff_candidate *best = &own->best.candidate;
    const ff_candidate *later = &trial->candidate;
    if (trial->status == FORMFIT_TRUNCATED && !trial->has_gap &&
        later->standing >= best->standing &&
        (trial->is_recognized || later->opener != '[' || later->end - later->start > 8)) {
        return true;
    }
    uint64_t shared = trial->keys & own->best.keys;
    bool is_alike =
        later->opener == best->opener && (shared == trial->keys || shared == own->best.keys);
    if (!is_alike || !trial->is_recognized) {
        return false;
    }
    ff_text between =
        ff_text_trimmed((ff_text){own->job->reply.data + best->end, later->start - best->end});
    if (between.length == 0 || ff_text_is(between, ",")) {
        return true;
    }
    if (later->standing < best->standing) {
        return is_led_by(own, best, example_words) &&
               (is_led_by(own, later, correction_words) || is_led_by(own, later, answer_words));
    }
    return !is_led_by(own, later, example_words) &&
           (is_led_by(own, best, example_words) || is_led_by(own, later, correction_words));
}

static int weight_of(const ff_trial *trial) {
    bool is_telling = trial->is_recognized || trial->status == FORMFIT_TRUNCATED;
    return (trial->status != FORMFIT_NO_JSON) * 16 + (int)trial->candidate.standing * 4 +
           (trial->status == FORMFIT_AMBIGUOUS ? 2 : is_telling);
}

static void take_failure(choice *own, const ff_trial *trial) {
    ff_standing standing = trial->candidate.standing;
    bool is_overruling = own->best.candidate.standing && overrules(own, trial);
    own->failed = FF_MAX(own->failed, standing);
    own->unclear =
        trial->status == FORMFIT_AMBIGUOUS ? FF_MAX(own->unclear, standing) : own->unclear;
    own->has_failed_object |= trial->candidate.opener == '{' && standing >= FF_IN_PROSE;
    own->has_failed_match |= trial->is_recognized;
    if (is_overruling || (!own->is_overruled && weight_of(trial) >= weight_of(&own->failure))) {
        own->failure = *trial;
        ff_keep_trial(own->job, &own->failure);
    }
    own->is_overruled |= is_overruling;
}

static bool is_same_answer(const choice *own) {
    ff_extract_scratch *scratch = own->job->scratch;
    formfit_context *context = own->job->context;
    ff_text best = ff_buffer_text(&scratch->best);
    ff_text attempt = ff_buffer_text(&scratch->attempt);
    if (ff_text_equal(best, attempt)) {
        return true;
    }
    /* Equal values can differ in spelling, but not by this much. */
    if (!best.data || !attempt.data || best.length / 8 > attempt.length + 8) {
        return false;
    }
    ff_syntax left = ff_read(&scratch->document, best, &context->limits);
    ff_syntax right = ff_read(&scratch->other_document, attempt, &context->limits);
    ff_sameness sameness =
        left == FF_SYNTAX_OK && right == FF_SYNTAX_OK
            ? ff_compare(scratch->document.root, scratch->other_document.root, &context->allocator)
            : FF_DIFFERENT;
    context->out_of_memory |= left == FF_SYNTAX_NO_MEMORY || right == FF_SYNTAX_NO_MEMORY ||
                              sameness == FF_SAMENESS_NO_MEMORY;
    return sameness == FF_SAME;
}

/* Above, at or below 0, as `trial` is better than the best, as good, or worse. */
static int compare_with_best(const choice *own, const ff_trial *trial) {
    const ff_trial *best = &own->best;
    if (trial->candidate.standing != best->candidate.standing) {
        return (int)trial->candidate.standing - (int)best->candidate.standing;
    }
    return trial->is_slight || best->is_slight ? 0 : best->needs_fit - trial->needs_fit;
}

/* Its repairs start at `repairs`. Returns whether they stay. */
static bool take_success(choice *own, const ff_trial *trial, size_t repairs) {
    formfit_context *context = own->job->context;
    int comparison = compare_with_best(own, trial);
    if (comparison == 0 && !own->rival && !is_same_answer(own)) {
        own->rival = trial->candidate.start + 1;
    }
    if (comparison <= 0) {
        own->is_overruled &= comparison < 0 || own->rival;
        return false;
    }
    size_t count = context->result.repair_count - repairs;
    if (repairs > own->first_repair && count > 0) {
        memmove(context->repairs + own->first_repair, context->repairs + repairs,
                count * sizeof *context->repairs);
    }
    context->result.repair_count = own->first_repair + count;
    swap(&own->job->scratch->best, &own->job->scratch->attempt);
    own->best = *trial;
    own->rival = 0;
    own->is_overruled = false;
    return true;
}

static formfit_status take_candidate(choice *own, bool spoils) {
    formfit_result *result = &own->job->context->result;
    if (spoils && own->best.candidate.standing &&
        own->best.candidate.start >= own->job->scratch->finder.candidate.start) {
        own->best = (ff_trial){0};
        own->failure = (ff_trial){.status = FORMFIT_NO_JSON};
        result->repair_count = own->first_repair;
    }
    size_t repairs = result->repair_count;
    bool more_errors = result->more_errors;
    ff_trial trial;
    ff_try_candidate(own->job, &trial);
    if (trial.status == FORMFIT_UNDECIDED || trial.status == FORMFIT_NO_MEMORY) {
        return trial.status;
    }
    result->error_count = own->first_error;
    result->more_errors = more_errors;
    own->has_echo |= trial.is_echo;
    if ((trial.is_slight && follows_word(own, &trial.candidate, citing_words)) ||
        (trial.is_numeric && follows_word(own, &trial.candidate, interval_words))) {
        trial.status = FORMFIT_NO_JSON;
    }
    if (trial.status != FORMFIT_VALID || !take_success(own, &trial, repairs)) {
        result->repair_count = repairs;
    }
    if (trial.status != FORMFIT_VALID &&
        (trial.status != FORMFIT_NO_JSON || trial.candidate.status == FORMFIT_NO_JSON)) {
        take_failure(own, &trial);
    }
    return FORMFIT_VALID;
}

formfit_status ff_report_no_json(formfit_context *context, bool has_echo, bool has_reasoning) {
    return ff_fail(context, FORMFIT_NO_JSON, "%s",
                   has_echo ? "the reply repeats the schema; send a JSON value that matches it"
                   : has_reasoning ? "the reply has no JSON value outside its reasoning"
                                   : "the reply has no JSON value");
}

/* Whether something that failed keeps the best candidate from being the answer. */
static bool is_blocked(const choice *own) {
    const ff_trial *best = &own->best;
    ff_standing standing = best->candidate.standing;
    /* One object in a list would leave out another that failed. */
    return own->is_overruled || own->failed > standing || own->unclear >= standing ||
           (best->is_wrapped && own->has_failed_object && own->failed == standing) ||
           (best->is_slight &&
            (own->has_failed_match || !follows_word(own, &best->candidate, claiming_words)));
}

static formfit_status conclude(choice *own) {
    const ff_job *job = own->job;
    bool has_best = own->best.candidate.standing != FF_UNPLACED;
    if (has_best && !own->rival && !is_blocked(own)) {
        return FORMFIT_VALID;
    }
    job->context->result.repair_count = own->first_repair;
    if (has_best && own->rival && !own->is_overruled &&
        own->failed <= own->best.candidate.standing) {
        ff_add_reply_error(job, own->rival - 1,
                           FF_TEXT("this is a second, different value that matches the schema; "
                                   "send exactly one"));
        return FORMFIT_AMBIGUOUS;
    }
    if (own->failure.candidate.standing != FF_UNPLACED) {
        return ff_explain_trial(job, &own->failure);
    }
    return ff_report_no_json(job->context, own->has_echo, job->scratch->finder.state.reasoning);
}

formfit_status ff_choose(const ff_job *job) {
    formfit_result *result = &job->context->result;
    const choice fresh = {.job = job,
                          .first_repair = result->repair_count,
                          .first_error = result->error_count,
                          .failure.status = FORMFIT_NO_JSON};
    choice own = fresh;
    ff_source source = {.data = job->reply.data, .length = job->reply.length};
    ff_finder_begin(&job->scratch->finder, job->wanted);
    for (;;) {
        ff_finding finding = ff_find_next(&job->scratch->finder, &source);
        formfit_status status = finding == FF_FOUND_NO_MEMORY ? FORMFIT_NO_MEMORY : FORMFIT_VALID;
        if (finding == FF_FOUND_END) {
            return conclude(&own);
        }
        if (finding == FF_FOUND_DRAFTS) {
            own = fresh;
            result->repair_count = own.first_repair;
        } else if (status == FORMFIT_VALID) {
            status = take_candidate(&own, finding == FF_FOUND_PIECES);
        }
        if (status != FORMFIT_VALID) {
            result->repair_count = own.first_repair;
            return status;
        }
    }
}
