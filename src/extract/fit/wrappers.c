/* Fits that add a level to a value, or take one off. */
#include "extract/choose/echo.h"
#include "extract/fit/names.h"
#include "extract/fit/spelling.h"

static const char tool_name_keys[] = "name tool tool_name toolName function function_name action "
                                     "recipient_name";
static const char argument_keys[] = "arguments args parameters params input tool_input toolInput "
                                    "action_input";
static const char call_keys[] = "id call_id tool_call_id tool_use_id type index";
static const char call_types[] = "function function_call tool tool_call tool_use";
static const char skeleton_keys[] = "properties items value";

/* Keys that say nothing of a scalar under them, as "min" or "USD" would. */
static const char empty_keys[] = "value text content result answer output data response item";

/* Keys that say nothing of a call's arguments under them. A call has effects, so any other, as in
 * {"keep": {"id": 5}}, must stay. */
static const char empty_call_keys[] = "arguments args kwargs parameters params input tool_input "
                                      "properties function value data request result";

/* A key with one of these words says that what is under it is not the answer. */
static const char refusal_keys[] =
    "error errors refusal exception warning warnings example "
    "examples schema not except exclude excluded rejected denied blocked "
    "wrong incorrect invalid bad old previous before original draft eliminated discarded removed "
    "skipped worst loser no non without illegal "
    "forbidden avoid "
    "missing unknown alternative alternatives clarifying clarification";

typedef struct wrapper {
    const char *repair;
    const ff_value *contents; /* Or NULL if the container is not a wrapper */
    const ff_value *detail;
} wrapper;

/* Whether the object shows any sign of being what the view describes. */
static bool is_recognized(ff_fitter *fitter, const ff_view *view, const ff_value *object) {
    ff_views *views = &fitter->views;
    if (!ff_view_properties(views, view)->first) {
        return true;
    }
    FF_EACH_MEMBER(key, object) {
        if (ff_find_restyled(fitter, view, ff_value_text(key)) ||
            ff_find_property(views, view, ff_value_text(key))) {
            return true;
        }
        const ff_view *own = ff_member_view(views, view, ff_value_text(key));
        if (own->named) {
            return true;
        }
    }
    return false;
}

const ff_value *ff_sole_entry(const ff_value *container) {
    const ff_value *value = container + 1 + ff_is(container, FF_OBJECTS);
    return value < ff_after(container) && ff_after(value) == ff_after(container) ? container + 1
                                                                                 : NULL;
}

ff_reading *ff_fit_into_list(ff_fitter *fitter, const ff_view *view, const ff_value *value,
                             ff_fit_place place) {
    bool is_object = ff_is(value, FF_OBJECTS);
    if (!(fitter->fits & FF_FIT_SINGLE_FOR_LIST) || !(view->named & FF_ARRAYS) ||
        place.stays_single || ff_is(value, FF_NULLS | FF_ARRAYS) ||
        (place.is_unwrapped && !is_object)) {
        return NULL;
    }
    const ff_view *items = ff_item_view(&fitter->views, view, 0);
    bool is_member = items->has_choices && ff_passes(fitter, items, value);
    /* An empty object, "" and "none" may all mean an empty list. */
    if (!is_member &&
        (is_object ? ff_is_empty(value) || !is_recognized(fitter, items, value)
                   : ff_is(value, FF_STRINGS) && ff_could_be_list(ff_value_text(value)))) {
        return NULL;
    }
    /* A value of a kind that the view takes has failed on a rule, such as maxLength. Putting it in
     * a list whose items have no schema would only evade that rule. */
    if (ff_is(value, view->accepts) && items->count == 0) {
        return NULL;
    }
    ff_fit_place inside = {.wrappers = FF_MOST_WRAPPERS - 1, .stays_single = true};
    ff_reading *reading = ff_reading_through(fitter, "single_for_list", items, value, inside);
    if (!reading || (reading->flaws > 0 && !(is_object && items->named & FF_OBJECTS))) {
        return NULL;
    }
    reading->in_list = reading->reshapes = true;
    reading->kind = FF_ARRAY;
    return reading;
}

static bool is_call_detail(const ff_value *key) {
    if (ff_string_is(key, "type")) {
        return ff_is(key + 1, FF_STRINGS) && ff_is_listed(ff_value_text(key + 1), call_types);
    }
    return ff_is_listed(ff_value_text(key), call_keys) && !ff_is(key + 1, FF_CONTAINERS);
}

