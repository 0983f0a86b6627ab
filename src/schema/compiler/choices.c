/* Compiles the keywords that list what a value may be: `type`, `enum` and `const`. */
#include "base/nearest.h"
#include "schema/compiler/compiler.h"
#include "json/equality.h"

enum {
    LONGEST_MERGED_MEMBER = 256
};

static const struct {
    char name[FF_PADDING];
    uint8_t length;
    ff_kinds kinds;
} types[] = {
    {"string", 6, FF_STRINGS},   {"object", 6, FF_OBJECTS}, {"array", 5, FF_ARRAYS},
    {"boolean", 7, FF_BOOLEANS}, {"number", 6, FF_NUMBERS}, {"integer", 7, FF_INTEGERS},
    {"null", 4, FF_NULLS},
};

FF_COLD static ff_kinds kinds_of_odd_name(ff_compiler *c, const ff_subschema *s,
                                          const ff_value *name) {
    ff_text text = ff_is(name, FF_STRINGS) ? ff_value_text(name) : FF_TEXT("");
    ff_nearest nearest = {.wanted = text};
    for (size_t i = 0; i < FF_COUNT(types); i++) {
        ff_text known = {types[i].name, types[i].length};
        if (ff_text_equal_folded(text, known) && s->dialect == FORMFIT_DIALECT_GENAI) {
            return types[i].kinds;
        }
        if (ff_text_equal_folded(text, known)) {
            ff_schema_fault_for(c, FF_OTHER_DIALECT("genai"), s->site, name,
                                "%s is not a type; write \"%s\", or read the schema as Google's",
                                ff_quote(c, name), known.data);
            return FF_ALL_KINDS;
        }
        ff_nearest_offer(&nearest, known);
    }
    if (nearest.best.data) {
        ff_schema_fault(c, s->site, name, "%s is not a type; did you mean \"%s\"?",
                        ff_quote(c, name), nearest.best.data);
    } else {
        ff_schema_fault(c, s->site, name,
                        "%s is not a type; the types are \"string\", \"number\", \"integer\", "
                        "\"boolean\", \"object\", \"array\" and \"null\"",
                        ff_quote(c, name));
    }
    return FF_ALL_KINDS;
}

FF_INLINE ff_kinds kinds_of_name(ff_compiler *c, const ff_subschema *s, const ff_value *name) {
    for (size_t i = 0; i < FF_COUNT(types) && ff_is(name, FF_STRINGS); i++) {
        if (name->length == types[i].length &&
            ff_equal_padded(name->text, types[i].name, types[i].length)) {
            /* Only from draft 6 on is 1.0 an integer. */
            bool is_plain = types[i].kinds == FF_INTEGERS &&
                            ff_dialect_in(s->dialect, FF_IN(DRAFT4) | FF_IN(OPENAPI_3_0));
            return is_plain ? FF_PLAIN_INTEGERS : types[i].kinds;
        }
    }
    return kinds_of_odd_name(c, s, name);
}

void ff_compile_type(ff_compiler *c, ff_subschema *s) {
    const ff_value *type = s->values[FF_KEYWORD_TYPE];
    if (FF_LIKELY(!ff_is(type, FF_ARRAYS))) {
        s->node->types = kinds_of_name(c, s, type);
    } else if (s->dialect == FORMFIT_DIALECT_GENAI) {
        ff_expected(c, s->site, type, "one name in a genai.Schema (use nullable or anyOf)");
    } else if (ff_is_empty(type)) {
        ff_expected(c, s->site, type, "a type, or a list of at least one");
    } else {
        s->node->types = 0;
        FF_EACH_ITEM(name, type) {
            s->node->types |= kinds_of_name(c, s, name);
        }
    }
}

static void index_others(ff_compiler *c, ff_choices *choices, size_t others) {
    size_t size = (size_t)4 << (63 - __builtin_clzll(others));
    ff_choice_slot *slots = ff_needed(c, FF_NEW_ARRAY(c->arena, ff_choice_slot, size));
    for (uint32_t i = 0; i < choices->count && !c->halted; i++) {
        const ff_value *member = choices->members[i];
        if (!ff_is(member, FF_NUMBERS | FF_CONTAINERS)) {
            continue;
        }
        uint64_t hash = ff_value_hash(member);
        size_t at = (size_t)hash & (size - 1);
        while (slots[at].member && ff_spend_compiling(c, 1 + member->length / 64) &&
               (slots[at].hash != hash || !ff_are_same(c, slots[at].member, member))) {
            at = (at + 1) & (size - 1);
        }
        slots[at] = (ff_choice_slot){hash, member};
    }
    choices->slots = slots;
    choices->mask = (uint32_t)size - 1;
}

static void index_literals(ff_compiler *c, ff_choices *choices) {
    size_t count = 0;
    for (uint32_t i = 0; i < choices->count; i++) {
        bool is_plain = ff_is_plain_literal(choices->members[i]);
        if (!is_plain && ff_is(choices->members[i], FF_INTEGERS)) {
            return;
        }
        count += is_plain;
    }
    ff_names *literals = ff_needed(c, FF_NEW(c->arena, ff_names));
    if (!literals || !ff_names_start(c, literals, count)) {
        return;
    }
    for (uint32_t i = 0; i < choices->count; i++) {
        if (ff_is(choices->members[i], FF_PLAIN_LITERALS)) {
            ff_names_add(c, literals, choices->members[i]);
        }
    }
    ff_names_finish(c, literals);
    choices->literals = literals;
}

