/* Compiling a schema, and judging JSON against it. Each call leaves its result in the context. */
#ifndef FORMFIT_VALIDATE_H
#define FORMFIT_VALIDATE_H

#include <formfit/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum formfit_dialect {
    FORMFIT_DIALECT_2020_12,
    FORMFIT_DIALECT_2019_09,
    FORMFIT_DIALECT_DRAFT7,
    FORMFIT_DIALECT_DRAFT6,
    FORMFIT_DIALECT_DRAFT4,
    FORMFIT_DIALECT_GENAI,      /* Google's genai.Schema */
    FORMFIT_DIALECT_OPENAPI_3_0 /* OpenAPI 3.1 is 2020-12. */
} formfit_dialect;

/* The name of a dialect, such as "2020-12" or "draft7". Count up from 0 to list them: it is NULL
 * after the last. */
FORMFIT_API const char *formfit_dialect_name(formfit_dialect dialect);

/* Reads a name such as "2020-12" or "draft7". Returns false if there is no such dialect. */
FORMFIT_API bool formfit_dialect_parse(const char *name, formfit_dialect *dialect);

typedef enum formfit_formats {
    /* Validation asserts `format` up to draft 7 and not after. Calls that produce a value
     * (extract, encode, restore, ask) always assert it. */
    FORMFIT_FORMATS_DEFAULT,
    FORMFIT_FORMATS_ASSERT,
    FORMFIT_FORMATS_ANNOTATE
} formfit_formats;

/* A `format` of your own. It replaces a standard one of the same name, and is asserted in every
 * dialect unless the schema is compiled with FORMFIT_FORMATS_ANNOTATE. */
typedef struct formfit_format {
    const char *name;
    /* Judges one string, which does not end with NUL: FORMFIT_VALID, FORMFIT_INVALID, or
     * FORMFIT_UNDECIDED if it cannot tell. It is called on the thread that judges, perhaps several
     * times for one string, and must not use that thread's context. */
    formfit_status (*check)(void *user, const char *text, size_t length);
    void *user;          /* Must outlive the schema */
    const char *example; /* A valid string, for messages; or NULL */
    FORMFIT_ROOM(4);
} formfit_format;

typedef struct formfit_resource {
    const char *uri;
    formfit_text json;
} formfit_resource;

/* Asked for a document that a reference names and no resource provides. `uri` has no fragment.
 * Return true with its JSON text in `*text`, which is copied before the next call; or false, with
 * `*text` left alone or set to the reason. */
typedef bool formfit_loader(void *user, const char *uri, formfit_text *text);

/* Zero it, then set what you need. Nothing in it is kept. */
typedef struct formfit_schema_options {
    formfit_dialect dialect; /* For a schema without `$schema` */
    bool dialect_chosen;     /* `dialect` also stands in for a `$schema` that is unknown. */
    formfit_formats formats;
    const char *base_uri; /* Where the schema came from, or NULL */
    const formfit_resource *resources;
    size_t resource_count;
    formfit_loader *load;
    void *load_user;
    /* The schema's place in a larger text, as a URI fragment: "#/components/schemas/Pet". The "#"
     * may be left out. References resolve within the whole text. NULL is the text itself. */
    const char *pointer;
    const formfit_format *own_formats;
    size_t own_format_count;
    FORMFIT_ROOM(9);
} formfit_schema_options;

typedef struct formfit_schema formfit_schema;

/* Compiles the schema in `text`, which is not kept. `options` may be NULL.
 *
 * On FORMFIT_VALID the caller owns `*schema`. Threads may share it, and it may outlive the
 * context. Otherwise `*schema` is NULL and the result's errors say what is wrong and where. */
FORMFIT_API formfit_status formfit_schema_compile(formfit_context *context, formfit_schema **schema,
                                                  const char *text, size_t length,
                                                  const formfit_schema_options *options);
FORMFIT_API void formfit_schema_free(formfit_schema *schema);

/* Judges one JSON text: FORMFIT_VALID, FORMFIT_INVALID, FORMFIT_MALFORMED, FORMFIT_UNDECIDED or
 * FORMFIT_NO_MEMORY. The result holds the errors. */
FORMFIT_API formfit_status formfit_validate(formfit_context *context, const formfit_schema *schema,
                                            const char *text, size_t length);

/* The same status, without the cost of explaining FORMFIT_INVALID. */
FORMFIT_API formfit_status formfit_verdict(formfit_context *context, const formfit_schema *schema,
                                           const char *text, size_t length);

/* A parsed JSON text, for judging one value against several schemas. It never changes, so threads
 * may share it, and it may outlive both `text` and the context. */
typedef struct formfit_document formfit_document;

FORMFIT_API formfit_status formfit_document_parse(formfit_context *context,
                                                  formfit_document **document, const char *text,
                                                  size_t length);
FORMFIT_API void formfit_document_free(formfit_document *document);
FORMFIT_API formfit_status formfit_validate_document(formfit_context *context,
                                                     const formfit_schema *schema,
                                                     const formfit_document *document);
FORMFIT_API formfit_status formfit_verdict_document(formfit_context *context,
                                                    const formfit_schema *schema,
                                                    const formfit_document *document);

/* The output formats of the JSON Schema specification. */
typedef enum formfit_output {
    FORMFIT_OUTPUT_FLAG,
    FORMFIT_OUTPUT_BASIC,
    FORMFIT_OUTPUT_DETAILED
} formfit_output;

/* As formfit_validate(). For a valid or invalid instance, the result's `value` is the output. With
 * FORMFIT_OUTPUT_FLAG no errors are worded. */
FORMFIT_API formfit_status formfit_validate_output(formfit_context *context,
                                                   const formfit_schema *schema, const char *text,
                                                   size_t length, formfit_output output);

/* Says whether a schema is usable. The result's errors are all of its faults, and its notes warn
 * of likely slips. */
FORMFIT_API formfit_status formfit_check(formfit_context *context, const char *text, size_t length,
                                         const formfit_schema_options *options);

/* Sets the result's `value` to {"required":[...],"properties":{...}}: what every instance must have
 * and what is declared. The schema need not compile. */
FORMFIT_API formfit_status formfit_inputs(formfit_context *context, const char *text, size_t length,
                                          const formfit_schema_options *options);

/* The reader that this processor gets: "avx512", "avx2", "neon", "simd128" or "portable". */
FORMFIT_API const char *formfit_reader_name(void);

#ifdef __cplusplus
}
#endif

#endif
