#include "native/core/remedies.h"

const formfit_remedy ffpy_remedies[] = {
    {"limits.depth", "limits={\"depth\": ...}"},
    {"limits.document_bytes", "limits={\"document_bytes\": ...}"},
    {"limits.schema_bytes", "limits={\"schema_bytes\": ...}"},
    {"limits.subschemas", "limits={\"subschemas\": ...}"},
    {"limits.pattern_bytes", "limits={\"pattern_bytes\": ...}"},
    {"limits.reply_bytes", "limits={\"reply_bytes\": ...}"},
    {"limits.work", "limits={\"work\": ...}"},
    {"limits.seconds", "timeout="},
    {"dialect", "dialect=\"{}\""},
    {"resources", "register it with resources={\"{}\": ...}"},
    {"same_shape", "same_shape=False"},
    {"timeout_seconds", "timeout="},
    {"max_tokens", "max_tokens="},
    {"model", "model="},
    {"api_key", "api_key="},
    {"base_url", "base_url="},
    {"region", "region="},
    {"project", "project="},
    {"mendable", "Schema.extract"},
    {0},
};
