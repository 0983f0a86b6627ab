#include "adapt/building/containers.h"

#include "adapt/building/arrays.h"
#include "adapt/building/new_shapes.h"
#include "adapt/building/objects.h"
#include "adapt/building/rules.h"

enum {
    CONTAINER_WORK = 16,
    MOST_LEVELS_OUTSIDE = 128 /* Above a definition that starts anew, since each takes C stack */
};

struct ff_container_cache {
    ff_terms terms;
    ff_kinds kind;
    bool is_impossible;
    ff_shape *latest;     /* Of those that are finished */
    ff_shape *unfinished; /* The innermost */
};

bool ff_constrains_containers(const ff_term *term) {
    const ff_node *node = term->node;
    bool has_logic = false;
    for (const ff_step *step = node->steps; step; step = step->next) {
        has_logic |= step->operation == FF_NOT || step->operation == FF_IF ||
                     step->operation == FF_DEPENDENT;
    }
    return has_logic || term->folded || node->object || node->array ||
           node->unevaluated_properties || node->unevaluated_items;
}

static uintptr_t *put_key(uintptr_t *key, const ff_term *term, unsigned tag) {
    *key++ = (uintptr_t)term->node->index << 8 | tag;
    *key++ = (uintptr_t)term->scope;
    return key;
}

ff_container_cache *ff_cache_for(ff_builder *b, const ff_case *c, ff_kinds kind) {
    /* Tags that `folded` never holds, so that they can share its place in the key. */
    enum {
        HINT = 1 << FF_REF,
        CONDITION = 1 << FF_IF
    };
    size_t most = c->terms.count + c->hints.count;
    uintptr_t *key = ff_builder_allocate(b, (2 * most + 1) * sizeof *key);
    ff_term *terms = ff_builder_allocate(b, c->terms.count * sizeof *terms);
    if (!key || !terms) {
        return NULL;
    }
    uintptr_t *end = key;
    size_t count = 0;
    FF_EACH_TERM(term, c->terms) {
        if (ff_constrains_containers(term)) {
            end = put_key(end, term, term->folded);
            terms[count++] = *term;
        }
    }
    FF_EACH_TERM(hint, c->hints) {
        end = ff_constrains_containers(hint)
                  ? put_key(end, hint, hint->is_condition ? CONDITION : HINT)
                  : end;
    }
    *end++ = kind;
    void **place =
        ff_map_slot(&b->containers, (ff_text){(char *)key, (size_t)(end - key) * sizeof *key});
    if (!ff_builder_check(b, place != NULL)) {
        return NULL;
    }
    if (!*place) {
        ff_container_cache *cache = ff_builder_allocate(b, sizeof *cache);
        if (cache) {
            *cache = (ff_container_cache){.terms = {terms, count}, .kind = kind};
        }
        *place = cache;
    }
    return *place;
}

static bool may_refer_to(const ff_builder *b, const ff_shape *unfinished) {
    return b->target->recursion == FF_ANY_RECURSION ||
           (b->target->recursion == FF_OPTIONAL_RECURSION &&
            b->properties_above > unfinished->parts->properties_above);
}

bool ff_would_unroll(const ff_builder *b, const ff_container_cache *cache) {
    const ff_shape *unfinished = cache->unfinished;
    /* Cut a cycle at its object, not its list, so that a leaf can still write `"kids": []`. */
    return unfinished && !may_refer_to(b, unfinished) &&
           (cache->kind == FF_OBJECTS ||
            b->properties_above == unfinished->parts->properties_above);
}

bool ff_has_room(const ff_builder *b, uint32_t levels) {
    return b->depth + levels <= b->allowance->depth;
}

bool ff_slot_loops(const ff_slot *slot) {
    FF_EACH_VARIANT(variant, slot) {
        const ff_parts *parts = variant->shape->parts;
        if (parts && (parts->unfinished || parts->loops)) {
            return true;
        }
    }
    return false;
}

/* Any shape for the same terms is right. This asks whether it keeps the limits here, and says as
 * much as a new one would. */
static bool suits(const ff_builder *b, const ff_shape *shape) {
    const ff_parts *parts = shape->parts;
    for (size_t i = 0; i < FF_BUDGET_COUNT; i++) {
        if (parts->spent[i] > 0 && parts->spent[i] > b->left[i]) {
            return false;
        }
    }
    /* This target allows a cycle only below an optional property, and here there may be none. */
    if (parts->loops && b->target->recursion == FF_OPTIONAL_RECURSION) {
        return false;
    }
    return ff_has_room(b, shape->height) && (!parts->is_cut || b->depth >= parts->depth);
}

