#include "adapt/emitting/summary.h"

#include "schema/phrasebook.h"
#include "json/writer.h"

enum {
    DEEPEST = 8,
    QUOTED = 80
};

typedef struct summary {
    ff_buffer *out;
    size_t end; /* The length at which to stop */
    const ff_node *open[DEEPEST];
    size_t depth;
    const ff_summary_style *style;
} summary;

/* Writes what leads into the next part. False, after an ellipsis, if there is no room for one. */
static bool go_on(summary *s, const char *lead) {
    if (s->out->length >= s->end || s->out->failed) {
        ff_put(s->out, s->end > 0 ? " ..." : "");
        s->end = 0;
        return false;
    }
    ff_put(s->out, lead);
    return true;
}

static void put_node(summary *s, const ff_node *node);

static bool put_name(const summary *s, const ff_node *node) {
    node = node->shortcut;
    return s->style->put_name && node->is_shared && (node->object || node->array || node->steps) &&
           s->style->put_name(s->style->user, s->out, node);
}

static void put_nested(summary *s, const char *lead, const ff_node *node) {
    if (node && go_on(s, lead) && !put_name(s, node)) {
        ff_put_char(s->out, '(');
        put_node(s, node);
        ff_put_char(s->out, ')');
    }
}

static void put_text_rule(summary *s, ff_keyword keyword, const ff_value *value) {
    if (value && value->length <= s->style->most && go_on(s, ", ")) {
        ff_put_constraint(s->out, keyword, ff_value_text(value), 0);
    }
}

static void put_counts(summary *s, ff_keyword low, uint32_t least, ff_keyword high, uint32_t most) {
    if (least > 0 && least < FF_UNBOUNDED && go_on(s, ", ")) {
        ff_put_constraint(s->out, low, FF_NO_TEXT, least);
    }
    if (most < FF_UNBOUNDED && go_on(s, ", ")) {
        ff_put_constraint(s->out, high, FF_NO_TEXT, most);
    }
}

static void put_scalar_rules(summary *s, const ff_node *node) {
    const ff_number_rules *number = node->number;
    const ff_string_rules *string = node->string;
    if (number) {
        put_text_rule(s, FF_KEYWORD_MINIMUM, number->minimum);
        put_text_rule(s, FF_KEYWORD_EXCLUSIVE_MINIMUM, number->exclusive_minimum);
        put_text_rule(s, FF_KEYWORD_MAXIMUM, number->maximum);
        put_text_rule(s, FF_KEYWORD_EXCLUSIVE_MAXIMUM, number->exclusive_maximum);
        put_text_rule(s, FF_KEYWORD_MULTIPLE_OF, number->multiple_of);
    }
    if (string) {
        put_counts(s, FF_KEYWORD_MIN_LENGTH, string->min_length, FF_KEYWORD_MAX_LENGTH,
                   string->max_length);
        put_text_rule(s, FF_KEYWORD_PATTERN,
                      string->pattern ? ff_keyword_source(node, FF_KEYWORD_PATTERN) : NULL);
        put_text_rule(s, FF_KEYWORD_FORMAT,
                      string->format ? ff_keyword_source(node, FF_KEYWORD_FORMAT) : NULL);
    }
}

static void put_array_rules(summary *s, const ff_array_rules *rules) {
    for (uint32_t i = 0; i < rules->prefix_count && s->end > 0; i++) {
        put_nested(s, i == 0 ? " that starts with " : ", ", rules->prefix[i]);
    }
    if (rules->rest && !ff_is_false(rules->rest)) {
        put_nested(s, rules->prefix_count > 0 ? ", then each " : " of items that are each ",
                   rules->rest);
    }
    put_nested(s, ", containing ", rules->contains);
    put_counts(s, FF_KEYWORD_MIN_ITEMS, rules->min_items, FF_KEYWORD_MAX_ITEMS, rules->max_items);
    go_on(s, rules->unique ? ", no two equal" : "");
}

