#include "extract/choose/trial.h"

#include "extract/choose/attempts.h"
#include "extract/choose/cues.h"
#include "extract/choose/echo.h"
#include "extract/choose/stand_ins.h"
#include "extract/mend/controls.h"
#include "extract/repeats.h"
#include "json/syntax_error.h"
#include "json/writer.h"

void ff_add_reply_error(const ff_job *job, size_t offset, ff_text message) {
    formfit_error error = {.message = message, .offset = offset};
    if (!job->omits_lines) {
        ff_text_position(job->reply, offset, &error.line, &error.column);
    }
    ff_add_error(job->context, error);
}

static void add_repair(formfit_context *context, const char *kind, size_t offset) {
    ff_add_repair(context, (formfit_note){.kind = kind, .offset = offset});
}

static formfit_status fail_with(ff_trial *trial, formfit_status status, const char *fault,
                                size_t offset) {
    trial->json = FF_NO_TEXT;
    trial->candidate.fault = fault;
    trial->candidate.fault_offset = offset;
    return status;
}

static void report_mends(const ff_job *job, const ff_candidate *candidate) {
    const ff_finder *finder = &job->scratch->finder;
    size_t section = finder->state.section;
    if (finder->state.reasoning) {
        add_repair(job->context, "reasoning", finder->state.reasoning - 1);
    }
    if (candidate->framing) {
        add_repair(job->context, candidate->framing, candidate->framing_offset);
    } else if (candidate->lead > section ||
               !ff_is_blank(ff_skip_mark(
                   (ff_text){job->reply.data + section, candidate->start - section})) ||
               ff_skip_space(&(ff_source){.data = job->reply.data, .length = job->reply.length},
                             candidate->end) < job->reply.length) {
        add_repair(job->context, "prose", candidate->start);
    }
    if (candidate->is_escaped) {
        add_repair(job->context, "double_encoded", candidate->start);
    }
    const ff_mender *mender =
        candidate->is_escaped ? &job->scratch->fitter.mender : &finder->mender;
    for (size_t i = 0; i < mender->state.mend_count; i++) {
        add_repair(job->context, mender->mends[i].kind,
                   candidate->is_escaped ? candidate->start : mender->mends[i].offset);
    }
}

/* The judge restarts the evaluator, which renews its budget. So each further candidate gets a
 * smaller share, and their number is limited. */
static formfit_status judge(const ff_job *job, const ff_document *document) {
    formfit_context *context = job->context;
    ff_extract_scratch *scratch = job->scratch;
    size_t count = ++scratch->judged;
    if (count > FF_MOST_RESTARTS * context->limits.work) {
        return ff_fail_for(context, FORMFIT_UNDECIDED, FF_CAUSE("too_many_values", "limits.work"),
                           "the reply has more than %zu values to restore; raise the work limit",
                           count - 1);
    }
    context->budget_shares = FF_MAX(job->budget_shares, 1) * count * count;
    ff_buffer_clear(&scratch->attempt);
    formfit_status status =
        job->extraction->judge(job->extraction->user, document, &scratch->attempt);
    bool has_restarted = ff_fitter_start(&scratch->fitter, context, job->extraction->schema,
                                         job->reply.length / count);
    return has_restarted ? status : FORMFIT_NO_MEMORY;
}

/* Refuses a value that passes, but is not what a model would mean as its answer. */
static formfit_status check_meaning(const ff_job *job, ff_trial *trial, const ff_value *value) {
    size_t start = trial->candidate.start;
    size_t escape = ff_find_doubtful_escape(trial->json);
    if (escape != SIZE_MAX) {
        return fail_with(trial, FORMFIT_AMBIGUOUS, FF_DOUBTFUL_ESCAPE,
                         trial->candidate.is_read ? start + escape : start);
    }
    ff_fitter *fitter = &job->scratch->fitter;
    if (start > trial->candidate.lead + 1 && ff_is(value, FF_OBJECTS) &&
        ff_is_contradicted(job, &trial->candidate, value)) {
        return fail_with(trial, FORMFIT_AMBIGUOUS,
                         "the text before this value names another choice; send the value alone",
                         start);
    }
    ff_text spelling = {job->reply.data + start, trial->candidate.end - start};
    bool opens_reply = trial->candidate.lead == 0 && !job->extraction->is_from_call &&
                       ff_is_blank(ff_skip_mark((ff_text){job->reply.data, start}));
    /* Any text can be a tool's argument, and a call that is refused for it could never be made. */
    ff_stand_in found = fitter->tool.data ? (ff_stand_in){0}
                                          : ff_find_stand_in(fitter, value, spelling, opens_reply);
    trial->is_template = found.status == FORMFIT_MALFORMED;
    return found.fault ? fail_with(trial, found.status, found.fault, start) : FORMFIT_VALID;
}