/* {"name": ..., "arguments": ...}, or the {"type": "function", "function": ...} around that. */
static wrapper as_envelope(ff_fitter *fitter, const ff_view *view, const ff_value *object) {
    const ff_value *name = NULL;
    const ff_value *arguments = NULL;

    FF_EACH_MEMBER(key, object) {
        ff_text text = ff_value_text(key);
        bool is_call = ff_text_is(text, "function") && ff_get(key + 1, "name");
        if (!name && ff_is(key + 1, FF_STRINGS) && ff_is_listed(text, tool_name_keys)) {
            name = key;
        } else if (!arguments && (is_call || ff_is_listed(text, argument_keys))) {
            arguments = key;
        } else if (!is_call_detail(key)) {
            return (wrapper){0};
        }
    }
    if (!arguments || ff_find_property(&fitter->views, view, ff_value_text(arguments))) {
        return (wrapper){0};
    }
    if (ff_string_is(arguments, "function")) {
        return (wrapper){"wrapper", name ? NULL : arguments + 1, arguments};
    }
    /* A name that the schema has a place for may be data, unless the contents have their own. */
    bool is_data = name && ff_find_property(&fitter->views, view, ff_value_text(name)) &&
                   !ff_member(arguments + 1, ff_value_text(name)) &&
                   !ff_string_is(arguments, "arguments") && !ff_get(object, "type");
    return (wrapper){"tool_call", name && !is_data ? arguments + 1 : NULL, name ? name + 1 : NULL};
}

static bool echoes_keyword(ff_fitter *fitter, const ff_view *view, const ff_value *key) {
    ff_fitter_spend(fitter, 32 * view->count);
    for (size_t i = 0; i < view->count; i++) {
        if (ff_echoes_member(key, view->parts[i].node->source)) {
            return true;
        }
    }
    return false;
}

/* Models rewrite `required` as they see fit. */
static bool lists_properties(ff_fitter *fitter, const ff_view *view, const ff_value *key) {
    if (!ff_string_is(key, "required") || !ff_is(key + 1, FF_ARRAYS)) {
        return false;
    }
    FF_EACH_ITEM(name, key + 1) {
        if (!ff_is(name, FF_STRINGS) ||
            !ff_find_property(&fitter->views, view, ff_value_text(name))) {
            return false;
        }
    }
    return true;
}

/* The schema's own keywords, with the answer filled in under one of them. */
static wrapper as_skeleton(ff_fitter *fitter, const ff_view *view, const ff_value *object) {
    const ff_value *filled = NULL;
    FF_EACH_MEMBER(key, object) {
        if (echoes_keyword(fitter, view, key) || lists_properties(fitter, view, key)) {
            continue;
        }
        if (filled || !ff_is_listed(ff_value_text(key), skeleton_keys)) {
            return (wrapper){0};
        }
        filled = key;
    }
    return (wrapper){"wrapper", filled ? filled + 1 : NULL, filled};
}

static bool says_nothing(ff_text name, ff_fit_place place) {
    return ff_is_listed(name, empty_keys) ||
           (place.key && ff_text_equal_folded(name, ff_value_text(place.key)));
}

/* Looks at each word of is_not_found, isNotFound, IS_NOT_FOUND and their kin. */
static bool has_refusal_word(ff_text name) {
    for (size_t start = 0, end; start < name.length;
         start = end + !ff_is_letter(ff_byte_at(name, end))) {
        end = start + 1;
        while (end < name.length && ff_is_letter(name.data[end]) &&
               (ff_is_lower(name.data[end]) || !ff_is_lower(name.data[end - 1]))) {
            end++;
        }
        if (ff_is_listed((ff_text){name.data + start, end - start}, refusal_keys)) {
            return true;
        }
    }
    return false;
}

static wrapper as_sole_key(ff_fitter *fitter, const ff_view *view, const ff_value *key,
                           ff_fit_place place) {
    ff_text name = ff_value_text(key);
    bool is_name =
        name.length > 0 && !has_refusal_word(name) &&
        ff_bare_key_end(&(ff_source){.data = name.data, .length = name.length}, 0) == name.length;
    /* Within a value, the key above a scalar or among those of a map is data. */
    bool could_be_data = !place.is_root && (view->named & ~FF_CONTAINERS ||
                                            ff_member_view(&fitter->views, view, name)->named);
    bool is_wrapper = says_nothing(name, place) || (is_name && !could_be_data);
    return (wrapper){"wrapper", is_wrapper && !echoes_keyword(fitter, view, key) ? key + 1 : NULL,
                     key};
}

static wrapper as_wrapper(ff_fitter *fitter, const ff_view *view, const ff_value *container,
                          ff_fit_place place) {
    const ff_value *sole = ff_sole_entry(container);
    if (ff_is(container, FF_ARRAYS)) {
        return (wrapper){"wrapper", sole, NULL};
    }
    if (sole) {
        return as_sole_key(fitter, view, sole, place);
    }
    wrapper envelope = place.is_root ? as_envelope(fitter, view, container) : (wrapper){0};
    return envelope.contents ? envelope : as_skeleton(fitter, view, container);
}

/* The object that a reading comes to, before the changes to its entries; or NULL. */
static const ff_value *object_of(const ff_reading *reading) {
    while (reading->inner && !reading->in_list) {
        reading = reading->inner;
    }
    return reading->kind == FF_OBJECT ? reading->value : NULL;
}

