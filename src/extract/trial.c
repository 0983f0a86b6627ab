#include "extract/trial.h"

#include "extract/echo.h"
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

static formfit_status judge(const ff_job *job, const ff_document *document) {
    ff_extract_scratch *scratch = job->scratch;
    scratch->attempt.length = 0;
    formfit_status status =
        job->extraction->judge(job->extraction->user, document, &scratch->attempt);
    bool has_restarted =
        ff_fitter_start(&scratch->fitter, job->context, job->extraction->schema, job->reply.length);
    return has_restarted ? status : FORMFIT_NO_MEMORY;
}

static bool is_put_in_list(const ff_reading *reading) {
    while (reading && !reading->in_list) {
        reading = reading->inner;
    }
    return reading != NULL;
}

static formfit_status fit_document(const ff_job *job, ff_trial *trial, bool explain) {
    ff_extract_scratch *scratch = job->scratch;
    ff_fitter *fitter = &scratch->fitter;
    const ff_node *root = job->extraction->schema->root;
    const ff_value *value = scratch->document.root;
    trial->is_echo = ff_is_echo(value, root->source);
    if (trial->is_echo) {
        return FORMFIT_NO_JSON;
    }
    ff_buffer_clear(&scratch->attempt);
    ff_evaluator_forget(fitter->goals.evaluator);
    ff_verdict verdict = ff_evaluate(fitter->goals.evaluator, root, value, NULL);
    if (verdict == FF_UNDECIDED) {
        return ff_report_undecided(fitter->goals.evaluator);
    }
    if (verdict == FF_FAILS) {
        const ff_reading *reading = NULL;
        fitter->fits = trial->fits;
        formfit_status status = ff_fit_root(fitter, value, explain, &scratch->attempt, &reading);
        if (status != FORMFIT_VALID) {
            return status;
        }
        trial->needs_fit = true;
        trial->is_wrapped = is_put_in_list(reading);
    }
    return FORMFIT_VALID;
}

formfit_status ff_try_document(const ff_job *job, ff_trial *trial, bool explain) {
    ff_extract_scratch *scratch = job->scratch;
    formfit_status status = fit_document(job, trial, explain);
    if (status != FORMFIT_VALID || (!trial->is_guessed && !job->extraction->judge)) {
        return status;
    }
    ff_document *document = trial->needs_fit ? &scratch->other_document : &scratch->document;
    if (trial->needs_fit) {
        status = ff_read_or_report(job->context, document, ff_buffer_text(&scratch->attempt));
        ff_evaluator_forget(scratch->fitter.goals.evaluator);
    }
    if (status == FORMFIT_VALID && trial->is_guessed &&
        !ff_is_described(&scratch->fitter, document->root)) {
        status = fail_with(trial, FORMFIT_AMBIGUOUS,
                           "the brackets do not match, and could be mended in more than one way",
                           scratch->finder.mender.state.guess);
    }
    return status == FORMFIT_VALID && job->extraction->judge ? judge(job, document) : status;
}

static void describe(const ff_job *job, ff_trial *trial, const ff_mend_state *mended) {
    const ff_value *value = job->scratch->document.root;
    bool is_plain = !mended->is_evident && ff_is(value, FF_CONTAINERS) &&
                    trial->candidate.standing != FF_FENCED;
    bool is_amid_text =
        trial->candidate.is_inline || (trial->candidate.end + 1 < job->reply.length &&
                                       job->reply.data[trial->candidate.end] == ' ' &&
                                       ff_is_letter(job->reply.data[trial->candidate.end + 1]));
    trial->is_slight = is_plain && is_amid_text && ff_after(value) <= value + 2;
    /* Numbers in brackets within a sentence are the answer only if they pass as they are. */
    trial->is_numeric = is_plain && is_amid_text;
    trial->fits = trial->is_numeric ? 0 : trial->fits;
    if (ff_is(value, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, value) {
            trial->keys |= (uint64_t)1 << (key->tag >> FF_KIND_BITS) % 64;
        }
    }
}

static bool is_recognized(const ff_job *job, const ff_value *value) {
    ff_fitter *fitter = &job->scratch->fitter;
    const ff_goal *goal = ff_root_goal(fitter);
    if (!ff_is(value, FF_OBJECTS) || !ff_goal_properties(&fitter->goals, goal)->first) {
        return ff_is(value, job->wanted);
    }
    FF_EACH_MEMBER(key, value) {
        if (ff_find_restyled(&fitter->goals, goal, ff_value_text(key))) {
            return true;
        }
    }
    return false;
}

/* Text without quotes is an answer only where the schema would have refused other text. */
static bool admits_bare_text(const ff_job *job, const ff_trial *trial, bool *is_one_word) {
    const ff_goal *goal = ff_root_goal(&job->scratch->fitter);
    ff_text text = ff_value_text(job->scratch->document.root);
    bool is_shaped = false;
    for (size_t i = 0; i < goal->count; i++) {
        const ff_string_rules *rules = goal->demands[i].node->string;
        is_shaped |= rules && (rules->pattern || rules->format);
    }
    *is_one_word = !memchr(text.data, ' ', text.length);
    bool is_alone = trial->candidate.standing != FF_MENTIONED;
    return (goal->has_choices && ff_is(job->scratch->document.root, FF_STRINGS)) ||
           (is_alone && *is_one_word && (is_shaped || !(job->wanted & FF_CONTAINERS)));
}

