/* Compiles the keywords that judge an object's members. */
#include "schema/compiler/compiler.h"

static const ff_keyword dependency_keywords[] = {FF_KEYWORD_DEPENDENT_REQUIRED,
                                                 FF_KEYWORD_DEPENDENCIES};

static size_t count_of(const ff_value *container) {
    return container ? ff_count(container) : 0;
}

static bool is_list_of_names(ff_compiler *c, const ff_subschema *s, const ff_value *list) {
    if (!ff_is(list, FF_ARRAYS)) {
        ff_expected(c, s->site, list, "an array of property names");
        return false;
    }
    FF_EACH_ITEM(name, list) {
        if (!ff_is(name, FF_STRINGS)) {
            ff_expected(c, s->site, name, "a property name");
            return false;
        }
    }
    return true;
}

static const ff_value *required_names(ff_compiler *c, const ff_subschema *s) {
    const ff_value *list = ff_value_of(s, FF_KEYWORD_REQUIRED);
    if (ff_is(list, 1 << FF_FALSE)) {
        ff_remark(c, s->site, list, "should be an array of property names, got false");
        return NULL;
    }
    if (ff_is(list, 1 << FF_TRUE)) {
        ff_schema_fault(
            c, s->site, list,
            "must be an array of property names, got true; to require a property, list its "
            "name in the required of the object that holds it");
        return NULL;
    }
    return list && is_list_of_names(c, s, list) ? list : NULL;
}

/* Returns how many names they mention. */
static size_t gather_dependencies(ff_compiler *c, const ff_subschema *s, ff_object_rules *rules) {
    const ff_value *maps[FF_COUNT(dependency_keywords)];
    size_t most = 0;
    for (size_t i = 0; i < FF_COUNT(maps); i++) {
        maps[i] = ff_typed(c, s, dependency_keywords[i], FF_OBJECTS, "an object");
        most += count_of(maps[i]);
    }
    ff_dependency *list = most ? ff_needed(c, FF_NEW_ARRAY(c->arena, ff_dependency, most)) : NULL;
    size_t names = 0;
    for (size_t i = 0; i < FF_COUNT(maps) && list; i++) {
        if (!maps[i]) {
            continue;
        }
        bool may_hold_schemas = dependency_keywords[i] == FF_KEYWORD_DEPENDENCIES;
        FF_EACH_MEMBER(key, maps[i]) {
            if ((!may_hold_schemas || ff_is(key + 1, FF_ARRAYS)) &&
                is_list_of_names(c, s, key + 1)) {
                list[rules->dependency_count++] = (ff_dependency){key, dependency_keywords[i]};
                names += 1 + ff_count(key + 1);
            }
        }
    }
    rules->dependencies = list;
    return names;
}

static void compile_patterns(ff_compiler *c, const ff_subschema *s, ff_object_rules *rules) {
    const ff_value *map = ff_typed(c, s, FF_KEYWORD_PATTERN_PROPERTIES, FF_OBJECTS, "an object");
    size_t count = count_of(map);
    ff_pattern_property *list =
        count ? ff_needed(c, FF_NEW_ARRAY(c->arena, ff_pattern_property, count)) : NULL;
    if (!list) {
        return;
    }
    FF_EACH_MEMBER(key, map) {
        const ff_pattern *pattern = ff_pattern_for(c, s, key);
        const ff_node *schema = ff_child(c, s, key + 1);
        if (pattern) {
            list[rules->pattern_count++] = (ff_pattern_property){key, pattern, schema};
        }
    }
    rules->patterns = list;
}

static void compile_names(ff_compiler *c, const ff_subschema *s, ff_object_rules *rules,
                          size_t dependent_names) {
    const ff_value *properties = ff_typed(c, s, FF_KEYWORD_PROPERTIES, FF_OBJECTS, "an object");
    const ff_value *required = required_names(c, s);
    ff_names *names = &rules->names;
    if (!ff_names_start(c, names, count_of(properties) + count_of(required) + dependent_names)) {
        return;
    }
    if (properties) {
        FF_EACH_MEMBER(key, properties) {
            ff_names_add(c, names, key)->schema = ff_child(c, s, key + 1);
        }
    }
    if (required) {
        FF_EACH_ITEM(item, required) {
            ff_name *name = ff_names_add(c, names, item);
            if (name->required) {
                ff_remark(c, s->site, item, "%s is listed twice", ff_quote(c, item));
            }
            rules->required_count += !name->required;
            name->required = true;
        }
    }
    for (uint32_t i = 0; i < rules->dependency_count; i++) {
        const ff_value *key = rules->dependencies[i].key;
        ff_names_add(c, names, key);
        FF_EACH_ITEM(item, key + 1) {
            ff_names_add(c, names, item);
        }
    }
    ff_names_finish(c, names);
}

void ff_compile_object(ff_compiler *c, ff_subschema *s) {
    const uint64_t dependent = FF_BIT(DEPENDENT_REQUIRED) | FF_BIT(DEPENDENCIES);
    const uint64_t rare = dependent | FF_BIT(PATTERN_PROPERTIES) | FF_BIT(PROPERTY_NAMES) |
                          FF_BIT(MIN_PROPERTIES) | FF_BIT(MAX_PROPERTIES);
    ff_object_rules *rules = ff_needed(c, FF_NEW(c->arena, ff_object_rules));
    if (!rules) {
        return;
    }
    compile_names(c, s, rules, s->present & dependent ? gather_dependencies(c, s, rules) : 0);
    rules->additional = ff_child(c, s, ff_value_of(s, FF_KEYWORD_ADDITIONAL_PROPERTIES));
    rules->max_properties = rules->enough_names = FF_UNBOUNDED;
    if (s->present & rare) {
        compile_patterns(c, s, rules);
        rules->property_names = ff_child(c, s, ff_value_of(s, FF_KEYWORD_PROPERTY_NAMES));
        rules->min_properties = ff_count_limit(c, s, FF_KEYWORD_MIN_PROPERTIES, 0);
        rules->max_properties = ff_count_limit(c, s, FF_KEYWORD_MAX_PROPERTIES, FF_UNBOUNDED);
        rules->has_rare_rules = rules->property_names || rules->dependency_count ||
                                rules->min_properties || rules->max_properties != FF_UNBOUNDED;
    }
    s->node->object = rules;
}
