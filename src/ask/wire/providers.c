/* Each provider's address, variables and habits. */
#include "ask/wire/wire.h"

#define OPENAI                                                                                     \
    .target = FORMFIT_TARGET_OPENAI, .base_url = "https://api.openai.com/v1",                      \
    .base_url_variable = "OPENAI_BASE_URL", .key_variables = {"OPENAI_API_KEY"},                   \
    .header_variables = {{"openai-organization", "OPENAI_ORG_ID"},                                 \
                         {"openai-project", "OPENAI_PROJECT_ID"}}

static const ff_provider providers[] = {
    {.name = "openai", .wire = &ff_wire_chat, .cap_name = "max_completion_tokens", OPENAI},
    {.name = "openai-responses",
     .wire = &ff_wire_responses,
     .cap_name = "max_output_tokens",
     OPENAI},
    {.name = "anthropic",
     .wire = &ff_wire_anthropic,
     .target = FORMFIT_TARGET_ANTHROPIC,
     .base_url = "https://api.anthropic.com",
     .base_url_variable = "ANTHROPIC_BASE_URL",
     .key_variables = {"ANTHROPIC_API_KEY"},
     .token_variable = "ANTHROPIC_AUTH_TOKEN",
     .cap_name = "max_tokens"},
    {.name = "google",
     .wire = &ff_wire_gemini,
     .target = FORMFIT_TARGET_GOOGLE_JSON,
     .base_url = "https://generativelanguage.googleapis.com",
     .base_url_variable = "GOOGLE_GEMINI_BASE_URL",
     .key_variables = {"GOOGLE_API_KEY", "GEMINI_API_KEY"},
     .cap_name = "maxOutputTokens"},
    {.name = "alibaba",
     .wire = &ff_wire_chat,
     .target = FORMFIT_TARGET_ALIBABA,
     .base_url = "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
     .key_variables = {"DASHSCOPE_API_KEY", "ALIBABA_API_KEY"},
     .cap_name = "max_tokens",
     .needs_schema_shown = true},
    {.name = "compatible",
     .wire = &ff_wire_chat,
     .target = FORMFIT_TARGET_PORTABLE,
     .key_variables = {"FORMFIT_API_KEY"},
     .cap_name = "max_tokens",
     .needs_schema_shown = true,
     .cannot_name_tool = true},
};

const ff_provider *ff_provider_named(const char *name) {
    for (size_t i = 0; i < FF_COUNT(providers); i++) {
        if (strcmp(providers[i].name, name) == 0) {
            return &providers[i];
        }
    }
    return NULL;
}
