/* The built-in meta-schemas and vocabulary schemas. */
#ifndef FF_SCHEMA_META_SCHEMAS_H
#define FF_SCHEMA_META_SCHEMAS_H

#include "base/text.h"

/* What follows the JSON Schema specification's host in `uri`. Empty if it has another host. */
ff_text ff_specification_path(ff_text uri);

/* The JSON text for `uri`, which has no fragment and may start with http or https; or absent. */
ff_text ff_meta_schema(ff_text uri);

#endif
