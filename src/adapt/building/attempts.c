#include "adapt/building/attempts.h"

#include "adapt/building/defaults.h"
#include "adapt/building/measure.h"
#include "adapt/building/slots.h"
#include "adapt/emitting/emit.h"

/* Where a provider publishes no limit, these keep the result small enough to send. */
enum {
    MOST_DEPTH = 32,
    MOST_TURNS = 3,
    /* Each subschema of the original allows two shapes beyond these limits. */
    MOST_UNROLLED_SHAPES = 400,
    MOST_SHAPES = 5000,
    SMALL_SCHEMA = 1000, /* Bytes. A smaller original may grow as much as one of this size. */
    LEAN_GROWTH = 3,     /* Times the original. Past it, forms that are nearly as good are tried. */
    MOST_GROWTH = 5,     /* Past it, levels are given up. */
    MOST_BYTES = 1 << 20, /* Beyond eight times the original, when all is to be spelt out */
    WORK = 2000000,       /* For one attempt, beyond the share that grows with the original */
    MEMORY = 32 << 20,    /* For the shapes of one attempt, beyond the share that grows */
    NARROWEST_SPILL = 64  /* An object with no more properties is never made narrower. */
};

#define PLENTY ((int64_t)1 << 40)

static ff_allowance first_allowance(const ff_target *target) {
    int64_t unions = target->unions ? PLENTY : FF_NO_BUDGET;
    return (ff_allowance){
        .depth = target->depth ? target->depth : MOST_DEPTH,
        .unrolling = MOST_TURNS,
        .width = target->properties ? target->properties - 3 : SIZE_MAX, /* A pair list takes 3. */
        .enum_members = target->enum_members ? target->enum_members : SIZE_MAX,
        .budgets =
            {
                [FF_OPTIONALS] = target->all_required ? 0
                                 : target->optionals  ? PLENTY
                                                      : FF_NO_BUDGET,
                [FF_UNIONS] = unions,
                [FF_NULLABLES] = unions,
                [FF_ABSENT_NULLS] = unions,
                [FF_MAX_ITEMS_SUM] =
                    target->max_items_sum ? (int64_t)target->max_items_sum : FF_NO_BUDGET,
            },
    };
}

static int64_t spent(const ff_builder *b, ff_budget budget) {
    return b->allowance->budgets[budget] - b->left[budget];
}

static int64_t spent_on_unions(const ff_builder *b) {
    return spent(b, FF_UNIONS) + spent(b, FF_NULLABLES) + spent(b, FF_ABSENT_NULLS);
}

/* The first attempt only counts what the schema would use. If that exceeds the budgets, the unions
 * that are hardest to do without are served first. Returns whether it changed the budgets. */
static bool share_budgets(const ff_builder *b, ff_allowance *next) {
    const ff_target *target = b->target;
    if (spent(b, FF_OPTIONALS) <= target->optionals && spent_on_unions(b) <= target->unions) {
        return false;
    }
    int64_t *budgets = next->budgets;
    budgets[FF_OPTIONALS] = target->optionals;
    budgets[FF_UNIONS] = FF_MIN(spent(b, FF_UNIONS), target->unions);
    budgets[FF_NULLABLES] = FF_MIN(spent(b, FF_NULLABLES), target->unions - budgets[FF_UNIONS]);
    budgets[FF_ABSENT_NULLS] = target->unions - budgets[FF_UNIONS] - budgets[FF_NULLABLES];
    return true;
}

static bool exceeds(uint64_t count, uint32_t limit) {
    return limit > 0 && count > limit;
}

/* False when there is nothing left to give up. */
static bool shrink(const ff_builder *b, ff_allowance *next) {
    bool is_wide = b->widest > NARROWEST_SPILL && b->widest * 4 > b->target->properties &&
                   b->target->properties > 0;
    uint32_t depth = FF_MIN(b->deepest, next->depth);
    if (b->work < 0 && depth > MOST_DEPTH / 2) {
        /* The work ran out. One level less would take as long and fail again, so cut much
         * deeper. */
        next->unrolling = 0;
        next->depth = MOST_DEPTH / 2;
    } else if (b->unrolled && next->unrolling > 0) {
        next->unrolling = b->hurried ? 0 : next->unrolling - 1;
    } else if (is_wide || (depth <= 3 && b->widest > NARROWEST_SPILL)) {
        next->width = b->hurried ? b->widest / 4 : b->widest * 3 / 4;
    } else if (depth > 0) {
        next->depth = b->hurried ? depth / 2 : depth - 1 - depth / 6;
    } else {
        return false;
    }
    return true;
}

typedef enum outcome {
    FITS,
    TRY_AGAIN,
    CANNOT_FIT
} outcome;

static outcome try_smaller(const ff_builder *b, ff_allowance *next) {
    return shrink(b, next) ? TRY_AGAIN : CANNOT_FIT;
}

