#include "extract/extract.h"

#include "extract/choose/choice.h"
#include "json/syntax_error.h"

formfit_status ff_check_reply_size(formfit_context *context, size_t length, size_t limit) {
    if (length <= limit) {
        return FORMFIT_VALID;
    }
    return ff_fail_for(context, FORMFIT_UNDECIDED,
                       FF_CAUSE("reply_too_large", "limits.reply_bytes"),
                       "the reply is larger than %zu bytes; raise the limit", limit);
}

void ff_give_value(formfit_context *context, const ff_extraction *extraction, ff_text json,
                   const ff_value *tape) {
    if (extraction->borrows_value && json.data) {
        context->result.value = json;
        context->result_used = true;
    } else {
        ff_set_value(context, json);
    }
    context->result_tape = tape;
}

/* Spares most other replies a strict reading that is bound to fail. */
static bool could_be_strict(ff_text text) {
    if (text.length == 0) {
        return false;
    }
    char first = text.data[0];
    char last = text.data[text.length - 1];
    if (first == '{' || first == '[') {
        return last == (first == '{' ? '}' : ']');
    }
    return first == '"' ? last == '"' : ff_is_digit(last) || text.length <= sizeof "false" - 1;
}

/* A reply that is one JSON value has no other candidate. Sets `*status`, unless it is not one, or
 * is a string that holds a reply of its own. */
static bool take_strict(const ff_job *job, formfit_status *status) {
    ff_extract_scratch *scratch = job->scratch;
    ff_text text = ff_text_trimmed(ff_skip_mark(job->reply));
    if (!could_be_strict(text) ||
        ff_read(&scratch->document, text, &job->context->limits) != FF_SYNTAX_OK) {
        return false;
    }
    bool holds_reply = ff_is(scratch->document.root, FF_STRINGS & ~job->wanted) &&
                       ff_text_find(text, FF_TEXT("\\\"")) != SIZE_MAX;
    size_t error_count = job->context->result.error_count;
    ff_repair_mark repairs = ff_mark_repairs(job->context);
    size_t start = (size_t)(text.data - job->reply.data);
    ff_trial trial;
    ff_clear(&trial, sizeof trial);
    trial.candidate.start = start;
    trial.candidate.end = start + text.length;
    trial.candidate.is_read = true;
    trial.json = text;
    trial.fits = job->extraction->fits;
    trial.status = *status = ff_try_document(job, &trial, true);
    if (trial.candidate.fault) {
        ff_explain_trial(job, &trial);
    }
    if (*status == FORMFIT_VALID) {
        const ff_document *document = ff_document_of(job, &trial);
        ff_give_value(job->context, job->extraction,
                      document && !trial.is_fitted ? text : ff_buffer_text(&scratch->attempt),
                      document ? document->root : NULL);
        return true;
    }
    ff_take_back_repairs(job->context, repairs);
    if (trial.is_echo) {
        ff_report_no_json(job->context, true, false);
    }
    if (*status == FORMFIT_INVALID && holds_reply) {
        job->context->result.error_count = error_count;
        return false;
    }
    return true;
}

static bool is_utf16(ff_text text) {
    return ff_text_starts(text, "\xFF\xFE") || ff_text_starts(text, "\xFE\xFF") ||
           (text.length >= 4 && text.data[1] == '\0' && text.data[3] == '\0');
}

formfit_status ff_extract(formfit_context *context, const ff_extraction *extraction,
                          ff_text reply) {
    reply.data = reply.length > 0 ? reply.data : "";
    formfit_status status = ff_check_reply_size(context, reply.length, context->limits.reply_bytes);
    if (status != FORMFIT_VALID) {
        return status;
    }
    ff_extract_scratch *scratch = ff_extract_scratch_of(context);
    if (!scratch || !ff_fitter_resume(&scratch->fitter, context, extraction->schema, reply.length,
                                      extraction->schema_serial)) {
        return ff_no_memory(context);
    }
    ff_job job = {.context = context,
                  .extraction = extraction,
                  .scratch = scratch,
                  .reply = reply,
                  .wanted = ff_wanted_kinds(&scratch->fitter),
                  .budget_shares = context->budget_shares};
    scratch->judged = 0;
    scratch->finder.mender.earlier = extraction->mended;
    if (!take_strict(&job, &status)) {
        status = is_utf16(reply)
                     ? ff_fail(context, FORMFIT_MALFORMED, "the reply is UTF-16; save it as UTF-8")
                     : ff_choose(&job);
    }
    ff_fitter_suspend(&scratch->fitter, status);
    scratch->finder.mender.earlier = NULL;
    context->budget_shares = job.budget_shares;
    return status;
}

formfit_status formfit_extract(formfit_context *context, const formfit_schema *schema,
                               const char *text, size_t length) {
    ff_begin(context);
    ff_extraction extraction = {.schema = schema, .fits = FF_FITS_STANDARD};
    return ff_finish(context, ff_extract(context, &extraction, (ff_text){text, length}));
}
