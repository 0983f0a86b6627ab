#include "adapt/emitting/descriptions.h"

#include "adapt/emitting/summary.h"
#include "schema/phrasebook.h"
#include "json/writer.h"

enum {
    SUMMARY_BYTES = 1000,
    LIST_BYTES = 8000, /* For all the branches or dependencies of one keyword */
    QUOTED = 200,
    SEARCHED_TERMS = 32 /* For the declaration of a property */
};

static void say(ff_buffer *out, const char *words) {
    ff_start_sentence(out);
    ff_put(out, words);
}

static void say_about(ff_buffer *out, const char *lead, const ff_node *node) {
    if (node) {
        say(out, lead);
        ff_put_summary(out, node, SUMMARY_BYTES);
        ff_put_char(out, '.');
    }
}

static void say_if_given(ff_buffer *out, const ff_value *key, const char *then) {
    say(out, "If ");
    ff_write_string(out, ff_value_text(key));
    ff_put(out, " is given, ");
    ff_put(out, then);
}

static void describe_dependencies(ff_buffer *out, const ff_object_rules *rules) {
    for (uint32_t i = 0; i < rules->dependency_count; i++) {
        const ff_value *key = rules->dependencies[i].key;
        size_t count = ff_count(key + 1);
        size_t index = 0;
        FF_EACH_ITEM(name, key + 1) {
            if (index == 0) {
                say_if_given(out, key, "");
            }
            ff_put_separator(out, index++, count, " and ");
            ff_write_value(out, name);
        }
        ff_put(out, count > 0 ? " must be given too." : "");
    }
}

static void describe_step(ff_describer *d, const ff_step *step) {
    ff_buffer *out = d->words;
    size_t end = out->length + LIST_BYTES;
    const ff_summary_style test = {.most = SUMMARY_BYTES, .is_test = true};
    switch (step->operation) {
    case FF_NOT:
        say(out, "Must not be ");
        ff_put_styled_summary(out, step->branches[0], &test);
        ff_put_char(out, '.');
        return;
    case FF_IF:
        say(out, "If it is ");
        ff_put_styled_summary(out, step->branches[0], &test);
        ff_put(out, step->branches[1] ? ", it must be " : ", no more is asked");
        if (step->branches[1]) {
            ff_put_summary(out, step->branches[1], SUMMARY_BYTES);
        }
        ff_put_char(out, '.');
        say_about(out, "Otherwise it must be ", step->branches[2]);
        return;
    case FF_DEPENDENT:
        for (uint32_t i = 0; i < step->dependents->count && out->length < end; i++) {
            say_if_given(out, &step->dependents->entries[i].key, "the whole must be ");
            ff_put_summary(out, step->dependents->entries[i].schema, SUMMARY_BYTES);
            ff_put_char(out, '.');
        }
        return;
    default:
        say(out, step->operation == FF_ONE_OF ? "Must be exactly one of these: "
                                              : "Must be at least one of these: ");
        for (uint32_t i = 0; i < step->count && out->length < end; i++) {
            ff_put(out, i > 0 ? "; " : "");
            ff_put_styled_summary(
                out, step->branches[i],
                &(ff_summary_style){.most = SUMMARY_BYTES, .is_shallow = d->has_folded_copies});
        }
        ff_put(out, out->length < end ? "." : " ...");
    }
}

static void describe_contains(ff_buffer *out, const ff_array_rules *rules) {
    say(out, "Must contain at least ");
    ff_put_unsigned(out, rules->min_contains);
    if (rules->max_contains < FF_UNBOUNDED) {
        ff_put(out, " and at most ");
        ff_put_unsigned(out, rules->max_contains);
    }
    ff_put(out, " of: ");
    ff_put_summary(out, rules->contains, SUMMARY_BYTES);
    ff_put_char(out, '.');
}

static void describe_patterns(ff_buffer *out, const ff_object_rules *rules) {
    size_t end = out->length + LIST_BYTES;
    for (uint32_t i = 0; i < rules->pattern_count && out->length < end; i++) {
        say(out, "A key that ");
        ff_put_constraint(out, FF_KEYWORD_PATTERN, ff_value_text(rules->patterns[i].source), 0);
        ff_put(out, " holds ");
        ff_put_summary(out, rules->patterns[i].schema, QUOTED);
        ff_put_char(out, '.');
    }
    if (ff_is_false(rules->additional)) {
        say(out, "No other unlisted key is allowed.");
    }
}

