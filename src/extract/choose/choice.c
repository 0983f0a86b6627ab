/* A reply has an answer when exactly one value in it passes, and nothing else in it could have been
 * meant instead. Passing the schema is never a reason to prefer one value to another. */
#include "extract/choose/choice.h"

#include "extract/call.h"
#include "extract/choose/cues.h"
#include "json/equality.h"

typedef struct choice {
    const ff_job *job;
    ff_repair_mark first_repair;
    size_t first_error;
    bool has_answer;
    ff_candidate answer; /* Where the value that passes was last given */
    bool is_offered;     /* Somewhere it is given as the answer, and not only mentioned. */
    size_t rival;        /* Just after the start of a different value that passes, or 0 */
    bool has_failure;
    ff_trial failure; /* The one to report */
    bool is_blocked;  /* That one may be the real answer. */
    bool has_echo;
} choice;

/* Whether a candidate that failed may be the real answer, though `answer` passes. */
static bool contends(const choice *own, const ff_trial *failure, const ff_candidate *answer) {
    const ff_candidate *failed = &failure->candidate;
    bool is_later = failed->end > answer->start;
    bool is_cut_off = failure->status == FORMFIT_TRUNCATED && !failure->has_gap;
    if (failure->status == FORMFIT_AMBIGUOUS ||
        (is_later && (is_cut_off || failed->start <= answer->start))) {
        return true;
    }
    if (!failure->is_attempt || (failure->is_template && !is_later)) {
        return !failed->is_inline && answer->is_inline;
    }
    if (ff_lead_of(own->job, failed).senses & FF_DISOWNS) {
        return false;
    }
    /* A remark beside an answer may quote a part of it. */
    bool is_remark = failed->is_inline && !answer->is_inline;
    size_t end = is_later ? failed->start : answer->start;
    size_t start = FF_MIN(is_later ? failed->lead : FF_MAX(failed->end, own->answer.end), end);
    bool is_corrected =
        ff_announces_answer(own->job, (ff_text){own->job->reply.data + start, end - start});
    return is_later ? !is_remark || is_corrected : !is_remark && !is_corrected;
}

/* Of two candidates that failed, the errors of the likelier answer are reported. */
static bool is_likelier(const ff_trial *trial, const ff_trial *earlier) {
    if (trial->status == FORMFIT_NO_JSON || earlier->status == FORMFIT_NO_JSON ||
        earlier->status == FORMFIT_AMBIGUOUS) {
        return earlier->status == FORMFIT_NO_JSON;
    }
    return trial->is_attempt != earlier->is_attempt
               ? trial->is_attempt
               : !trial->candidate.is_inline || earlier->candidate.is_inline;
}

static void take_failure(choice *own, const ff_trial *trial) {
    bool blocks = own->has_answer && contends(own, trial, &own->answer);
    if (blocks || !own->has_failure || (!own->is_blocked && is_likelier(trial, &own->failure))) {
        own->failure = *trial;
        own->has_failure = true;
        ff_keep_trial(own->job, &own->failure);
    }
    own->is_blocked |= blocks;
}

static bool is_same_answer(const choice *own) {
    ff_extract_scratch *scratch = own->job->scratch;
    formfit_context *context = own->job->context;
    ff_text answer = ff_buffer_text(&scratch->answer);
    ff_text attempt = ff_buffer_text(&scratch->attempt);
    if (ff_text_equal(answer, attempt)) {
        return true;
    }
    /* Equal values can differ in spelling, but not by this much. */
    if (!answer.data || !attempt.data || answer.length / 8 > attempt.length + 8) {
        return false;
    }
    ff_syntax left = ff_read(&scratch->document, answer, &context->limits);
    ff_syntax right = ff_read(&scratch->other_document, attempt, &context->limits);
    ff_sameness sameness =
        left == FF_SYNTAX_OK && right == FF_SYNTAX_OK
            ? ff_compare(scratch->document.root, scratch->other_document.root, &context->allocator)
            : FF_DIFFERENT;
    context->out_of_memory |= left == FF_SYNTAX_NO_MEMORY || right == FF_SYNTAX_NO_MEMORY ||
                              sameness == FF_SAMENESS_NO_MEMORY;
    return sameness == FF_SAME;
}

