/* Where Google's genai.Schema differs from JSON Schema. */
#include "schema/compiler/compiler.h"
#include "json/number.h"

const ff_value *ff_nullable(const ff_subschema *s) {
    const ff_value *nullable = ff_value_of(s, FF_KEYWORD_NULLABLE);
    return s->dialect == FORMFIT_DIALECT_GENAI && ff_is(nullable, 1 << FF_TRUE) ? nullable : NULL;
}

const ff_value *ff_unquoted_number(ff_compiler *c, const ff_value *value) {
    ff_text text = ff_value_text(value);
    if (!ff_is(value, FF_STRINGS) || text.length == 0 || ff_number_length(text) != text.length) {
        return value;
    }
    ff_value *number = ff_needed(c, FF_NEW(c->arena, ff_value));
    if (!number) {
        return value;
    }
    *number = (ff_value){value->text, value->length, FF_SINGLE(ff_number_kind(text))};
    return number;
}

static void close_object(ff_compiler *c, ff_subschema *s) {
    if (!s->node->object) {
        ff_compile_object(c, s);
    }
    if (s->node->object) {
        ((ff_object_rules *)s->node->object)->additional = ff_plain_node(c, s->site, NULL, 0);
    }
}

void ff_compile_genai(ff_compiler *c, ff_subschema *s) {
    ff_node *node = s->node;
    bool is_union = s->present & FF_BIT(ANY_OF);
    if (!(s->present & FF_BIT(TYPE)) && !is_union) {
        ff_schema_fault(c, s->site, node->source,
                        "needs a type or anyOf, as every genai.Schema does");
    }
    if (node->types == FF_ARRAYS && !(s->present & FF_BIT(ITEMS)) && !is_union) {
        ff_schema_fault(c, s->site, node->source,
                        "needs items, as every ARRAY in a genai.Schema does");
    }
    /* The branches of a union close themselves. */
    if ((node->types == FF_OBJECTS && !is_union) || (s->present & FF_BIT(PROPERTIES))) {
        close_object(c, s);
    }
}
