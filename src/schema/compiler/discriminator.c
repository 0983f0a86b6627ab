/* Finds the property that tells apart the branches of a union, or the conditions of an `allOf`. */
#include "schema/compiler/compiler.h"

enum {
    /* These keep the search from growing faster than the schema. */
    MIXIN_DEPTH = 2,
    MOST_MIXINS = 4,
    MOST_KEYS_TRIED = 4,
    MOST_NAMES_READ = 32,
    BRANCHES_READ = 4,
    MOST_TAGS = 256,
    MOST_UNTAGGED = 8
};

/* A property that may tell branches apart, by its strings or else by its literals. */
typedef struct property {
    const ff_value *key;
    ff_kinds kinds;
} property;

/* The values of those kinds that a property's schema allows, if it lists them. */
static const ff_names *listed(const ff_node *schema, ff_kinds kinds) {
    /* A property's own reference may not have been analysed yet. */
    for (int i = 0; schema && i <= MIXIN_DEPTH; i++) {
        if (schema->choices) {
            const ff_names *tags =
                kinds == FF_STRINGS ? &schema->choices->strings : schema->choices->literals;
            return tags && tags->count > 0 && tags->count <= MOST_TAGS ? tags : NULL;
        }
        const ff_step *step = schema->steps;
        schema = step && ff_demands_all(step) ? step->branches[0] : NULL;
    }
    return NULL;
}

/* What every object that passes a branch must meet. */
typedef struct demands {
    const ff_object_rules *rules[2 * MOST_MIXINS];
    size_t count;
    const ff_discriminator *inner; /* Of a union within */
} demands;

static void gather(demands *found, const ff_node *node, int depth) {
    node = node->shortcut;
    if (node->object && found->count < FF_COUNT(found->rules)) {
        found->rules[found->count++] = node->object;
    }
    for (const ff_step *step = node->steps; step && depth > 0; step = step->next) {
        if (ff_is_union(step) && step->discriminator) {
            found->inner = step->discriminator;
        }
        for (uint32_t i = 0; ff_demands_all(step) && i < FF_MIN(step->count, MOST_MIXINS); i++) {
            gather(found, step->branches[i], depth - 1);
        }
    }
}

static demands demands_of(const ff_node *branch) {
    demands found;
    found.count = 0;
    found.inner = NULL;
    if (branch->accepts & FF_OBJECTS) {
        gather(&found, branch, MIXIN_DEPTH);
    }
    return found;
}

static const ff_discriminator *inner_by(const demands *found, const ff_value *key) {
    const ff_discriminator *by = found->inner;
    return by && by->key.tag == key->tag &&
                   ff_text_equal(ff_value_text(&by->key), ff_value_text(key))
               ? by
               : NULL;
}

static bool is_required(const ff_node *branch, const ff_value *key) {
    demands found = demands_of(branch);
    for (size_t i = 0; i < found.count; i++) {
        const ff_name *name = ff_names_find_key(&found.rules[i]->names, key);
        if (name && name->required) {
            return true;
        }
    }
    const ff_discriminator *by = inner_by(&found, key);
    return by && by->left[by->values.count + 1].count == 0;
}

/* The fewest values that the branch allows there, or NULL. */
static const ff_names *tags_of(const ff_node *branch, property tag) {
    demands found = demands_of(branch);
    const ff_discriminator *by = inner_by(&found, tag.key);
    bool lists_all = by && by->kinds == tag.kinds && by->left[by->values.count].count == 0 &&
                     by->values.count <= MOST_TAGS;
    const ff_names *fewest = lists_all ? &by->values : NULL;
    for (size_t i = 0; i < found.count; i++) {
        const ff_name *name = ff_names_find_key(&found.rules[i]->names, tag.key);
        const ff_names *tags = name ? listed(name->schema, tag.kinds) : NULL;
        fewest = tags && (!fewest || tags->count < fewest->count) ? tags : fewest;
    }
    return fewest;
}

/* The strings that the branch rules out under `key` with `not` and `enum`, as a branch for "any
 * other tag" does; or NULL. */
static const ff_names *refused_tags_of(const ff_node *branch, const ff_value *key) {
    demands found = demands_of(branch);
    for (size_t i = 0; i < found.count; i++) {
        const ff_name *name = ff_names_find_key(&found.rules[i]->names, key);
        const ff_step *step = name && name->schema ? name->schema->steps : NULL;
        const ff_node *negated = step && step->operation == FF_NOT ? step->branches[0] : NULL;
        if (negated && negated->choices && !negated->choices->next && !negated->string &&
            !negated->steps && negated->types & FF_STRINGS) {
            return &negated->choices->strings;
        }
    }
    return NULL;
}

/* What an object must pass for a branch to matter to it. In a union that is the branch itself. In
 * an `allOf` it is the `if` of a branch that has only that and a `then`. */
static const ff_node *gate_of(const ff_step *step, uint32_t i) {
    const ff_node *branch = step->branches[i];
    if (ff_is_union(step)) {
        return branch;
    }
    const ff_step *only =
        branch->methods[FF_OBJECT] == FF_BY_STEP ? branch->operands[ff_family_of(FF_OBJECT)] : NULL;
    bool is_condition = only && only->operation == FF_IF && !only->branches[2];
    return is_condition ? only->branches[0] : &ff_anything;
}