static void take_success(choice *own, const ff_trial *trial) {
    ff_extract_scratch *scratch = own->job->scratch;
    if (!own->has_answer) {
        ff_swap_buffers(&scratch->answer, &scratch->attempt);
        ff_document *document = ff_document_of(own->job, trial);
        if (document) {
            ff_document spare = scratch->answer_document;
            scratch->answer_document = *document;
            *document = spare;
        }
    } else if (!is_same_answer(own)) {
        own->rival = trial->candidate.start + 1;
    }
    if (own->has_failure && (!own->has_answer || own->is_blocked)) {
        own->is_blocked = contends(own, &own->failure, &trial->candidate);
    }
    own->has_answer = true;
    own->answer = trial->candidate;
    own->is_offered = own->is_offered || ff_is_offered(own->job, trial);
}

static formfit_status take_candidate(choice *own) {
    formfit_context *context = own->job->context;
    ff_repair_mark repairs = ff_mark_repairs(context);
    bool more_errors = context->result.more_errors;
    ff_trial trial;
    ff_try_candidate(own->job, &trial);
    if (trial.status == FORMFIT_UNDECIDED || trial.status == FORMFIT_NO_MEMORY) {
        return trial.status;
    }
    context->result.error_count = own->first_error;
    context->result.more_errors = more_errors;
    if (trial.status != FORMFIT_VALID || own->has_answer) {
        ff_take_back_repairs(context, repairs);
    }
    own->has_echo |= trial.is_echo;
    if (trial.status == FORMFIT_VALID) {
        take_success(own, &trial);
    } else if (trial.status != FORMFIT_NO_JSON || trial.candidate.status == FORMFIT_NO_JSON) {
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

static formfit_status refuse(const ff_job *job, formfit_status status, size_t offset,
                             const char *message) {
    ff_add_reply_error(job, offset, ff_text_of(message));
    return status;
}

static formfit_status conclude(choice *own) {
    const ff_job *job = own->job;
    const ff_find_state *found = &job->scratch->finder.state;
    if (own->rival) {
        return refuse(
            job, FORMFIT_AMBIGUOUS, own->rival - 1,
            "this is a second, different value that matches the schema; send exactly one");
    }
    if (own->has_failure && (own->is_blocked || !own->is_offered)) {
        return ff_explain_trial(job, &own->failure);
    }
    if (!own->has_answer) {
        return ff_report_no_json(job->context, own->has_echo, found->reasoning);
    }
    if (!own->is_offered) {
        return refuse(
            job, FORMFIT_NO_JSON, own->answer.start,
            "this value is only mentioned, or given as an example; send the answer alone");
    }
    if (ff_is_taken_back(job, &own->answer)) {
        return refuse(job, FORMFIT_AMBIGUOUS, own->answer.start,
                      "the text after this value may take it back; send the final value alone");
    }
    return FORMFIT_VALID;
}

static formfit_status take_candidates(choice *own) {
    const choice fresh = *own;
    const ff_job *job = own->job;
    ff_source source = {.data = job->reply.data, .length = job->reply.length};
    formfit_status status = FORMFIT_VALID;
    for (ff_finding finding;
         status == FORMFIT_VALID &&
         (finding = ff_find_next(&job->scratch->finder, &source)) != FF_FOUND_END;) {
        if (finding == FF_FOUND_NO_MEMORY) {
            status = FORMFIT_NO_MEMORY;
        } else if (finding == FF_FOUND_DRAFTS) {
            *own = fresh;
            ff_take_back_repairs(job->context, own->first_repair);
        } else if (!own->rival) {
            status = take_candidate(own);
        }
    }
    return status;
}

formfit_status ff_choose(const ff_job *job) {
    const choice fresh = {.job = job,
                          .first_repair = ff_mark_repairs(job->context),
                          .first_error = job->context->result.error_count};
    choice own = fresh;
    ff_finder_begin(&job->scratch->finder, job->wanted);
    formfit_status status = take_candidates(&own);
    const ff_find_state *found = &job->scratch->finder.state;
    if (status == FORMFIT_VALID && found->call && ff_describes_envelope(&job->scratch->fitter)) {
        own = fresh;
        ff_take_back_repairs(job->context, own.first_repair);
        ff_finder_begin(&job->scratch->finder, job->wanted);
        job->scratch->finder.state.offers_envelopes = true;
        status = take_candidates(&own);
    }
    if (status == FORMFIT_VALID && found->call) {
        ff_take_back_repairs(job->context, own.first_repair);
        return ff_extract_call(job->context, job->extraction, job->reply, found->call - 1);
    }
    status = status == FORMFIT_VALID ? conclude(&own) : status;
    if (status == FORMFIT_VALID && own.has_answer) {
        ff_give_value(job->context, job->extraction, ff_buffer_text(&job->scratch->answer),
                      job->extraction->judge ? NULL : job->scratch->answer_document.root);
    } else if (status != FORMFIT_VALID) {
        ff_take_back_repairs(job->context, own.first_repair);
    }
    return status;
}