formfit_status ff_try_document(const ff_job *job, ff_trial *trial, bool explain) {
    ff_extract_scratch *scratch = job->scratch;
    ff_fitter *fitter = &scratch->fitter;
    const ff_value *value = scratch->document.root;
    trial->is_echo = ff_is_echo(value, ff_shown(job->extraction->schema)->root->source);
    if (trial->is_echo) {
        return FORMFIT_NO_JSON;
    }
    fitter->fits = trial->fits;
    formfit_status status = ff_fit_root(fitter, value, explain, &trial->is_fitted);
    if (status != FORMFIT_VALID) {
        return status;
    }
    if (trial->is_fitted) {
        /* The fitter's own document is overwritten by the next fit, which the judge may ask for. */
        ff_document spare = scratch->other_document;
        scratch->other_document = fitter->trial;
        fitter->trial = spare;
        fitter->realized = NULL;
        ff_swap_buffers(&scratch->attempt, &fitter->trial_json);
    }
    const ff_document *document = trial->is_fitted ? &scratch->other_document : &scratch->document;
    if (trial->is_guessed && !ff_is_described(fitter, document->root)) {
        return fail_with(trial, FORMFIT_AMBIGUOUS,
                         "the brackets do not match, and could be mended in more than one way",
                         scratch->finder.mender.state.guess);
    }
    status = check_meaning(job, trial, document->root);
    return status == FORMFIT_VALID && job->extraction->judge ? judge(job, document) : status;
}

ff_document *ff_document_of(const ff_job *job, const ff_trial *trial) {
    if (job->extraction->judge) {
        return NULL;
    }
    return trial->is_fitted ? &job->scratch->other_document : &job->scratch->document;
}

/* Reads `trial->json` into the scratch's document. */
static formfit_status read_json(const ff_job *job, ff_trial *trial, bool explain) {
    ff_extract_scratch *scratch = job->scratch;
    bool merged = false;
    ff_syntax syntax = ff_read_merging(&scratch->document, trial->json, &job->context->limits,
                                       &scratch->text, &merged);
    if (syntax == FF_SYNTAX_OK && merged) {
        add_repair(job->context, "repeated_key", trial->candidate.start);
        trial->json = ff_buffer_text(&scratch->text);
    }
    if (syntax == FF_SYNTAX_REPEATED_KEY && explain) {
        ff_add_error(job->context,
                     (formfit_error){.instance_location = ff_buffer_text(&scratch->text),
                                     .message = FF_TEXT("is given twice, with different values"),
                                     .offset = FORMFIT_NO_OFFSET});
    }
    size_t start = trial->candidate.start;
    switch (syntax) {
    case FF_SYNTAX_OK:
        return FORMFIT_VALID;
    case FF_SYNTAX_REPEATED_KEY:
        return FORMFIT_AMBIGUOUS;
    case FF_SYNTAX_NO_MEMORY:
        return FORMFIT_NO_MEMORY;
    case FF_SYNTAX_TOO_DEEP:
    case FF_SYNTAX_TOO_LARGE:
        return ff_report_syntax(job->context, &scratch->document, trial->json);
    case FF_SYNTAX_BAD_UTF8:
        return fail_with(trial, FORMFIT_MALFORMED, "the text is not UTF-8",
                         start + ff_utf8_valid_prefix((ff_text){job->reply.data + start,
                                                                trial->candidate.end - start}));
    default:
        return fail_with(trial, FORMFIT_MALFORMED, "this is not JSON", start);
    }
}