/* A schema that is too deep gets one attempt in which each definition counts its levels from 1.
 * That holds only for a recursive schema, so it is taken back if the attempt finds no cycle. */
static bool change_counting(const ff_builder *b, ff_allowance *next) {
    bool is_too_deep = b->cuts > 0 || b->work < 0 || exceeds(b->tallest, b->target->depth);
    if (!next->tried_restarting && is_too_deep && b->target->recursion != FF_NO_RECURSION) {
        next->tried_restarting = next->restarts_depth = true;
        return true;
    }
    bool is_unfounded = next->restarts_depth && !b->cyclic;
    next->restarts_depth &= !is_unfounded;
    return is_unfounded;
}

/* A caller who will not restore relies on the provider to enforce all that it can. */
static bool may_be_lean(const ff_builder *b) {
    return !b->options->spell_out && !b->options->same_shape;
}

/* Folds the unions beside listed properties, if their copies are much of the schema. */
static bool fold_copies(const ff_builder *b, ff_allowance *next) {
    bool folds = may_be_lean(b) && !next->folds_beside_properties &&
                 b->copied_properties > b->properties / 8;
    next->folds_beside_properties |= folds;
    next->is_reduced |= folds;
    return folds;
}

/* The ways to a smaller schema that cost the least, in turn. False when none is left. */
static bool make_leaner(const ff_builder *b, ff_allowance *next) {
    if (!may_be_lean(b)) {
        return false;
    }
    if (fold_copies(b, next)) {
        return true;
    }
    if (!next->is_brief) {
        next->is_brief = true;
    } else if (b->unrolled && next->unrolling > 0) {
        next->unrolling--;
    } else {
        return false;
    }
    return true;
}

/* Without white space, so that a schema has one shape however its file is laid out. */
static size_t original_size(const ff_builder *b) {
    if (b->schema->source_bytes <= SMALL_SCHEMA * 3 / 4) {
        return SMALL_SCHEMA;
    }
    size_t size = ff_compact_size(b->schema->root->resource->document) + b->document_bytes;
    return FF_MAX(size, SMALL_SCHEMA);
}

static outcome write_within_size(ff_builder *b, formfit_adapter *adapter, ff_allowance *next) {
    ff_buffer *text = &b->scratch->text;
    size_t size = original_size(b);
    ff_describer describer = {.context = b->context,
                              .adapter = adapter,
                              .words = &b->scratch->words,
                              .most = may_be_lean(b) ? MOST_GROWTH * size : MOST_BYTES + 8 * size,
                              .work = &b->work,
                              .is_brief = b->allowance->is_brief,
                              .has_folded_copies = b->allowance->folds_beside_properties,
                              .said = {.arena = b->arena},
                              .named = {.arena = b->arena},
                              .names = {.arena = b->arena},
                              .room_to_explain = 2 * size};

    ff_settle_defaults(adapter);
    ff_buffer_clear(text);
    bool fits = ff_write_adapted_schema(text, &describer);
    b->work -= (int64_t)(text->length / 16);
    if (text->length > LEAN_GROWTH * size && make_leaner(b, next)) {
        next->is_reduced |= next->unrolling < b->allowance->unrolling;
        return TRY_AGAIN;
    }
    if (!fits) {
        next->is_reduced |= may_be_lean(b);
        return try_smaller(b, next);
    }
    adapter->is_reduced = next->is_reduced;
    adapter->text = ff_arena_copy(&adapter->arena, ff_buffer_text(text));
    adapter->dropped_branches = ff_dropped_branches(b);
    adapter->optionals = (uint32_t)spent(b, FF_OPTIONALS);
    adapter->unions = (uint32_t)spent_on_unions(b);
    ff_builder_check(b, adapter->text.data != NULL);
    return FITS;
}

static outcome judge_attempt(ff_builder *b, formfit_adapter *adapter, ff_allowance *next) {
    const ff_target *target = b->target;
    ff_size size = b->work >= 0 ? ff_measure(b, adapter) : (ff_size){0};
    uint64_t shapes = size.shapes - FF_MIN(size.shapes, 2 * (uint64_t)b->schema->node_count);
    if (change_counting(b, next)) {
        return TRY_AGAIN;
    }
    bool is_wordy = exceeds(size.characters, target->characters);
    /* The turns of a cycle must not use up the unions that the rest of the schema needs. */
    bool turns_cost_too_much =
        shapes > MOST_UNROLLED_SHAPES ||
        (b->unrolled_union &&
         exceeds((uint64_t)(spent(b, FF_UNIONS) + spent(b, FF_NULLABLES)), target->unions));
    bool is_huge = b->work < 0 || shapes > MOST_SHAPES;
    if (is_huge && fold_copies(b, next)) {
        return TRY_AGAIN;
    }
    if (is_huge || exceeds(size.properties, target->properties) ||
        (b->unrolled && next->unrolling > 0 && turns_cost_too_much)) {
        return try_smaller(b, next);
    }
    if (exceeds(size.enum_members, target->enum_members) || (is_wordy && b->longest_enum > 1)) {
        next->enum_members =
            b->hurried ? b->longest_enum / 2 : b->longest_enum - 1 - b->longest_enum / 8;
        return TRY_AGAIN;
    }
    if (is_wordy) {
        return try_smaller(b, next);
    }
    if (share_budgets(b, next)) {
        adapter->is_over_budget = true;
        return TRY_AGAIN;
    }
    /* Boxes and lists of one add levels after the builder has chosen where to stop. */
    if (exceeds(b->tallest, target->depth)) {
        next->depth--;
        return TRY_AGAIN;
    }
    return write_within_size(b, adapter, next);
}

