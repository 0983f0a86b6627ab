/* Drives a run to its end with the caller's function. */
#include <formfit/ask.h>

#include "base/context.h"

static formfit_ending complete(const formfit_ask_options *options, const formfit_request *request,
                               formfit_run *run, ff_buffer *reason) {
    ff_text reply = FF_NO_TEXT;
    if (options->complete(options->user, request->prompt, &reply)) {
        formfit_run_feed(run, reply.data, reply.length);
        return (formfit_ending){.end = FORMFIT_END_DONE};
    }
    ff_put_text(reason, reply);
    return (formfit_ending){.end = FORMFIT_END_FAILED, .detail = ff_buffer_text(reason).data};
}

formfit_status formfit_ask(formfit_context *context, const formfit_schema *schema,
                           const formfit_ask_options *options, formfit_outcome *outcome) {
    if (outcome) {
        *outcome = (formfit_outcome){
            .raw = FF_TEXT(""), .layer = "extract", .events = FF_TEXT(""), .members = ""};
    }
    formfit_ask_options given = *options;
    if (!given.complete && !given.infer) {
        given.without |= FORMFIT_WITHOUT_RETRY | FORMFIT_WITHOUT_REPAIR;
        if (!given.reply.data || given.provider) {
            ff_begin(context);
            return ff_finish(context, ff_fail(context, FORMFIT_UNREADABLE,
                                              "nothing can make the call: set `complete`, or "
                                              "`infer` to formfit_http_infer() or your own"));
        }
    }
    formfit_run *run;
    formfit_status status = formfit_run_new(context, &run, schema, &given);
    if (status != FORMFIT_VALID) {
        return status;
    }
    ff_buffer reason = {.allocator = &context->allocator};
    for (const formfit_request *request; (request = formfit_run_request(run));) {
        double started = ff_now();
        formfit_ending ending = given.infer ? given.infer(given.user, request, run)
                                            : complete(&given, request, run, &reason);
        ending.seconds = ff_now() - started;
        formfit_run_end(run, &ending);
    }
    ff_buffer_free(&reason);
    status = formfit_run_result(context, run, outcome);
    formfit_run_free(run);
    return status;
}
