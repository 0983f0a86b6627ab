/* Fits a container entry by entry. */
#include "extract/fit/names.h"
#include "json/writer.h"

enum {
    STEPS_PER_ENTRY = 8
};

/* The changes to one container, as they are found. */
typedef struct change_list {
    ff_reading *reading;
    ff_change *last;
    size_t count; /* Of the entries so far */
    /* Once there are more fits than a result lists, each further entry is written here and its
     * readings are forgotten, so that memory does not grow with the number of fits. */
    const ff_value *rest;
    ff_buffer rest_json;
    size_t rest_fits;
    ff_readings *outer_readings;
    ff_readings readings;
} change_list;

/* A key that spells one of the view's properties in another style. */
typedef struct renaming {
    const ff_value *key;
    ff_property *property;
    struct renaming *next;
} renaming;

/* One object under one view. */
typedef struct object_fit {
    const ff_view *view;
    ff_reading *reading;
    ff_other_keys other_keys;
    const ff_properties *properties;
    ff_property *expected; /* For ff_next_property() */
    ff_key_marks *marks;
    size_t number;   /* Tells this object's marks from those of earlier ones */
    size_t declared; /* The keys that name a property, */
    size_t required; /* and those that name a required one */
} object_fit;

static const ff_value null_value = {"null\0\0\0\0\0\0\0\0\0\0\0\0", 4, FF_SINGLE(FF_NULL)};

static void append_change(ff_fitter *fitter, change_list *list, ff_change change) {
    ff_change *added = ff_fitter_allocate(fitter, sizeof *added);
    if (!added) {
        return;
    }
    *added = change;
    if (list->last) {
        list->last->next = added;
    } else {
        list->reading->changes = added;
    }
    list->last = added;
}

/* Call it before each entry is fitted. */
FF_INLINE void begin_entry(ff_fitter *fitter, change_list *list, const ff_value *entry) {
    if (!list->rest && list->reading->fits > fitter->context->limits.repairs) {
        list->rest = entry;
        list->rest_json.allocator = list->readings.arena.allocator = fitter->text.allocator;
        list->outer_readings = fitter->readings;
        fitter->outer_bytes += fitter->readings->arena.total;
        fitter->readings = &list->readings;
    }
    if (list->rest) {
        ff_fitter_forget(fitter);
    }
}

FF_INLINE void end_entry(ff_fitter *fitter, change_list *list, ff_change change) {
    ff_reading *reading = list->reading;
    list->count++;
    uint32_t fits = (change.dropped_as != NULL) + (change.new_key != NULL);
    if (change.reading) {
        fits += change.reading->fits;
        reading->flaws = FF_MIN(reading->flaws + change.reading->flaws, INT32_MAX);
        reading->drops += change.reading->drops;
        reading->is_unclear |= change.reading->is_unclear;
        reading->is_foreign |= change.reading->is_foreign;
    }
    reading->fits += fits;
    if (list->rest) {
        list->rest_fits += fits;
        ff_reading_writer writer = ff_writer_to(fitter, &list->rest_json);
        ff_write_entry(&writer, reading->value, &change);
    } else if (fits > 0 || change.reading) {
        append_change(fitter, list, change);
    }
}

static void end_entries(ff_fitter *fitter, change_list *list) {
    if (!list->rest) {
        return;
    }
    ff_fitter_forget(fitter);
    fitter->readings = list->outer_readings;
    fitter->outer_bytes -= fitter->readings->arena.total;
    ff_arena_free(&list->readings.arena);
    ff_fitter_spend(fitter, list->rest_json.length / 4);
    ff_written_entries *rest = ff_fitter_allocate(fitter, sizeof *rest);
    ff_text json = ff_arena_copy(&fitter->readings->arena, ff_buffer_text(&list->rest_json));
    ff_buffer_free(&list->rest_json);
    if (rest && json.data) {
        *rest = (ff_written_entries){list->rest, json, list->rest_fits};
        list->reading->rest = rest;
    } else {
        fitter->halt = FORMFIT_NO_MEMORY;
    }
}