static formfit_status refuse_impossible(const ff_builder *b) {
    ff_buffer *location = &b->context->buffer;
    const ff_node *node = b->contradiction ? b->contradiction : b->schema->root;
    bool merges = ff_keyword_source(node, FF_KEYWORD_ALL_OF) != NULL;
    ff_buffer_clear(location);
    ff_put_node_location(location, &(ff_bookmarks){0}, b->schema, node);
    ff_put(location, merges ? "/allOf" : "");
    ff_add_error(b->context,
                 (formfit_error){
                     .keyword_location = ff_buffer_text(location),
                     .keyword = merges ? "allOf" : NULL,
                     .message = ff_text_of(
                         merges ? "these schemas cannot be merged, since no value satisfies them "
                                  "all; write them as one schema, without the contradiction"
                                : "no value satisfies this schema, so a model could never answer; "
                                  "remove the contradiction"),
                     .offset = FORMFIT_NO_OFFSET,
                 });
    return location->failed ? ff_no_memory(b->context) : FORMFIT_BAD_SCHEMA;
}

static bool reserve_marks(formfit_context *context, ff_adapt_scratch *scratch, size_t count) {
    size_t before = scratch->mark_capacity;
    if (!FF_RESERVE(&context->allocator, scratch->marks, scratch->mark_capacity, count)) {
        return false;
    }
    memset(scratch->marks + before, 0, (scratch->mark_capacity - before) * sizeof *scratch->marks);
    return true;
}

formfit_status ff_fit_to_limits(formfit_context *context, formfit_adapter *adapter,
                                const formfit_adapt_options *options, int64_t *spare_work) {
    const formfit_schema *schema = adapter->shown;
    ff_adapt_scratch *scratch = ff_adapt_scratch_of(context);
    if (!scratch || !reserve_marks(context, scratch, schema->node_count)) {
        return ff_no_memory(context);
    }
    ff_allowance next = first_allowance(adapter->target);
    const ff_value *document = schema->root->resource->document;
    const int64_t own_work = ff_work_for(document);
    int64_t done = 0;
    bool hurried = false;
    ff_evaluator *evaluator = NULL;
    for (;;) {
        const int64_t work = own_work + FF_MIN(WORK, *spare_work);
        ff_allowance allowance = next;
        ff_builder b = {
            .context = context,
            .scratch = scratch,
            .schema = schema,
            .target = adapter->target,
            .options = options,
            .allowance = &allowance,
            .arena = &adapter->arena,
            .containers = {.arena = &adapter->arena},
            .enums = {.arena = &adapter->arena},
            .documents = {.arena = &adapter->arena},
            .has_raw_slots = schema != adapter->schema,
            .most_memory = MEMORY + ff_memory_for(document),
            .evaluator = evaluator,
            .work = work,
            .hurried = hurried,
        };
        memcpy(b.left, allowance.budgets, sizeof b.left);
        scratch->demanded.count = 0;
        scratch->hinted.count = 0;
        scratch->branches.count = 0;
        scratch->attempts++;
        adapter->root = ff_build_root(&b);
        if (b.work >= 0 && !adapter->root.variants) {
            return refuse_impossible(&b);
        }
        outcome result = judge_attempt(&b, adapter, &next);
        const int64_t used = work + b.document_work - b.work;
        *spare_work -= FF_MIN(FF_MAX(used - own_work - b.document_work, 0), *spare_work);
        if (context->out_of_memory) {
            return FORMFIT_NO_MEMORY;
        }
        if (result == FITS) {
            return FORMFIT_VALID;
        }
        if (result == CANNOT_FIT) {
            return ff_fail(context, FORMFIT_BAD_SCHEMA,
                           "the schema's root has too many alternatives to adapt for %s; split it "
                           "into smaller schemas",
                           adapter->target->name);
        }
        if (context->deadline > 0 && ff_now() > context->deadline) {
            return ff_fail_for(
                context, FORMFIT_UNDECIDED, FF_CAUSE("deadline", "limits.seconds"),
                "the deadline passed while the schema was being adapted; raise the limit");
        }
        done += used;
        hurried = done > 3 * (work + b.document_work) && used > work / 8;
        evaluator = b.evaluator;
        ff_arena_reset(&adapter->arena);
    }
}
