/* Makes nodes and steps. A subschema has one node, however many ways lead to it. */
#include "schema/compiler/compiler.h"

const ff_node ff_anything = {.accepts = FF_ALL_KINDS,
                             .passes = FF_ALL_KINDS,
                             .types = FF_ALL_KINDS,
                             .shortcut = &ff_anything};

FF_INLINE ff_node *new_node(ff_compiler *c, ff_site *site, const ff_value *source) {
    if (FF_UNLIKELY(c->node_count >= c->context->limits.subschemas)) {
        if (!c->halted) {
            ff_halt(c, ff_fail_for(c->context, FORMFIT_UNDECIDED,
                                   FF_CAUSE("too_many_subschemas", "limits.subschemas"),
                                   "the schema has more than %zu subschemas; raise the limit",
                                   c->context->limits.subschemas));
        }
        return NULL;
    }
    ff_arena *arena = c->node_count == 0 ? c->arena : &c->schema->cold_arena;
    ff_node *node = ff_arena_allocate(arena, sizeof *node);
    if (FF_UNLIKELY(!node || !FF_RESERVE(&c->context->allocator, c->nodes, c->node_capacity,
                                         (size_t)c->node_count + 1))) {
        return ff_needed(c, NULL);
    }
    static const ff_node blank = {.types = FF_ALL_KINDS};
    *node = blank;
    node->source = source;
    node->resource = &site->resource;
    node->index = c->node_count;
    return c->nodes[c->node_count++] = node;
}

ff_node *ff_plain_node(ff_compiler *c, ff_site *site, const ff_value *source, ff_kinds types) {
    ff_node *node = new_node(c, site, source);
    if (node) {
        node->types = node->accepts = node->passes = types;
        node->shortcut = node;
    }
    return node;
}

FF_COLD static void report_unknown_schema(ff_compiler *c, const ff_site *site) {
    ff_schema_fault_for(
        c, FF_CAUSE("unknown_dialect", "dialect"), site, site->unknown_schema,
        "%s %s; register that meta-schema, or choose 2020-12, 2019-09, draft7, draft6 or "
        "draft4 in its place",
        ff_quote(c, site->unknown_schema), site->why_unknown);
}

ff_node *ff_node_for(ff_compiler *c, ff_site *site, const ff_value *value) {
    uint32_t *place = &site->source->node_at[value - site->source->root];
    if (*place) {
        c->nodes[*place - 1]->is_shared = true;
        return c->nodes[*place - 1];
    }
    if (FF_UNLIKELY(!site->is_reached)) {
        site->is_reached = true;
        if (site->unknown_schema) {
            report_unknown_schema(c, site);
        }
    }
    ff_node *node = NULL;
    if (FF_LIKELY(ff_is(value, FF_OBJECTS))) {
        node = new_node(c, site, value);
    } else if (ff_is(value, FF_BOOLEANS) && site->resource.dialect != FORMFIT_DIALECT_GENAI) {
        node = ff_plain_node(c, site, value, ff_kind_of(value) == FF_TRUE ? FF_ALL_KINDS : 0);
    } else {
        ff_expected(c, site, value,
                    site->resource.dialect == FORMFIT_DIALECT_GENAI
                        ? "a schema (an object)"
                        : "a schema (an object, true or false)");
        node = ff_plain_node(c, site, value, FF_ALL_KINDS);
    }
    *place = node ? c->node_count : 0;
    return node;
}

ff_node *ff_child(ff_compiler *c, const ff_subschema *s, const ff_value *value) {
    ff_node *child = value ? ff_node_for(c, ff_site_at(c, s->site, value), value) : NULL;
    ff_note_way(c, s->site, child);
    return child;
}

ff_step *ff_add_step(ff_compiler *c, ff_subschema *s, ff_operation operation, const ff_value *value,
                     size_t count) {
    ff_step *step =
        ff_needed(c, ff_arena_allocate(c->arena, sizeof *step + count * sizeof(ff_node *)));
    if (step) {
        *step = (ff_step){.operation = operation,
                          .count = (uint32_t)count,
                          .branches = (const ff_node **)(step + 1),
                          .node = s->node,
                          .keyword_id = (uint8_t)ff_keyword_of(value - 1),
                          .keyword = value - 1};
        *s->next_step = step;
        s->next_step = &step->next;
    }
    return step;
}