static ff_shape *reuse(ff_builder *b, const ff_container_cache *cache) {
    ff_shape *shape = cache->latest;
    for (; shape && !suits(b, shape); shape = shape->parts->earlier) {
        b->work--;
    }
    if (shape) {
        for (size_t i = 0; i < FF_BUDGET_COUNT; i++) {
            b->left[i] -= shape->parts->spent[i];
        }
        b->cuts += shape->parts->is_cut;
        b->deepest = FF_MAX(b->deepest, b->depth + shape->height);
    }
    return shape;
}

static ff_shape *build_anew(ff_builder *b, const ff_case *c, ff_container_cache *cache,
                            bool stands_alone) {
    ff_shape *shape = ff_new_container(b, FF_PLAIN, cache->kind, cache->kind);
    if (!shape) {
        return NULL;
    }
    ff_parts *parts = shape->parts;
    ff_shape *outer = cache->unfinished;
    size_t cuts = b->cuts;
    shape->history = c->typed ? 0 : FF_WAS_TYPED;
    parts->terms = cache->terms;
    parts->depth = b->depth;
    parts->properties_above = b->properties_above;
    parts->unfinished = true;
    parts->stands_alone = stands_alone;
    memcpy(parts->spent, b->left, sizeof b->left);
    cache->unfinished = shape;
    b->work -= CONTAINER_WORK;
    b->depth++;
    b->deepest = FF_MAX(b->deepest, b->depth);
    ff_shape *built =
        cache->kind == FF_OBJECTS ? ff_build_object(b, c, shape) : ff_build_array(b, c, shape);
    b->depth--;
    cache->unfinished = outer;
    parts->unfinished = false;
    cache->is_impossible = !built;
    if (built == shape) {
        ff_add_logic_rules(b, shape, cache->terms);
        for (size_t i = 0; i < FF_BUDGET_COUNT; i++) {
            parts->spent[i] -= b->left[i];
        }
        shape->height = stands_alone ? 0 : ff_shape_height(shape);
        parts->is_cut = b->cuts > cuts;
        parts->earlier = cache->latest;
        cache->latest = shape;
    }
    return built;
}

static bool is_referred_to(const ff_case *c) {
    FF_EACH_TERM(term, c->terms) {
        for (const ff_step *step = term->node->steps; step; step = step->next) {
            if (step->operation == FF_REF || step->operation == FF_DYNAMIC_REF) {
                return true;
            }
        }
    }
    return false;
}

ff_shape *ff_build_container(ff_builder *b, const ff_case *c, ff_container_cache *cache) {
    if (cache->is_impossible || b->work < 0) {
        return NULL;
    }
    if (cache->unfinished && may_refer_to(b, cache->unfinished)) {
        cache->unfinished->parts->recurs = true;
        return cache->unfinished;
    }
    uint32_t depth = b->depth;
    uint32_t outside = b->levels_outside;
    bool restarts = b->allowance->restarts_depth && depth > 0 &&
                    outside + depth <= MOST_LEVELS_OUTSIDE && is_referred_to(c);
    b->depth = restarts ? 1 : depth;
    b->levels_outside += depth - b->depth;
    ff_shape *shape =
        ff_has_room(b, 1) ? reuse(b, cache) : ff_new_opaque(b, cache->kind, FF_WAS_TOO_LARGE);
    shape = shape || b->work < 0 ? shape : build_anew(b, c, cache, restarts);
    b->levels_outside = outside;
    b->depth = depth;
    return shape;
}

void ff_budget_optionals(ff_builder *b, ff_parts *parts) {
    for (size_t i = 0; i < parts->field_count; i++) {
        ff_field *field = &parts->fields[i];
        field->required_on_wire = field->required || !ff_spend(b, FF_OPTIONALS, 1);
    }
}

void ff_add_own_field(ff_builder *b, ff_parts *parts, ff_field_role role, ff_text key,
                      ff_slot slot) {
    if (slot.variants) {
        parts->fields[parts->field_count++] =
            (ff_field){.name = key,
                       .key = key,
                       .slot = slot,
                       .role = role,
                       .required_on_wire = b->left[FF_OPTIONALS] != FF_NO_BUDGET};
    }
}
