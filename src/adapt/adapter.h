/* An adapter, and the steps that make and use one. */
#ifndef FF_ADAPT_ADAPTER_H
#define FF_ADAPT_ADAPTER_H

#include <stdatomic.h>

#include "adapt/adapt.h"
#include "adapt/builder.h"

/* The schemas that the shapes can be written as. */
typedef enum ff_edition {
    /* For judging replies: standard JSON Schema with no descriptions, in which a property that is
     * required only for the target's sake is optional. */
    FF_REPLY_SCHEMA,
    FF_REPLY_STRUCTURE, /* The same without bounds, patterns and formats */
    FF_ADAPTED_SCHEMA
} ff_edition;

struct formfit_adapter {
    const formfit_schema *schema;
    const ff_profile *profile;
    ff_slot root;
    ff_shape *shapes; /* Each that has parts */
    ff_text text;
    bool reshapes;
    bool rationed;      /* The rations changed it. */
    uint32_t optionals; /* What it takes from a request's rations */
    uint32_t unions;
    _Atomic(formfit_schema *) compiled[FF_ADAPTED_SCHEMA]; /* Each on first use */
    formfit_allocator allocator;
    ff_arena arena;
};

/* As ff_adapt(), for any row. */
formfit_status ff_adapt_to(formfit_context *context, formfit_adapter **adapter,
                           const formfit_schema *schema, const ff_profile *profile,
                           const formfit_adapt_options *options);

/* NULL, with an error, if the options name no target. */
const ff_profile *ff_target_in(formfit_context *context, const formfit_adapt_options *options);

formfit_status ff_compiled_edition(formfit_context *context, const formfit_adapter *adapter,
                                   ff_edition edition, const formfit_schema **schema);

/* Builds the adapter's shapes and text, spelling out as much as the target's limits allow. */
formfit_status ff_fit_to_limits(formfit_context *context, formfit_adapter *adapter,
                                const formfit_adapt_options *options);

/* Lists and measures the shapes that the root reaches, tells apart the variants that could be
 * confused, and names those that are shared. Returns the size as the target counts it. */
ff_size ff_survey(ff_builder *b, formfit_adapter *adapter);

/* Boxes variants of the slot until no reply has two meanings there. Returns whether it did. */
bool ff_separate_variants(ff_builder *b, ff_slot *slot);

/* Appends an edition to `out`, but stops short and returns false once that passes `most` bytes.
 * `words` is scratch space. */
bool ff_write_edition(ff_buffer *out, ff_buffer *words, const formfit_adapter *adapter,
                      ff_edition edition, size_t most);

/* Adds a note for each change. Each location starts with `prefix`. */
void ff_note_changes(formfit_context *context, const formfit_adapter *adapter, ff_text prefix);

/* Adds an error for each change that `same_shape` forbids, and returns whether there was one. */
bool ff_refuse_reshaping(formfit_context *context, const formfit_adapter *adapter);

#endif