static void put_object_rules(summary *s, const ff_object_rules *rules) {
    for (uint32_t i = 0; i < rules->names.count && go_on(s, i == 0 ? " with " : ", "); i++) {
        const ff_name *name = &rules->names.entries[i];
        ff_put(s->out, name->required ? "" : "optional ");
        ff_write_string(s->out, ff_utf8_prefix(ff_value_text(&name->key), QUOTED));
        if (name->schema && (!s->style->is_shallow || name->schema->shortcut->choices)) {
            put_nested(s, " ", name->schema);
        }
    }
    for (uint32_t i = 0; i < rules->pattern_count && go_on(s, ", where a key that "); i++) {
        ff_put_constraint(s->out, FF_KEYWORD_PATTERN,
                          ff_utf8_prefix(ff_value_text(rules->patterns[i].source), s->style->most),
                          0);
        put_nested(s, " holds ", rules->patterns[i].schema);
    }
    if (rules->additional && !ff_is_false(rules->additional) &&
        rules->additional->passes != FF_ALL_KINDS) {
        put_nested(
            s, rules->names.count > 0 ? ", where any other key holds " : ", where each key holds ",
            rules->additional);
    }
    put_nested(s, ", each key being ", rules->property_names);
    put_counts(s, FF_KEYWORD_MIN_PROPERTIES, rules->min_properties, FF_KEYWORD_MAX_PROPERTIES,
               rules->max_properties);
}

/* `joined` says that words about the same value come before. */
static void put_step(summary *s, const ff_step *step, bool joined) {
    static const char *const leads[][2] = {
        [FF_REF] = {"", ""},
        [FF_DYNAMIC_REF] = {"", ""},
        [FF_ALL_OF] = {"", " and "},
        [FF_ANY_OF] = {"", " or "},
        [FF_ONE_OF] = {"either ", " or "},
        [FF_NOT] = {"anything but ", ""},
        [FF_IF] = {"if ", " then "},
        [FF_DEPENDENT] = {"", ""},
    };
    if (step->count == 0 || !go_on(s, joined ? ", and " : "")) {
        return;
    }
    for (uint32_t i = 0; i < step->count && s->end > 0; i++) {
        put_nested(
            s, step->operation == FF_IF && i == 2 ? " otherwise " : leads[step->operation][i > 0],
            step->branches[i]);
    }
}

/* Returns whether it wrote anything. */
static bool put_head(summary *s, const ff_node *node) {
    const ff_choices *choices = node->choices;
    for (uint32_t i = 0; choices && i < choices->count && go_on(s, ""); i++) {
        ff_put_separator(s->out, i, choices->count, " or ");
        ff_write_excerpt(s->out, choices->members[i], QUOTED);
    }
    ff_kinds kinds = node->types != FF_ALL_KINDS ? node->types : ff_kinds_implied_by(node);
    if (choices) {
        return true;
    }
    if (kinds) {
        ff_put_kinds(s->out, kinds);
    } else if (ff_is_false(node)) {
        ff_put(s->out, "not allowed");
    } else if (!node->steps) {
        ff_put(s->out, "any value");
    } else {
        return false;
    }
    return true;
}

/* The rules that a summary otherwise does without. */
static void put_other_rules(summary *s, const ff_node *node) {
    const ff_object_rules *object = node->object;
    const ff_array_rules *array = node->array;
    bool has_more = node->unevaluated_properties || node->unevaluated_items ||
                    (object && object->dependency_count > 0) ||
                    (node->number && node->number->format) ||
                    (array && array->contains &&
                     (array->min_contains != 1 || array->max_contains < FF_UNBOUNDED));
    for (const ff_step *step = node->steps; step; step = step->next) {
        has_more |= step->operation == FF_DEPENDENT;
    }
    ff_put(s->out, object && ff_is_false(object->additional) ? ", with no other key" : "");
    ff_put(s->out, array && ff_is_false(array->rest) ? ", with no other item" : "");
    ff_put(s->out, has_more ? ", under further rules" : "");
}

static void put_node(summary *s, const ff_node *node) {
    node = node->shortcut;
    bool is_open = false;
    for (size_t i = 0; i < s->depth; i++) {
        is_open |= s->open[i] == node;
    }
    if (is_open || s->depth == DEEPEST) {
        ff_put(s->out, is_open ? "the same again" : "...");
        return;
    }
    s->open[s->depth++] = node;
    bool joined = put_head(s, node);
    if (node->object) {
        put_object_rules(s, node->object);
    }
    if (node->array) {
        put_array_rules(s, node->array);
    }
    put_scalar_rules(s, node);
    for (const ff_step *step = node->steps; step; step = step->next) {
        put_step(s, step, joined);
        joined = true;
    }
    if (s->style->is_test && s->end > 0) {
        put_other_rules(s, node);
    }
    s->depth--;
}

void ff_put_styled_summary(ff_buffer *out, const ff_node *node, const ff_summary_style *style) {
    summary s = {.out = out, .end = out->length + style->most, .style = style};
    if (!put_name(&s, node)) {
        put_node(&s, node);
    }
}