static void describe_rule(ff_describer *d, const ff_rule *rule) {
    ff_buffer *out = d->words;
    const ff_node *node = rule->node;
    if (rule->step) {
        describe_step(d, rule->step);
    } else if (rule->keyword == FF_KEYWORD_UNIQUE_ITEMS) {
        say(out, "Items must be unique.");
    } else if (rule->keyword == FF_KEYWORD_CONTAINS) {
        describe_contains(out, node->array);
    } else if (rule->keyword == FF_KEYWORD_PATTERN_PROPERTIES) {
        describe_patterns(out, node->object);
    } else if (rule->keyword == FF_KEYWORD_PROPERTY_NAMES) {
        say_about(out, "Each key must be ", node->object->property_names);
    } else if (rule->keyword == FF_KEYWORD_DEPENDENT_REQUIRED) {
        describe_dependencies(out, node->object);
    } else {
        ff_start_sentence(out);
        size_t start = out->length;
        ff_put_constraint(out, rule->keyword, rule->text, rule->count);
        ff_put_char(out, '.');
        if (!out->failed) {
            out->data[start] = (char)(out->data[start] - 'a' + 'A');
        }
    }
}

void ff_write_constant(ff_buffer *out, const ff_shape *shape, const ff_constant *constant) {
    if (shape->wire == FF_STRINGS) {
        ff_write_string(out, constant->label);
    } else {
        ff_write_value(out, constant->value);
    }
}

static void describe_constants(ff_buffer *out, const ff_shape *shape) {
    const ff_parts *parts = shape->parts;
    if (!parts->constants_enforced) {
        say(out, "Must be one of: ");
        for (size_t i = 0; i < parts->constant_count; i++) {
            ff_put(out, i > 0 ? ", " : "");
            ff_write_constant(out, shape, &parts->constants[i]);
        }
        ff_put_char(out, '.');
    }
    for (size_t i = 0; i < parts->constant_count; i++) {
        const ff_node *about = parts->constants[i].about;
        const ff_value *texts[] = {about ? ff_keyword_source(about, FF_KEYWORD_TITLE) : NULL,
                                   about ? ff_keyword_source(about, FF_KEYWORD_DESCRIPTION) : NULL};
        if (about) {
            ff_start_sentence(out);
            ff_write_constant(out, shape, &parts->constants[i]);
            ff_put_char(out, ':');
        }
        for (size_t j = 0; j < FF_COUNT(texts); j++) {
            if (ff_is(texts[j], FF_STRINGS)) {
                ff_start_sentence(out);
                ff_put_text(out, ff_value_text(texts[j]));
            }
        }
    }
}

static void describe_spilled(ff_buffer *out, const ff_parts *parts) {
    ff_terms searched = {parts->terms.items, FF_MIN(parts->terms.count, SEARCHED_TERMS)};
    say(out, "These properties go with the unlisted ones: ");
    for (size_t i = 0; i < parts->spilled_count; i++) {
        const ff_field *field = &parts->spilled[i];
        ff_put(out, i > 0 ? ", " : "");
        ff_put(out, field->required ? "" : "optional ");
        ff_write_string(out, field->name);
        FF_EACH_TERM(term, searched) {
            const ff_object_rules *rules = term->node->object;
            const ff_name *name = rules ? ff_names_find(&rules->names, field->name) : NULL;
            if (name && name->schema) {
                ff_put(out, " (");
                ff_put_summary(out, name->schema, QUOTED);
                ff_put_char(out, ')');
            }
        }
    }
    ff_put_char(out, '.');
}

/* The value that `place` held, which is NULL the first time. `place` then holds `value`. */
static const void *remember(ff_describer *d, void **place, const void *value) {
    const void *earlier = place ? *place : NULL;
    d->words->failed |= !place;
    if (place && !earlier) {
        *place = (void *)value;
    }
    return earlier;
}

bool ff_is_unsaid(ff_describer *d, const void *source) {
    return !remember(d, ff_map_slot_address(&d->said, source), d);
}

typedef struct ff_named_part {
    const ff_node *node;
    ff_text name;
    struct ff_named_part *next;
} ff_named_part;

static bool put_name(void *user, ff_buffer *out, const ff_node *node) {
    ff_describer *d = user;
    if (node == d->explaining) {
        d->explaining = NULL;
        return false;
    }
    ff_named_part *part = ff_map_get_address(&d->named, node);
    if (!part) {
        ff_text key = ff_key_of(node);
        part = FF_NEW(d->named.arena, ff_named_part);
        ff_text name = ff_claim_name(&d->names, FF_IDENTIFIER, key.data ? key : FF_TEXT("Root"), d);
        remember(d, part && name.data ? ff_map_slot_address(&d->named, node) : NULL, part);
        if (out->failed) {
            return true;
        }
        *part = (ff_named_part){node, name, d->unexplained};
        d->unexplained = part;
    }
    ff_put_format(out, "<%.*s>", FF_SHOW(part->name));
    return true;
}