typedef struct candidate {
    property by;
    size_t tags;     /* Summed over the branches */
    size_t untagged; /* Branches that take objects and list no tags */
    size_t distinct; /* Tagged branches that do not allow the first tag of the one before */
} candidate;

static candidate weigh(const ff_step *step, property by) {
    candidate weighed = {.by = by};
    const ff_names *previous = NULL;
    for (uint32_t i = 0; i < step->count && weighed.untagged <= MOST_UNTAGGED; i++) {
        const ff_names *tags = tags_of(gate_of(step, i), by);
        if (tags) {
            weighed.tags += tags->count;
            weighed.distinct += !previous || !ff_names_find_key(tags, &previous->entries[0].key);
            previous = tags;
        } else {
            weighed.untagged += (gate_of(step, i)->accepts & FF_OBJECTS) != 0;
        }
    }
    return weighed.untagged <= MOST_UNTAGGED ? weighed : (candidate){0};
}

static candidate better(candidate a, candidate b) {
    return b.distinct > a.distinct ? b : a;
}

static candidate best_candidate(const ff_step *step, size_t object_branches, ff_kinds kinds) {
    candidate best = {0};
    size_t tried = 0;
    size_t read = 0;
    for (uint32_t i = 0; i < step->count && read < BRANCHES_READ && best.distinct < 2; i++) {
        demands found = demands_of(gate_of(step, i));
        read += found.count > 0 || found.inner;
        if (found.inner && tried++ < MOST_KEYS_TRIED) {
            best = better(best, weigh(step, (property){&found.inner->key, kinds}));
        }
        for (size_t j = 0; j < found.count; j++) {
            const ff_names *names = &found.rules[j]->names;
            for (uint32_t k = 0; k < FF_MIN(names->count, MOST_NAMES_READ) &&
                                 tried < MOST_KEYS_TRIED && best.distinct < object_branches;
                 k++) {
                if (listed(names->entries[k].schema, kinds)) {
                    best = better(best, weigh(step, (property){&names->entries[k].key, kinds}));
                    tried++;
                }
            }
        }
    }
    return best;
}

/* Until the list has its room, this only counts. */
static void append(ff_branches *list, const ff_node *branch) {
    if (list->first) {
        list->first[list->count] = branch;
    }
    list->count++;
}

static void distribute(const ff_step *step, const ff_discriminator *by, ff_branches *left) {
    for (uint32_t i = 0; i < step->count; i++) {
        const ff_node *branch = step->branches[i];
        const ff_node *gate = gate_of(step, i);
        if (!(gate->accepts & FF_OBJECTS)) {
            continue;
        }
        const ff_names *tags = tags_of(gate, (property){&by->key, by->kinds});
        for (uint32_t j = 0; tags && j < tags->count; j++) {
            const ff_name *tag = ff_names_find_key(&by->values, &tags->entries[j].key);
            append(&left[tag - by->values.entries], branch);
        }
        const ff_names *refused =
            tags || by->kinds != FF_STRINGS ? NULL : refused_tags_of(gate, &by->key);
        for (uint32_t j = 0; !tags && j <= by->values.count; j++) {
            if (!refused || j == by->values.count ||
                !ff_names_find_key(refused, &by->values.entries[j].key)) {
                append(&left[j], branch);
            }
        }
        if (!is_required(gate, &by->key)) {
            append(&left[by->values.count + 1], branch);
        }
    }
}

static bool list_tags(ff_compiler *c, const ff_step *step, ff_discriminator *by, size_t most) {
    if (!ff_names_start(c, &by->values, most)) {
        return false;
    }
    for (uint32_t i = 0; i < step->count; i++) {
        const ff_names *tags = tags_of(gate_of(step, i), (property){&by->key, by->kinds});
        for (uint32_t j = 0; tags && j < tags->count; j++) {
            ff_names_add(c, &by->values, &tags->entries[j].key);
        }
    }
    ff_names_finish(c, &by->values);
    return !c->halted;
}

const ff_discriminator *ff_find_discriminator(ff_compiler *c, const ff_step *step) {
    size_t object_branches = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        object_branches += (gate_of(step, i)->accepts & FF_OBJECTS) != 0;
    }
    if (object_branches < 2) {
        return NULL;
    }
    candidate best = best_candidate(step, object_branches, FF_STRINGS);
    if (best.distinct < 2) {
        best = best_candidate(step, object_branches, FF_PLAIN_LITERALS);
    }
    size_t entries = (best.tags + 1) * (best.untagged + 1) + step->count;
    if (best.distinct < 2 ||
        !ff_can_afford(c, entries * sizeof(ff_node *) + best.tags * 2 * sizeof(ff_name))) {
        return NULL;
    }
    ff_discriminator *by = ff_needed(c, FF_NEW(c->arena, ff_discriminator));
    if (!by) {
        return NULL;
    }
    by->key = *best.by.key;
    by->kinds = best.by.kinds;
    if (!list_tags(c, step, by, best.tags)) {
        return NULL;
    }
    ff_branches *left = ff_needed(c, FF_NEW_ARRAY(c->arena, ff_branches, by->values.count + 2));
    const ff_node **room = ff_needed(c, FF_NEW_ARRAY(c->arena, const ff_node *, entries));
    if (!left || !room) {
        return NULL;
    }
    distribute(step, by, left);
    for (uint32_t i = 0; i < by->values.count + 2; i++) {
        left[i].first = room;
        room += left[i].count;
        left[i].count = 0;
    }
    distribute(step, by, left);
    by->left = left;
    return by;
}
