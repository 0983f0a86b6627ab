#include "ask/providers.h"

#include "ask/wire/wire.h"

typedef const char *const sampling_names[FF_SAMPLING_COUNT];

sampling_names ff_sampling_names = {
    "temperature", "top_p", "top_k", "seed", "frequency_penalty", "presence_penalty", "stop"};
static sampling_names chat = {"temperature",      "top_p", NULL, "seed", "frequency_penalty",
                              "presence_penalty", "stop"};
static sampling_names mistral = {
    "temperature",      "top_p", "top_k", "random_seed", "frequency_penalty",
    "presence_penalty", "stop"};
static sampling_names responses = {"temperature", "top_p"};
static sampling_names messages = {"temperature", "top_p",
                                  "top_k", [FF_STOP_SEQUENCES] = "stop_sequences"};
static sampling_names gemini = {
    "temperature", "topP", "topK", "seed", "frequencyPenalty", "presencePenalty", "stopSequences"};
static sampling_names converse = {"temperature", "topP", [FF_STOP_SEQUENCES] = "stopSequences"};

#define CHAT(cap, names) .wire = &ff_wire_chat, .cap_name = (cap), .sampling_names = (names)
#define RESPONSES                                                                                  \
    .wire = &ff_wire_responses, .cap_name = "max_output_tokens", .sampling_names = responses
#define MESSAGES                                                                                   \
    .wire = &ff_wire_anthropic, .cap_name = "max_tokens", .sampling_names = messages,              \
    .target = FORMFIT_TARGET_ANTHROPIC, .quirks = FF_NEEDS_PLENTY_OF_TOKENS
#define GEMINI                                                                                     \
    .wire = &ff_wire_gemini, .cap_name = "maxOutputTokens", .sampling_names = gemini,              \
    .target = FORMFIT_TARGET_GOOGLE_JSON, .quirks = FF_LACKS_STRICT_TOOL

#define OPENAI                                                                                     \
    .target = FORMFIT_TARGET_OPENAI, .base_url = "https://api.openai.com/v1",                      \
    .base_url_variable = "OPENAI_BASE_URL", .key_variables = {"OPENAI_API_KEY"},                   \
    .header_variables = {{"openai-organization", "OPENAI_ORG_ID"},                                 \
                         {"openai-project", "OPENAI_PROJECT_ID"}}
#define BEDROCK(more_quirks)                                                                       \
    .name = "bedrock", .wire = &ff_wire_converse, .cap_name = "maxTokens",                         \
    .sampling_names = converse, .target = FORMFIT_TARGET_ANTHROPIC,                                \
    .quirks = FF_LACKS_STREAM | (more_quirks), .cloud = FF_AWS,                                    \
    .base_url_variable = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",                                       \
    .region_variables = {"AWS_REGION", "AWS_DEFAULT_REGION"},                                      \
    .key_variables = {"AWS_BEARER_TOKEN_BEDROCK"}
#define VERTEX                                                                                     \
    .name = "vertex", .cloud = FF_GOOGLE_CLOUD,                                                    \
    .key_variables = {"GOOGLE_OAUTH_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN"}
#define GROQ(more_quirks)                                                                          \
    .name = "groq", CHAT("max_completion_tokens", chat), .target = FORMFIT_TARGET_OPENAI_BASIC,    \
    .quirks = FF_LACKS_NATIVE_STREAM | FF_LACKS_STREAM_OPTIONS | FF_LACKS_STRICT_TOOL |            \
              FF_LACKS_PDF | (more_quirks),                                                        \
    .base_url = "https://api.groq.com", .path = "/openai/v1",                                      \
    .base_url_variable = "GROQ_BASE_URL", .key_variables = {"GROQ_API_KEY"}