/* Whether a candidate that failed was only something that the prose mentions. */
static bool is_incidental(const ff_job *job, const ff_trial *trial, const ff_mend_state *mended,
                          bool is_one_word) {
    const ff_candidate *candidate = &trial->candidate;
    if (candidate->is_bare) {
        return !is_one_word || !(job->wanted & FF_STRINGS) || candidate->standing == FF_MENTIONED;
    }
    const ff_value *value = job->scratch->document.root;
    if (candidate->standing == FF_FENCED || !ff_is(value, FF_CONTAINERS)) {
        return candidate->is_code && !trial->is_recognized;
    }
    if (trial->is_numeric && !trial->is_slight) {
        ff_fitter *fitter = &job->scratch->fitter;
        const ff_goal *items = ff_item_goal(&fitter->goals, ff_root_goal(fitter), 0);
        return !trial->is_recognized || !(items->accepts & (FF_NUMBERS | FF_ARRAYS));
    }
    return trial->is_slight ||
           (!trial->is_recognized &&
            (!mended->is_evident || (candidate->is_inline && !mended->has_quotes)));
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

static formfit_status try_mended(const ff_job *job, ff_trial *trial) {
    ff_extract_scratch *scratch = job->scratch;
    ff_mender *mender = &scratch->finder.mender;
    formfit_status status = FORMFIT_VALID;
    trial->json = ff_buffer_text(&mender->json);
    if (trial->candidate.is_escaped) {
        mender->state.is_evident = mender->state.has_quotes = true;
        status = read_json(job, trial, false);
        status = status == FORMFIT_VALID ? unescape(job, trial) : status;
    }
    if (status == FORMFIT_VALID) {
        report_mends(job, &trial->candidate);
        status = read_json(job, trial, false);
    }
    bool is_one_word = false;
    if (status != FORMFIT_VALID) {
        return status;
    }
    if (trial->candidate.is_bare && !admits_bare_text(job, trial, &is_one_word)) {
        return FORMFIT_NO_JSON;
    }
    /* A schema that only describes objects lets any list pass, even a citation. */
    if (!mender->state.is_evident && trial->candidate.standing != FF_FENCED &&
        ff_is(scratch->document.root, FF_CONTAINERS & ~job->wanted)) {
        return FORMFIT_NO_JSON;
    }
    describe(job, trial, &mender->state);
    trial->is_guessed = mender->state.guess != 0;
    scratch->fitter.origin = mender;
    scratch->fitter.document = &scratch->document;
    scratch->fitter.reply = job->reply;
    if (mender->state.respelling_count > 0 && trial->json.data != mender->json.data) {
        trial->fits &= ~(unsigned)FF_FIT_TO_STRING; /* Merging keys has moved the numbers. */
    }
    status = ff_try_document(job, trial, false);
    scratch->fitter.origin = NULL;
    bool is_elided = mender->state.gap_status == FORMFIT_TRUNCATED && status == FORMFIT_INVALID;
    if (mender->state.gap_fault && (status == FORMFIT_VALID || is_elided)) {
        trial->has_gap = true;
        status =
            fail_with(trial, mender->state.gap_status, mender->state.gap_fault, mender->state.gap);
    }
    if (status != FORMFIT_VALID && status != FORMFIT_UNDECIDED && status != FORMFIT_NO_MEMORY) {
        trial->is_recognized = is_recognized(job, scratch->document.root);
        return is_incidental(job, trial, &mender->state, is_one_word) ? FORMFIT_NO_JSON : status;
    }
    return status;
}

void ff_try_candidate(const ff_job *job, ff_trial *trial) {
    const ff_candidate *candidate = &job->scratch->finder.candidate;
    *trial = (ff_trial){.status = candidate->status, .fits = job->extraction->fits};
    trial->candidate = *candidate;
    trial->is_recognized = (ff_kinds_opened_by(candidate->opener) & job->wanted) != 0;
    if (candidate->status == FORMFIT_VALID) {
        trial->status = try_mended(job, trial);
    } else if (candidate->status == FORMFIT_UNDECIDED) {
        ff_document too_deep = {.syntax = FF_SYNTAX_TOO_DEEP, .offset = candidate->fault_offset};
        trial->status = ff_report_syntax(job->context, &too_deep, job->reply);
    }
    if (trial->status == FORMFIT_VALID && !trial->needs_fit && !job->extraction->judge) {
        ff_put_text(&job->scratch->attempt, trial->json);
    }
    if (job->scratch->attempt.failed || ff_fitter_halted(&job->scratch->fitter)) {
        trial->status = trial->status == FORMFIT_UNDECIDED ? trial->status : FORMFIT_NO_MEMORY;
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
        size_t repair_count = context->result.repair_count;
        trial->is_guessed = trial->needs_fit = false;
        formfit_status status = read_json(job, trial, true);
        status = status == FORMFIT_VALID ? ff_try_document(job, trial, true) : status;
        context->result.repair_count = repair_count;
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