/* Whether taking it off would lose a name that matters to the call being fitted, if there is one.
 */
static bool names_another_action(const ff_fitter *fitter, wrapper found) {
    if (!fitter->tool.data || !found.detail) {
        return false;
    }
    ff_text name = ff_value_text(found.detail);
    return !ff_text_equal(name, fitter->tool) &&
           (strcmp(found.repair, "tool_call") == 0 || !ff_is_listed(name, empty_call_keys));
}

ff_reading *ff_fit_unwrapped(ff_fitter *fitter, const ff_view *view, const ff_value *container,
                             ff_fit_place place) {
    wrapper found = as_wrapper(fitter, view, container, place);
    if (!found.contents || place.wrappers >= FF_MOST_WRAPPERS || ff_is(found.contents, FF_NULLS) ||
        names_another_action(fitter, found)) {
        return NULL;
    }
    /* Providers write a call without arguments as "arguments": "". */
    static const ff_value no_arguments = {"{}", 2, FF_SINGLE(FF_OBJECT)};
    bool is_call = strcmp(found.repair, "tool_call") == 0;
    found.contents = is_call && ff_string_is(found.contents, "") ? &no_arguments : found.contents;
    place.is_unwrapped = true;
    place.stays_single |= ff_is(container, FF_ARRAYS);
    ff_reading *reading = ff_reading_through(fitter, found.repair, view, found.contents, place);
    if (!reading || !(view->named >> reading->kind & 1)) {
        return NULL;
    }
    const ff_value *object = object_of(reading);
    bool is_empty = object && ff_is_empty(object);
    if (object && !is_recognized(fitter, view, object) &&
        !(is_empty && (is_call || !found.detail || reading->fits > 1))) {
        return NULL;
    }
    reading->detail = found.detail;
    reading->reshapes = true;
    return reading;
}

static bool declares_every_key(ff_fitter *fitter, const ff_view *view, const ff_value *object) {
    FF_EACH_MEMBER(key, object) {
        if (!ff_find_restyled(fitter, view, ff_value_text(key))) {
            return false;
        }
    }
    return true;
}

ff_reading *ff_fit_open_wrapper(ff_fitter *fitter, const ff_view *view, const ff_value *object,
                                ff_fit_place place) {
    const ff_value *key = ff_sole_entry(object);
    ff_other_keys other_keys = ff_other_keys_of(fitter, view);
    if (!(fitter->fits & FF_FIT_WRAPPER) || other_keys == FF_OTHERS_RULED ||
        ff_role_of_sole_key(fitter, view, object) != FF_KEY_FOREIGN) {
        return NULL;
    }
    /* A key such as "author" may be the object's own, and hold something else that has a "name". */
    bool may_be_data = key && !says_nothing(ff_value_text(key), place);
    ff_reading *reading =
        may_be_data && !place.is_root ? NULL : ff_fit_unwrapped(fitter, view, object, place);
    if (!reading || reading->kind != FF_OBJECT) {
        return NULL;
    }
    reading->is_unclear |= may_be_data && other_keys == FF_OTHERS_UNSAID &&
                           !declares_every_key(fitter, view, object_of(reading));
    return reading;
}

ff_key_role ff_role_of_sole_key(ff_fitter *fitter, const ff_view *view, const ff_value *container) {
    const ff_value *key = ff_is(container, FF_OBJECTS) ? ff_sole_entry(container) : NULL;
    if (!key) {
        return FF_KEY_FOREIGN;
    }
    ff_views *views = &fitter->views;
    ff_property *property = ff_find_property(views, view, ff_value_text(key));
    property = property ? property : ff_find_restyled(fitter, view, ff_value_text(key));
    /* Where the property cannot hold an object, one under its name is the whole value. */
    const ff_view *own = property && property->key
                             ? ff_property_view(views, view, property)
                             : ff_member_view(views, view, ff_value_text(key));
    bool may_hold_object =
        own->accepts & FF_OBJECTS ||
        (own->accepts & FF_ARRAYS && ff_item_view(views, own, 0)->accepts & FF_OBJECTS);
    if (!property) {
        return own->named && may_hold_object ? FF_KEY_IN_MAP : FF_KEY_FOREIGN;
    }
    bool repeats_name = property->key && ff_member(key + 1, ff_value_text(property->key));
    bool may_nest = may_hold_object &&
                    (!repeats_name || ff_member_view(views, own, ff_value_text(key))->accepts != 0);
    return repeats_name && !may_nest ? FF_KEY_FOREIGN : FF_KEY_DECLARED;
}

bool ff_could_be_wrapping(const ff_view *view, ff_text key, bool is_root) {
    for (size_t i = 0; i < view->count; i++) {
        if (ff_could_echo_key(key, view->parts[i].node->source)) {
            return true;
        }
    }
    return is_root && (ff_is_listed(key, tool_name_keys) || ff_is_listed(key, call_keys));
}
