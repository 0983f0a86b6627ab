/* Plain words for what a target cannot enforce, and for how to fill a reshaped value. They name no
 * keyword, since a model reads them. */
#ifndef FF_ADAPT_EMITTING_DESCRIPTIONS_H
#define FF_ADAPT_EMITTING_DESCRIPTIONS_H

#include "adapt/adapter.h"

/* Ends what `out` holds as a sentence, so that another can follow. */
FF_INLINE void ff_start_sentence(ff_buffer *out) {
    char last = (char)(out->length > 0 ? out->data[out->length - 1] : ' ');
    if (!ff_is_space(last)) {
        ff_put(out, last == '.' || last == '!' || last == '?' || last == ':' ? " " : ". ");
    }
}

/* Start one with its maps as `{.arena = ...}`. */
typedef struct ff_describer {
    formfit_context *context;
    const formfit_adapter *adapter;
    ff_buffer *words;
    size_t most;            /* Bytes of the whole schema */
    int64_t *work;          /* The steps that are left */
    bool is_brief;          /* What has been said once is not said again. */
    bool has_folded_copies; /* The branches of such a union have their properties in the shapes. */
    ff_map said;            /* By address */
    /* The names given to parts of the original that are carried as JSON text */
    ff_map named; /* By node */
    ff_map names;
    struct ff_named_part *unexplained;
    const ff_node *explaining;
    size_t room_to_explain; /* In bytes */
} ff_describer;

/* True the first time that it is asked about `source`. */
bool ff_is_unsaid(ff_describer *d, const void *source);

/* Whether to put `source`, a part of the original, in words here. Ask only in order to say it. */
FF_INLINE bool ff_may_say(ff_describer *d, const void *source) {
    return !d->is_brief || ff_is_unsaid(d, source);
}

/* A member of the enum `shape`, as a reply gives it. */
void ff_write_constant(ff_buffer *out, const ff_shape *shape, const ff_constant *constant);

/* Each appends whole sentences to the words, or nothing. */
void ff_describe_shape(ff_describer *d, const ff_shape *shape);
void ff_describe_field(ff_describer *d, const ff_shape *owner, const ff_field *field);

/* What holds throughout the schema, and so is said once. */
void ff_describe_root(ff_describer *d);

#endif
