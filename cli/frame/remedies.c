/* What the command's users type to change each setting that an error can concern. */
#include "frame/command.h"

static const formfit_remedy remedies[] = {
    {"limits.depth", "--max-depth"},
    {"limits.document_bytes", "--max-document-bytes"},
    {"limits.schema_bytes", "--max-schema-bytes"},
    {"limits.subschemas", "--max-subschemas"},
    {"limits.pattern_bytes", "--max-pattern-bytes"},
    {"limits.reply_bytes", "--max-reply-bytes"},
    {"limits.work", "--work"},
    {"limits.seconds", "--timeout"},
    {"dialect", "--dialect {}"},
    {"resources", "register it with --resource {}=FILE"},
    {"same_shape", "--same-shape"},
    {"tool_form", "--tool-form"},
    {"warn", "--warn"},
    {"timeout_seconds", "--timeout"},
    {"max_tokens", "--max-tokens"},
    {"model", "--model"},
    {"base_url", "--base-url"},
    {"region", "--region"},
    {"project", "--project"},
    {"list_timeout", "--list-timeout"},
    {"mendable", "formfit extract"},
    {"second_value", "pass --lines, or name the file .jsonl"},
};

const formfit_remedy *cli_remedies_for(const cli_command *command) {
    static formfit_remedy chosen[FF_COUNT(remedies) + 1];
    size_t count = 0;
    for (size_t i = 0; i < FF_COUNT(remedies); i++) {
        const char *dashes = strstr(remedies[i].text, "--");
        if (!dashes || cli_find_option(command, (ff_text){dashes + 2, strcspn(dashes + 2, " ,")})) {
            chosen[count++] = remedies[i];
        }
    }
    return chosen;
}
