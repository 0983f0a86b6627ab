/* Merges the object rules of a node and of its mixins, so that one pass over the members does. */
#include "schema/compiler/compiler.h"

enum {
    MOST_PARTS = 16,
    MOST_NAMES = 512
};

typedef struct parts {
    const ff_object_rules *rules[MOST_PARTS];
    size_t count;
    size_t names;
} parts;

static bool add_part(parts *found, const ff_object_rules *rules) {
    if (found->count == MOST_PARTS || rules->has_rare_rules || rules->pattern_count) {
        return false;
    }
    found->rules[found->count++] = rules;
    found->names += rules->names.count;
    return found->names <= MOST_NAMES;
}

static bool gather(parts *found, const ff_node *node) {
    if (node->choices || (node->object && !add_part(found, node->object))) {
        return false;
    }
    for (const ff_step *step = node->steps; step; step = step->next) {
        if (step->passes & FF_OBJECTS) {
            continue;
        }
        if (!ff_demands_all(step)) {
            return false;
        }
        for (uint32_t i = 0; i < step->count; i++) {
            const ff_node *branch = step->branches[i];
            ff_method method = branch->methods[FF_OBJECT];
            bool has_rules = method == FF_BY_MEMBERS || method == FF_BY_VALUES;
            if (method != FF_ACCEPT &&
                !(has_rules && add_part(found, branch->operands[ff_family_of(FF_OBJECT)]))) {
                return false;
            }
        }
    }
    return true;
}

/* Whether `schema` can reject nothing that `other` passes. Either may still await its analysis. */
static bool adds_nothing(const ff_node *schema, const ff_node *other) {
    if (!schema || schema == other) {
        return true;
    }
    ff_kinds possible = other ? other->types : FF_ALL_KINDS;
    return schema->shortcut && !(possible & ~schema->passes);
}

/* Keeps in `*kept` the one of two schemas that implies the other. False if neither does. */
static bool keep_stricter(const ff_node **kept, const ff_node *offered) {
    if (adds_nothing(offered, *kept)) {
        return true;
    }
    bool is_stricter = adds_nothing(*kept, offered);
    *kept = offered;
    return is_stricter;
}

/* The one schema that stands for what all the parts apply under `key`, or under any other key. */
static bool find_schema(const parts *found, const ff_value *key, const ff_node **schema) {
    *schema = NULL;
    for (size_t i = 0; i < found->count; i++) {
        const ff_object_rules *rules = found->rules[i];
        const ff_name *name = key ? ff_names_find_key(&rules->names, key) : NULL;
        if (!keep_stricter(schema, ff_schema_by_name(rules, name))) {
            return false;
        }
    }
    return true;
}

static bool merge_names(ff_compiler *c, const parts *found, ff_object_rules *merged) {
    for (size_t i = 0; i < found->count; i++) {
        const ff_names *names = &found->rules[i]->names;
        for (const ff_name *from = names->entries; from && from < names->entries + names->count;
             from++) {
            ff_name *name = ff_names_add(c, &merged->names, &from->key);
            if (!name->schema && !find_schema(found, &from->key, &name->schema)) {
                return false;
            }
            /* A name that is left without a schema would be judged by `additional`. */
            name->schema = name->schema ? name->schema : &ff_anything;
            merged->required_count += from->required && !name->required;
            name->required |= from->required;
        }
    }
    ff_names_finish(c, &merged->names);
    return true;
}

const ff_object_rules *ff_merge_object_rules(ff_compiler *c, const ff_node *node) {
    parts found;
    found.count = found.names = 0;
    const ff_node *additional;
    if (c->has_long_names || !gather(&found, node) || !find_schema(&found, NULL, &additional) ||
        !ff_can_afford(c, sizeof(ff_merged_rules) + found.names * 2 * sizeof(ff_name))) {
        return NULL;
    }
    ff_merged_rules *merged = ff_needed(c, FF_NEW(c->arena, ff_merged_rules));
    if (!merged || !ff_names_start(c, &merged->rules.names, found.names) ||
        !merge_names(c, &found, &merged->rules)) {
        return NULL;
    }
    merged->rules.additional = additional;
    merged->rules.max_properties = FF_UNBOUNDED;
    merged->next = c->merged;
    c->merged = merged;
    return &merged->rules;
}