static void fit_items(ff_fitter *fitter, const ff_view *view, change_list *list) {
    size_t prefix = 0;
    for (size_t i = 0; i < view->count; i++) {
        const ff_array_rules *rules = view->parts[i].node->array;
        prefix = rules ? FF_MAX(prefix, rules->prefix_count) : prefix;
    }
    const ff_view *item_view = NULL;
    size_t index = 0;
    FF_EACH_ITEM(item, list->reading->value) {
        item_view = index <= prefix ? ff_item_view(&fitter->views, view, index) : item_view;
        /* For a list of lists, [1, 2] could be [[1, 2]] as well as [[1], [2]]. */
        ff_fit_place place = {.stays_single = index++ >= prefix};
        if (fitter->halt != FORMFIT_VALID) {
            break;
        }
        begin_entry(fitter, list, item);
        const ff_reading *reading = ff_fit_value(fitter, item_view, item, place);
        end_entry(fitter, list, (ff_change){.entry = item, .reading = reading});
    }
    end_entries(fitter, list);
}

/* Marks the properties that the object has, and lists the keys that are like the others. */
static renaming *survey_keys(ff_fitter *fitter, object_fit *own) {
    renaming *first = NULL;
    renaming **last = &first;
    FF_EACH_MEMBER(key, own->reading->value) {
        ff_property *property = ff_next_property(own->properties, &own->expected, key);
        if (property) {
            own->marks[property->index].present = own->number;
            own->declared++;
            own->required += property->required;
        } else if (fitter->fits & FF_FIT_KEY_STYLE &&
                   (property = ff_find_restyled(fitter, own->view, ff_value_text(key))) &&
                   property->key && (*last = ff_fitter_allocate(fitter, sizeof **last))) {
            ff_key_marks *marks = &own->marks[property->index];
            marks->contested = marks->claimed == own->number ? own->number : marks->contested;
            marks->claimed = own->number;
            **last = (renaming){.key = key, .property = property};
            last = &(*last)->next;
        }
    }
    return first;
}

/* Whether the key cannot be one of the object's own. */
static bool must_be_renamed(ff_fitter *fitter, const object_fit *own, const renaming *candidate) {
    bool is_unplaced = own->other_keys != FF_OTHERS_RULED;
    for (size_t i = 0; i < own->view->count; i++) {
        is_unplaced |= own->view->parts[i].node->unevaluated_properties != NULL;
    }
    const ff_view *view = ff_member_view(&fitter->views, own->view, ff_value_text(candidate->key));
    return candidate->property->required || (is_unplaced && view->count == 0) ||
           !ff_passes(fitter, view, candidate->key + 1);
}

/* Keeps the renamings that have one reading. An object with `additionalProperties` keeps its keys,
 * unless one of them must be renamed, which shows it to be written in another style. */
static renaming *settle_renamings(ff_fitter *fitter, object_fit *own, renaming *first) {
    bool has_other_style = false;
    for (renaming **link = &first; *link;) {
        const ff_key_marks *marks = &own->marks[(*link)->property->index];
        bool is_absent = marks->present != own->number;
        bool is_clear = is_absent && marks->contested != own->number;
        bool must = is_clear && must_be_renamed(fitter, own, *link);
        ff_text name = ff_value_text((*link)->key);
        has_other_style |= must;
        /* A space around a key is no style that another key could share. */
        if (must || (is_clear && ff_text_trimmed(name).length == name.length)) {
            link = &(*link)->next;
        } else {
            own->reading->is_unclear |=
                is_absent && !is_clear && own->other_keys != FF_OTHERS_RULED;
            *link = (*link)->next;
        }
    }
    for (const renaming *kept = first; has_other_style && kept; kept = kept->next) {
        own->marks[kept->property->index].present = own->number;
        own->declared++;
        own->required += kept->property->required;
    }
    return has_other_style ? first : NULL;
}