/* Has the fitter's mender hold the JSON inside the string that the scratch's document is. */
static formfit_status unescape(const ff_job *job, ff_trial *trial) {
    ff_mender *mender = &job->scratch->fitter.mender;
    ff_mend_end end = ff_mend_whole(mender, ff_value_text(job->scratch->document.root));
    if (end == FF_MEND_NO_MEMORY) {
        return FORMFIT_NO_MEMORY;
    }
    if (end != FF_MEND_DONE || mender->state.respelling_count > 0) {
        return fail_with(trial, FORMFIT_MALFORMED, "the quotes of this JSON must not be escaped",
                         trial->candidate.start);
    }
    /* The fit may need that mender, so the text moves to the finder's. */
    ff_buffer *json = &job->scratch->finder.mender.json;
    json->length = 0;
    ff_put_text(json, ff_buffer_text(&mender->json));
    trial->json = ff_buffer_text(json);
    return FORMFIT_VALID;
}

/* Has the scratch's document hold the candidate, and reports how its text was mended. */
static formfit_status read_candidate(const ff_job *job, ff_trial *trial) {
    const ff_candidate *candidate = &trial->candidate;
    ff_mender *mender = &job->scratch->finder.mender;
    formfit_status status = FORMFIT_VALID;
    trial->json = candidate->is_read ? (ff_text){job->reply.data + candidate->start,
                                                 candidate->end - candidate->start}
                                     : ff_buffer_text(&mender->json);
    if (candidate->is_escaped) {
        mender->state.is_evident = mender->state.has_quotes = true;
        status = read_json(job, trial, false);
        status = status == FORMFIT_VALID ? unescape(job, trial) : status;
    }
    if (status != FORMFIT_VALID) {
        return status;
    }
    report_mends(job, candidate);
    return candidate->is_read ? FORMFIT_VALID : read_json(job, trial, false);
}

static formfit_status fit_mended(const ff_job *job, ff_trial *trial) {
    ff_fitter *fitter = &job->scratch->fitter;
    const ff_mender *mender = &job->scratch->finder.mender;
    const ff_mend_state *mended = &mender->state;
    trial->is_guessed = mended->guess != 0;
    trial->has_gap = mended->gap_fault != NULL;
    fitter->origin = trial->json.data == mender->json.data ? mender : NULL;
    fitter->document = &job->scratch->document;
    fitter->reply = job->reply;
    if (mended->respelling_count > 0 && !fitter->origin) {
        trial->fits &= ~(unsigned)FF_FIT_TO_STRING; /* Merging keys has moved the numbers. */
    }
    formfit_status status = ff_try_document(job, trial, false);
    fitter->origin = NULL;
    trial->is_template |= trial->has_gap && status == FORMFIT_INVALID;
    bool is_elided = mended->gap_status == FORMFIT_TRUNCATED && status == FORMFIT_INVALID;
    if (mended->gap_fault && (status == FORMFIT_VALID || is_elided)) {
        return fail_with(trial, mended->gap_status, mended->gap_fault, mended->gap);
    }
    return status;
}

