#include "mcp/messages/refusals.h"

#include "mcp/events.h"

ff_fate ff_refuse_unclear(formfit_guard *guard, formfit_side from, ff_text id, int code,
                          formfit_status status) {
    if (id.data && !guard->options.warn) {
        ff_put_rpc_error(&guard->answers, id, code,
                         ff_word_errors(guard, "formfit did not pass this on: ", FF_NO_TEXT, ""));
    }
    const char *summary = from == FORMFIT_CLIENT ? "refused a message of the client's"
                                                 : "refused a message of the server's";
    ff_report_decision(guard, (ff_decision){"message", "refused", summary, .id = id,
                                            .status = status, .changes = true,
                                            .quotes_no_value = code != FF_RPC_PARSE_ERROR});
    return guard->options.warn ? FF_PASS : FF_STOPPED;
}

void ff_refuse_unread(formfit_guard *guard, formfit_side from, const ff_skim *skim,
                      formfit_status status) {
    ff_text id;
    ff_skimmed_id(guard, skim, &id);
    formfit_side to = id.data && skim->is_reply ? ff_opposite(from) : from;
    bool malformed = status == FORMFIT_MALFORMED;
    ff_buffer_clear(&guard->answers);
    ff_refuse_unclear(guard, from, !id.data && malformed ? FF_TEXT("null") : id,
                      malformed ? FF_RPC_PARSE_ERROR : FF_RPC_INVALID_REQUEST, status);
    if (guard->answers.length > 0 || guard->answers.failed) {
        ff_put_char(&guard->answers, '\n');
        ff_guard_send(guard, to, ff_guard_text(guard, &guard->answers));
    }
}