/* A recursion is cut in many places, so its parts go by names, each explained once: `JSON text of
 * <Tree>. <Tree> is an object with "kids" (an array of items that are each <Tree>).` */
static void say_subject(ff_describer *d, const char *lead, const ff_node *subject) {
    const ff_summary_style style = {.most = SUMMARY_BYTES, .put_name = put_name, .user = d};
    ff_buffer *out = d->words;
    say(out, lead);
    ff_put_styled_summary(out, subject, &style);
    ff_put_char(out, '.');
    while (d->unexplained && d->room_to_explain > 0 && !out->failed) {
        const ff_named_part *part = d->unexplained;
        size_t start = out->length;
        d->unexplained = part->next;
        d->explaining = part->node;
        ff_put_format(out, " <%.*s> is ", FF_SHOW(part->name));
        ff_put_styled_summary(out, part->node, &style);
        ff_put_char(out, '.');
        d->room_to_explain -= FF_MIN(out->length - start, d->room_to_explain);
    }
}

/* Says `words[0]` the first time, and after that the shorter `words[1]`. */
static void say_convention(ff_describer *d, const char *const words[2]) {
    say(d->words, words[ff_is_unsaid(d, words) ? 0 : 1]);
}

static void describe_text(ff_describer *d, const ff_shape *shape) {
    static const char *const any_value[] = {
        "Any value as JSON text, such as 7, \"word\" with its quotes, or {\"a\":1}.",
        "Any JSON text."};
    if (shape->subject) {
        say_subject(d, "JSON text of ", shape->subject);
    } else if (shape->kinds == FF_ALL_KINDS) {
        say_convention(d, any_value);
    } else {
        say(d->words, "JSON text of ");
        ff_put_kinds(d->words, shape->kinds);
        ff_put_char(d->words, '.');
    }
}

void ff_describe_shape(ff_describer *d, const ff_shape *shape) {
    static const char *const conventions[FF_PAIR + 1][2] = {
        [FF_OR_ABSENT] = {"A list of just the one value, or [] to leave it out.",
                          "One value, or []."},
        [FF_OR_NULL] = {"A list of just the one value, or [] for null.",
                        "One value, or [] for null."},
        [FF_TUPLE] = {"The items of a list, by position.", "A list, by position."},
        [FF_PAIRS] = {"Key and value pairs, with each key at most once.", "Each key once."},
    };
    ff_buffer *out = d->words;
    if (conventions[shape->meaning][0]) {
        say_convention(d, conventions[shape->meaning]);
    } else if (shape->meaning == FF_JSON_TEXT) {
        describe_text(d, shape);
    } else if (shape->meaning == FF_FREE && shape->subject) {
        say_subject(d, "Must be ", shape->subject);
    } else if (shape->meaning == FF_BOX && shape->kinds == FF_NULLS) {
        say(out, "This sets it to null.");
    } else if (shape->wire == FF_NULLS && d->adapter->target->genai) {
        say(out, "Must be null.");
    } else if (ff_is_enum(shape)) {
        describe_constants(out, shape);
    }
    if (shape->parts && shape->parts->spilled) {
        describe_spilled(out, shape->parts);
    }
    for (const ff_rule *rule = shape->rules; rule && out->length <= d->most; rule = rule->next) {
        if (!rule->enforced && !rule->is_idle && (!rule->step || ff_may_say(d, rule->step))) {
            describe_rule(d, rule);
        }
    }
}

void ff_describe_field(ff_describer *d, const ff_shape *owner, const ff_field *field) {
    ff_buffer *out = d->words;
    if (field->role == FF_FILLER) {
        say(out, "Leave this out.");
    } else if (field->role == FF_HOLDS_ONE && field->key.data != field->name.data) {
        say(out, "Stands for ");
        ff_write_string(out, field->name);
        ff_put_char(out, '.');
    }
    if (field->required && !field->required_on_wire && owner->wire == FF_OBJECTS) {
        say(out, "Always give it.");
    }
}

void ff_describe_root(ff_describer *d) {
    if (d->adapter->has_absent_nulls) {
        say(d->words, "Use null to leave a property out.");
    }
}
