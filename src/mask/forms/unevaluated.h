/* The nodes whose keywords may spare a member or an item from one part's `unevaluated*`. */
#ifndef FF_MASK_FORMS_UNEVALUATED_H
#define FF_MASK_FORMS_UNEVALUATED_H

#include "mask/forms/formula.h"

typedef struct ff_evaluating_nodes {
    ff_guide *guide;
    const ff_variant *variant;
    const ff_view *below; /* The part's node, and all that it may apply */
    size_t next;
    bool is_partial; /* Once all have been given: some may be missing. */
} ff_evaluating_nodes;

ff_evaluating_nodes ff_list_evaluating_nodes(ff_guide *guide, const ff_variant *variant,
                                             const ff_part *part);

/* NULL at the end. */
const ff_node *ff_next_evaluating_node(ff_evaluating_nodes *list);

#endif