/* Counts the required properties that are missing, and lists those for which null may stand. */
static ff_change *find_omissions(ff_fitter *fitter, const object_fit *own) {
    const ff_properties *properties = own->properties;
    ff_change *first = NULL;
    ff_change **last = &first;
    size_t required = ff_required_count(fitter, own->view);
    size_t missing = required - FF_MIN(own->required, required);
    if (missing == 0 || !(fitter->fits & FF_FIT_OMITTED_NULL)) {
        own->reading->flaws += (uint32_t)missing;
        return NULL;
    }
    ff_fitter_spend(fitter, properties->by_name.count);
    for (ff_property *property = properties->first; property; property = property->next) {
        if (!property->required || own->marks[property->index].present == own->number) {
            continue;
        }
        const ff_view *view = ff_property_view(&fitter->views, own->view, property);
        if (view->count > 0 && ff_passes(fitter, view, &null_value) &&
            (*last = ff_fitter_allocate(fitter, sizeof **last))) {
            ff_fitter_spend(fitter, sizeof **last + property->key->length);
            (*last)->new_key = property->key;
            last = &(*last)->next;
        } else {
            own->reading->flaws++;
        }
    }
    return first;
}

static ff_change fit_member(ff_fitter *fitter, object_fit *own, const ff_value *key,
                            ff_property *renamed) {
    ff_views *views = &fitter->views;
    ff_text name = ff_value_text(key);
    ff_property *property =
        renamed ? renamed : ff_next_property(own->properties, &own->expected, key);
    const ff_view *view = property && property->view ? property->view
                          : property                 ? ff_property_view(views, own->view, property)
                                                     : ff_member_view(views, own->view, name);
    ff_change change = {.entry = key, .new_key = renamed ? renamed->key : NULL};
    /* In a map the key is data, so its null stays. */
    bool is_optional = property ? !property->required : view->accepts == 0;
    if (!property && view->count == 0 && own->other_keys == FF_OTHERS_DROPPED &&
        fitter->fits & FF_FIT_DROP_EXTRA) {
        change.dropped_as = "member_dropped";
        own->reading->drops++;
        /* A key that restyles several properties was meant for one of them. */
        const ff_property *alike = ff_find_restyled(fitter, own->view, name);
        own->reading->is_unclear |= alike && !alike->key;
    } else if (ff_is(key + 1, FF_NULLS) && is_optional && fitter->fits & FF_FIT_DROP_NULL &&
               !ff_passes(fitter, view, key + 1)) {
        change.dropped_as = "null_dropped";
    } else if (ff_is(key + 1, FF_CONTAINERS) || !ff_passes_unseen(view, ff_kind_of(key + 1))) {
        change.reading = ff_fit_value(fitter, view, key + 1, (ff_fit_place){.key = key});
    }
    return change;
}

static void fit_members(ff_fitter *fitter, const ff_view *view, change_list *list) {
    object_fit own = {.view = view,
                      .reading = list->reading,
                      .properties = ff_view_properties(&fitter->views, view),
                      .other_keys = ff_other_keys_of(fitter, view),
                      .marks = ff_key_marks_of(fitter, view),
                      .number = ++fitter->objects};
    if (!own.marks || ff_fitter_halted(fitter)) {
        return;
    }
    /* The marks are used up before any value is fitted, since that may set them again. */
    const renaming *renamings = settle_renamings(fitter, &own, survey_keys(fitter, &own));
    const ff_change *omissions = find_omissions(fitter, &own);
    FF_EACH_MEMBER(key, own.reading->value) {
        ff_property *renamed = renamings && renamings->key == key ? renamings->property : NULL;
        renamings = renamed ? renamings->next : renamings;
        begin_entry(fitter, list, key);
        end_entry(fitter, list, fit_member(fitter, &own, key, renamed));
    }
    end_entries(fitter, list);
    for (; omissions; omissions = omissions->next) {
        append_change(fitter, list, (ff_change){.new_key = omissions->new_key});
    }
    if (own.declared == 0 && own.reading->drops > 0 && own.other_keys == FF_OTHERS_DROPPED) {
        own.reading->is_foreign = true;
        own.reading->flaws++;
    }
}

ff_reading *ff_fit_entries(ff_fitter *fitter, const ff_view *view, const ff_value *container) {
    change_list list = {.reading = ff_new_reading(fitter, container, NULL)};
    fitter->nesting++;
    if (list.reading && ff_is(container, FF_OBJECTS)) {
        fit_members(fitter, view, &list);
    } else if (list.reading) {
        fit_items(fitter, view, &list);
    }
    fitter->nesting--;
    ff_fitter_spend(fitter, STEPS_PER_ENTRY * (list.count + 2));
    return list.reading;
}