static formfit_status try_mended(const ff_job *job, ff_trial *trial) {
    const ff_candidate *candidate = &trial->candidate;
    const ff_mend_state *mended = &job->scratch->finder.mender.state;
    formfit_status status = read_candidate(job, trial);
    if (status != FORMFIT_VALID) {
        return status;
    }
    const ff_value *value = job->scratch->document.root;
    if (candidate->is_bare && !ff_admits_bare_text(job, value)) {
        bool is_announced = candidate->is_labelled || candidate->is_fenced;
        trial->candidate.status = is_announced ? FORMFIT_NO_JSON : candidate->status;
        trial->is_attempt = candidate->is_labelled && !(job->wanted & FF_CONTAINERS);
        return fail_with(trial, FORMFIT_NO_JSON, "this is not a JSON value", candidate->start);
    }
    /* Brackets with no quote or key in them may be a citation, an interval or a bare [] or {}. */
    if (!mended->is_evident && !candidate->is_fenced && ff_is(value, FF_CONTAINERS)) {
        bool is_in_sentence = ff_is_amid_text(job, candidate);
        if (!ff_is(value, job->wanted) || (is_in_sentence && ff_is_aside(job, candidate, value))) {
            return FORMFIT_NO_JSON;
        }
        trial->fits = is_in_sentence ? 0 : trial->fits;
    }
    trial->is_slight =
        !mended->has_quotes && ff_is(value, FF_CONTAINERS) && ff_is_amid_text(job, candidate);
    status = fit_mended(job, trial);
    if (status == FORMFIT_VALID || status == FORMFIT_UNDECIDED || status == FORMFIT_NO_MEMORY ||
        trial->is_echo) {
        return status;
    }
    trial->is_attempt = (status == FORMFIT_INVALID && candidate->fault) ||
                        ff_is_recognized(job, value) ||
                        (candidate->opener == '"' && !(job->wanted & FF_CONTAINERS));
    /* Brackets without quotes that fail are only prose, unless they could well be the answer. */
    ff_fitter *fitter = &job->scratch->fitter;
    bool could_be_answer =
        trial->is_attempt && value + 2 < ff_after(value) &&
        ff_item_view(&fitter->views, ff_root_view(fitter), 0)->accepts & (FF_NUMBERS | FF_ARRAYS);
    return trial->is_slight && !could_be_answer ? FORMFIT_NO_JSON : status;
}

void ff_try_candidate(const ff_job *job, ff_trial *trial) {
    ff_extract_scratch *scratch = job->scratch;
    const ff_candidate *candidate = &scratch->finder.candidate;
    *trial = (ff_trial){.candidate = *candidate,
                        .status = candidate->status,
                        .fits = job->extraction->fits,
                        .is_attempt = true};
    ff_buffer_clear(&scratch->attempt);
    if (candidate->status == FORMFIT_VALID) {
        trial->status = try_mended(job, trial);
    } else if (candidate->status == FORMFIT_UNDECIDED) {
        ff_document too_deep = {.syntax = FF_SYNTAX_TOO_DEEP, .offset = candidate->fault_offset};
        trial->status = ff_report_syntax(job->context, &too_deep, job->reply);
    }
    if (trial->status == FORMFIT_VALID && !trial->is_fitted && !job->extraction->judge) {
        ff_put_text(&scratch->attempt, trial->json);
    }
    if (scratch->attempt.failed || scratch->fitter.listed_words.failed) {
        trial->status = FORMFIT_NO_MEMORY;
    } else if (ff_fitter_halted(&scratch->fitter) && trial->status != FORMFIT_UNDECIDED) {
        trial->status = scratch->fitter.halt == FORMFIT_UNDECIDED
                            ? ff_report_undecided(scratch->fitter.views.evaluator)
                            : FORMFIT_NO_MEMORY;
    }
}

void ff_keep_trial(const ff_job *job, ff_trial *trial) {
    ff_buffer *kept = &job->scratch->failure;
    ff_buffer_clear(kept);
    ff_put_text(kept, trial->json);
    trial->json = trial->json.data ? ff_buffer_text(kept) : FF_NO_TEXT;
    job->context->out_of_memory |= kept->failed;
}

formfit_status ff_explain_trial(const ff_job *job, ff_trial *trial) {
    formfit_context *context = job->context;
    if (context->out_of_memory) {
        return FORMFIT_NO_MEMORY;
    }
    if (trial->json.data) {
        ff_repair_mark repairs = ff_mark_repairs(context);
        trial->is_guessed = false;
        formfit_status status = read_json(job, trial, true);
        status = status == FORMFIT_VALID ? ff_try_document(job, trial, true) : status;
        ff_take_back_repairs(context, repairs);
        if (status != FORMFIT_VALID) {
            return status;
        }
        /* It failed only for how the reply spelt a number, which its JSON no longer shows. */
        trial->candidate.fault = "write each number in this value as JSON has it";
        trial->candidate.fault_offset = trial->candidate.start;
    }
    ff_buffer *message = &job->scratch->text;
    ff_buffer_clear(message);
    ff_put_format(
        message,
        trial->status == FORMFIT_TRUNCATED ? "the reply is cut off %s; send the whole value" : "%s",
        trial->candidate.fault);
    ff_add_reply_error(job, trial->candidate.fault_offset, ff_buffer_text(message));
    return trial->status;
}