/* A row for certain models comes just before its provider's row for all others. */
static const ff_provider providers[] = {
    {.name = "openai", CHAT("max_completion_tokens", chat), OPENAI},
    {.name = "openai-responses", RESPONSES, OPENAI},
    {.name = "anthropic",
     MESSAGES,
     .base_url = "https://api.anthropic.com",
     .base_url_variable = "ANTHROPIC_BASE_URL",
     .key_header = "x-api-key",
     .key_variables = {"ANTHROPIC_API_KEY"},
     .token_variable = "ANTHROPIC_AUTH_TOKEN",
     /* The later version refuses sampling options. */
     .own_header = {"anthropic-version", "2023-06-01"}},
    {.name = "google",
     GEMINI,
     .base_url = "https://generativelanguage.googleapis.com",
     .base_url_variable = "GOOGLE_GEMINI_BASE_URL",
     .key_header = "x-goog-api-key",
     .key_variables = {"GOOGLE_API_KEY", "GEMINI_API_KEY"}},
    {.name = "alibaba",
     CHAT("max_tokens", ff_sampling_names),
     .target = FORMFIT_TARGET_ALIBABA,
     .quirks = FF_NEEDS_SCHEMA_SHOWN | FF_THROTTLES_AS_QUOTA,
     .base_url = "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
     .key_variables = {"DASHSCOPE_API_KEY", "ALIBABA_API_KEY"}},
    {.name = "azure",
     CHAT("max_completion_tokens", chat),
     .target = FORMFIT_TARGET_OPENAI_BASIC,
     .quirks = FF_LACKS_PDF,
     .path = "/openai/v1",
     .base_url_variable = "AZURE_OPENAI_ENDPOINT",
     .key_header = "api-key",
     .key_variables = {"AZURE_OPENAI_API_KEY"},
     .token_variable = "AZURE_OPENAI_AD_TOKEN"},
    {BEDROCK(FF_NEEDS_PLENTY_OF_TOKENS), .models = "claude"},
    {BEDROCK(FF_LACKS_NATIVE | FF_LACKS_STRICT_TOOL), .models = "amazon.nova"},
    {BEDROCK(FF_LACKS_RESULT_STATUS)},
    {VERTEX, MESSAGES, .models = "claude", .path = "/v1",
     .base_url_variable = "ANTHROPIC_VERTEX_BASE_URL",
     .region_variables = {"CLOUD_ML_REGION", "GOOGLE_CLOUD_LOCATION"},
     .project_variables = {"ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"}},
    {VERTEX, GEMINI, .path = "/v1beta1", .base_url_variable = "GOOGLE_VERTEX_BASE_URL",
     .region_variables = {"GOOGLE_CLOUD_LOCATION"}, .project_variables = {"GOOGLE_CLOUD_PROJECT"}},
    {.name = "openrouter",
     CHAT("max_tokens", ff_sampling_names),
     .target = FORMFIT_TARGET_COMPATIBLE,
     /* Routing would rule out every route that lacks the switch. */
     .quirks = FF_NEEDS_ROUTING | FF_LACKS_PARALLEL_SWITCH,
     .base_url = "https://openrouter.ai",
     .path = "/api/v1",
     .key_variables = {"OPENROUTER_API_KEY"}},
    {GROQ(FF_LACKS_NATIVE), .models = "llama-3|qwen3-32b"},
    {GROQ(0)},
    {.name = "mistral",
     CHAT("max_tokens", mistral),
     .target = FORMFIT_TARGET_OPENAI_BASIC,
     .quirks = FF_LACKS_STREAM_OPTIONS | FF_TAKES_PDF_AS_URL,
     .base_url = "https://api.mistral.ai",
     .path = "/v1",
     .key_variables = {"MISTRAL_API_KEY"}},
    /* Its Chat Completions endpoint takes no schema. */
    {.name = "deepseek",
     RESPONSES,
     .target = FORMFIT_TARGET_OPENAI_BASIC,
     /* While it thinks, it refuses a forced tool, and a past call that lacks its thinking. */
     .quirks = FF_LACKS_FORCED_TOOL | FF_LACKS_STRICT_TOOL | FF_NEEDS_PLAIN_FEEDBACK,
     .base_url = "https://api.deepseek.com",
     .key_variables = {"DEEPSEEK_API_KEY"}},
    {.name = "xai",
     CHAT("max_tokens", chat),
     .target = FORMFIT_TARGET_COMPATIBLE,
     .quirks = FF_LACKS_STRICT_TOOL, /* Its tools are always enforced. */
     .base_url = "https://api.x.ai",
     .path = "/v1",
     .key_variables = {"XAI_API_KEY"}},
    {.name = "ollama",
     CHAT("max_tokens", chat),
     .target = FORMFIT_TARGET_LLAMACPP,
     .quirks = FF_NEEDS_NO_KEY | FF_NEEDS_SCHEMA_SHOWN | FF_LACKS_FORCED_TOOL |
               FF_LACKS_STRICT_TOOL | FF_LACKS_PARALLEL_SWITCH | FF_LACKS_PDF | FF_CUTS_LONG_PROMPT,
     .base_url = "http://localhost:11434",
     .path = "/v1",
     .base_url_variable = "OLLAMA_BASE_URL",
     .key_variables = {"OLLAMA_API_KEY"}},
    {.name = "vllm",
     CHAT("max_tokens", ff_sampling_names),
     .target = FORMFIT_TARGET_LLAMACPP,
     .quirks = FF_NEEDS_NO_KEY | FF_NEEDS_NO_MODEL | FF_NEEDS_SCHEMA_SHOWN |
               FF_NEEDS_ONE_SYSTEM_MESSAGE | FF_LACKS_PDF,
     .base_url = "http://localhost:8000",
     .path = "/v1",
     .base_url_variable = "VLLM_BASE_URL",
     .key_variables = {"VLLM_API_KEY"}},
    {.name = "compatible",
     CHAT("max_tokens", ff_sampling_names),
     .target = FORMFIT_TARGET_COMPATIBLE,
     .quirks = FF_NEEDS_NO_KEY | FF_NEEDS_NO_MODEL | FF_NEEDS_SCHEMA_SHOWN | FF_LACKS_NAMED_TOOL,
     .key_variables = {"FORMFIT_API_KEY"}},
};

bool ff_holds_any(ff_text text, const char *words) {
    while (*words) {
        size_t length = strcspn(words, "|");
        if (ff_text_find(text, (ff_text){words, length}) != SIZE_MAX) {
            return true;
        }
        words += length + (words[length] == '|');
    }
    return false;
}

const ff_provider *ff_provider_for(const char *name, const char *model) {
    for (const ff_provider *row = providers; row < providers + FF_COUNT(providers); row++) {
        if (strcmp(row->name, name) == 0 &&
            (!row->models || (model && ff_holds_any(ff_text_of(model), row->models)))) {
            return row;
        }
    }
    return NULL;
}

const char *formfit_provider_name(size_t index) {
    for (const ff_provider *row = providers; row < providers + FF_COUNT(providers); row++) {
        if (!row->models && index-- == 0) {
            return row->name;
        }
    }
    return NULL;
}

/* Empty unless the URL is https. */
static ff_text host_of(const char *url) {
    const char *scheme = "https://";
    if (!url || !ff_text_starts(ff_text_of(url), scheme)) {
        return FF_TEXT("");
    }
    return (ff_text){url + strlen(scheme), strcspn(url + strlen(scheme), "/?")};
}

const char *formfit_provider_at(const char *url) {
    ff_text host = host_of(url);
    for (size_t i = 0; host.length > 0 && i < FF_COUNT(providers); i++) {
        if (ff_text_equal_folded(host, host_of(providers[i].base_url))) {
            return providers[i].name;
        }
    }
    return NULL;
}