static void add_choices(ff_compiler *c, ff_node *node, const ff_value **members, size_t count,
                        bool is_const) {
    ff_choices *choices = ff_needed(c, FF_NEW(c->arena, ff_choices));
    size_t strings = 0;
    size_t others = 0;
    for (size_t i = 0; i < count; i++) {
        strings += ff_is(members[i], FF_STRINGS);
        others += ff_is(members[i], FF_NUMBERS | FF_CONTAINERS);
    }
    if (!choices || !ff_names_start(c, &choices->strings, strings)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        choices->kinds |= ff_kinds_equal_to(members[i]);
        if (ff_is(members[i], FF_STRINGS)) {
            ff_names_add(c, &choices->strings, members[i]);
        }
    }
    ff_names_finish(c, &choices->strings);
    choices->members = members;
    choices->count = (uint32_t)count;
    choices->is_const = is_const;
    choices->next = node->choices;
    node->choices = choices;
    if (others > 0) {
        index_others(c, choices, others);
    }
    if (choices->kinds & FF_PLAIN_LITERALS) {
        index_literals(c, choices);
    }
}

static void compile_enum(ff_compiler *c, ff_subschema *s, const ff_value *list) {
    static const char null_text[FF_PADDING] = "null";
    static const ff_value null = {null_text, 4, FF_SINGLE(FF_NULL)};
    bool is_quoted = s->dialect == FORMFIT_DIALECT_GENAI && !(s->node->types & ~FF_NUMBERS);
    const ff_value **members =
        ff_needed(c, ff_arena_allocate(c->arena, (ff_count(list) + 1) * sizeof(ff_value *)));
    if (!members) {
        return;
    }
    size_t count = 0;
    FF_EACH_ITEM(member, list) {
        members[count++] = is_quoted ? ff_unquoted_number(c, member) : member;
    }
    /* In genai, as in any protocol buffer, an empty list is a field that is not set. */
    if (count == 0 && s->dialect == FORMFIT_DIALECT_GENAI) {
        return;
    }
    if (ff_nullable(s)) {
        members[count++] = &null;
    }
    add_choices(c, s->node, members, count, false);
}

void ff_compile_choices(ff_compiler *c, ff_subschema *s) {
    const ff_value *list = ff_typed(c, s, FF_KEYWORD_ENUM, FF_ARRAYS, "an array");
    if (list) {
        compile_enum(c, s, list);
    }
    const ff_value *constant = ff_value_of(s, FF_KEYWORD_CONST);
    const ff_value **only = constant ? ff_needed(c, FF_NEW(c->arena, const ff_value *)) : NULL;
    if (only) {
        *only = constant;
        add_choices(c, s->node, only, 1, true);
    }
}

/* The choices of a branch that demands nothing else of `kinds`, or NULL. */
static const ff_choices *sole_choices(const ff_node *branch, ff_kinds kinds) {
    const ff_node *node = branch->shortcut;
    bool has_more = !node || node->steps || (kinds == FF_STRINGS ? !!node->string : !!node->number);
    return has_more || !node->choices || node->choices->next ? NULL : node->choices;
}

/* Appends the members among `kinds` that pass the branch. False if that depends on their spelling.
 */
static bool take_members(const ff_node *branch, ff_kinds kinds, const ff_value **members,
                         size_t *count) {
    const ff_choices *choices = sole_choices(branch, kinds);
    for (uint32_t i = 0; i < choices->count; i++) {
        ff_kinds equal = ff_kinds_equal_to(choices->members[i]) & kinds;
        if (!(equal & branch->accepts)) {
            continue;
        }
        if ((equal & ~branch->accepts) || choices->members[i]->length > LONGEST_MERGED_MEMBER) {
            return false;
        }
        members[(*count)++] = choices->members[i];
    }
    return true;
}

static size_t count_distinct(const ff_choices *choices) {
    size_t count = choices->strings.count;
    for (size_t at = 0; choices->slots && at <= choices->mask; at++) {
        count += choices->slots[at].member != NULL;
    }
    return count;
}

const ff_node *ff_merge_choices(ff_compiler *c, const ff_step *step, ff_kinds kinds) {
    if (!ff_is_union(step) || (kinds != FF_STRINGS && (kinds & ~FF_NUMBERS))) {
        return NULL;
    }
    size_t most = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        const ff_choices *choices = sole_choices(step->branches[i], kinds);
        if (!choices && (!step->branches[i]->shortcut || (step->branches[i]->accepts & kinds))) {
            return NULL;
        }
        most += choices ? choices->count : 0;
    }
    if (!ff_can_afford(c, sizeof(ff_node) + most * (sizeof(ff_name) + 2 * sizeof(ff_value *)))) {
        return NULL;
    }
    ff_node *merged = ff_needed(c, FF_NEW(c->arena, ff_node));
    const ff_value **members = ff_needed(c, FF_NEW_ARRAY(c->arena, const ff_value *, most + 1));
    size_t count = 0;
    for (uint32_t i = 0; i < step->count && merged && members; i++) {
        if ((step->branches[i]->accepts & kinds) &&
            !take_members(step->branches[i], kinds, members, &count)) {
            return NULL;
        }
    }
    if (merged && members) {
        add_choices(c, merged, members, count, false);
    }
    /* Under `oneOf`, a value that two branches list must fail. */
    return merged && !c->halted &&
                   (step->operation == FF_ANY_OF || count_distinct(merged->choices) == count)
               ? merged
               : NULL;
}
