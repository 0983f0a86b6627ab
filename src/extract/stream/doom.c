#include "extract/stream/doom.h"

#include "extract/fit/names.h"
#include "extract/mend/escapes.h"
#include "json/number.h"

enum {
    /* With more ways than this to read one container, any is taken to be possible. */
    MOST_WAYS = 64,
    FEW_WAYS = 4,
    STEPS_PER_WAY = 16,
    MOST_UNIONS = 16,
    /* Containers are judged again as wholes up to this many times the bytes that have arrived. */
    MOST_JUDGEMENTS = 4
};

/* The entry that has just opened or completed in the last container. */
typedef struct entry {
    const ff_value *key; /* Or NULL for an item */
    size_t index;
} entry;

/* What an entry may be fitted to in one way. With no view, and not free, it has no place. */
typedef struct targets {
    const ff_view *views[2];
    const ff_property *property; /* That its key names, or NULL */
    bool is_free;                /* Anything will do. */
} targets;

void ff_doom_init(ff_doom *doom, const formfit_allocator *allocator) {
    *doom = (ff_doom){.key.allocator = allocator, .value.allocator = allocator};
}

void ff_doom_free(ff_doom *doom) {
    ff_release(doom->key.allocator, doom->ways);
    ff_release(doom->key.allocator, doom->firsts);
    ff_document_free(&doom->key);
    ff_document_free(&doom->value);
}

FF_INLINE ff_kind kind_of_json(ff_text json) {
    static const uint8_t kinds[128] = {['"'] = FF_STRING, ['{'] = FF_OBJECT, ['['] = FF_ARRAY,
                                       ['t'] = FF_TRUE,   ['f'] = FF_FALSE,  ['n'] = FF_NULL};
    char first = json.data[0];
    return first == '-' || ff_is_digit(first) ? ff_number_kind(json) : (ff_kind)kinds[first & 127];
}

/* A scalar of plain ASCII is described in `plain`, and anything else is read into `document`. */
static const ff_value *read_part(ff_fitter *fitter, ff_text json, ff_kind kind, ff_value *plain,
                                 ff_document *document) {
    ff_text text = kind == FF_STRING ? (ff_text){json.data + 1, json.length - 2} : json;
    if (kind < FF_STRING || (kind == FF_STRING && ff_is_plain_ascii(text))) {
        *plain = (ff_value){text.data, (uint32_t)text.length, FF_SINGLE(kind)};
        return plain;
    }
    ff_syntax syntax = ff_read(document, json, &fitter->context->limits);
    fitter->halt = syntax == FF_SYNTAX_NO_MEMORY ? FORMFIT_NO_MEMORY : fitter->halt;
    return syntax == FF_SYNTAX_OK ? document->root : NULL;
}

FF_INLINE entry entry_of(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender) {
    const ff_mend_frame *frame = &mender->frames[doom->depth - 1];
    entry found = {.index = frame->count - 1};
    if (frame->closer == '}') {
        ff_text key = {mender->json.data + frame->key_start, frame->key_end - frame->key_start};
        found.key = read_part(fitter, key, FF_STRING, &doom->plain_key, &doom->key);
        doom->is_off |= !found.key;
    }
    return found;
}

static targets targets_in_wrapper(ff_way *way, entry at) {
    if (!at.key) {
        return (targets){.views = {at.index == 0 ? way->view : NULL}};
    }
    if (ff_could_be_wrapping(way->view, ff_value_text(at.key), way->is_root)) {
        return (targets){.is_free = true};
    }
    /* The same key may come twice, so a count of the entries would not do. */
    uint32_t hash = (uint32_t)ff_hash_padded(at.key->text, at.key->length) | 1;
    bool is_second = way->contents_key && way->contents_key != hash;
    way->contents_key = hash;
    return (targets){.views = {is_second ? NULL : way->view}};
}

static const ff_view *view_of_item(ff_fitter *fitter, ff_way *way, size_t index) {
    if (!way->item_view) {
        size_t prefix = 0;
        way->most_items = FF_UNBOUNDED;
        for (size_t i = 0; i < way->view->count; i++) {
            const ff_array_rules *rules = way->view->parts[i].node->array;
            way->most_items = rules ? FF_MIN(way->most_items, rules->max_items) : way->most_items;
            prefix = rules ? FF_MAX(prefix, rules->prefix_count) : prefix;
        }
        const ff_view *view = ff_item_view(&fitter->views, way->view, index);
        if (index < prefix) {
            return view;
        }
        way->item_view = view;
    }
    return way->item_view;
}

static targets targets_of_undeclared(ff_fitter *fitter, const ff_way *way, ff_text name) {
    ff_views *views = &fitter->views;
    const ff_view *own = ff_member_view(views, way->view, name);
    ff_property *property = ff_find_restyled(fitter, way->view, name);
    if (property && property->key) {
        return (targets){.views = {ff_property_view(views, way->view, property), own}};
    }
    return (targets){{own}, .is_free = property || (way->view->has_conditions && own->accepts)};
}

FF_INLINE targets targets_of_member(ff_fitter *fitter, ff_way *way, const ff_value *key) {
    ff_views *views = &fitter->views;
    way->properties = way->properties ? way->properties : ff_view_properties(views, way->view);
    ff_property *property = ff_next_property(way->properties, &way->next_property, key);
    if (!property) {
        return targets_of_undeclared(fitter, way, ff_value_text(key));
    }
    return (targets){
        {property->view ? property->view : ff_property_view(views, way->view, property)},
        .property = property};
}

FF_INLINE targets targets_of(ff_doom *doom, ff_fitter *fitter, ff_way *way, entry at) {
    if (!way->view) {
        return (targets){.is_free = true};
    }
    if (way->is_wrapper) {
        return targets_in_wrapper(way, at);
    }
    if (at.key) {
        return targets_of_member(fitter, way, at.key);
    }
    const ff_view *view = view_of_item(fitter, way, at.index);
    if (at.index >= way->most_items) {
        doom->cause.most_items = doom->cause.view ? SIZE_MAX : way->most_items;
        view = NULL;
    }
    return (targets){.views = {view}};
}

FF_INLINE void add_way(ff_doom *doom, ff_fitter *fitter, ff_way way) {
    if (doom->way_count - doom->firsts[doom->depth] >= MOST_WAYS) {
        const ff_way *last = &doom->ways[doom->way_count - 1];
        if (!last->view && last->parent == way.parent) {
            return;
        }
        way.view = NULL;
    }
    if (!FF_RESERVE(doom->key.allocator, doom->ways, doom->way_capacity, doom->way_count + 1)) {
        fitter->halt = FORMFIT_NO_MEMORY;
        return;
    }
    way.is_possible = true;
    way.is_certain &= way.view && !way.view->has_conditions;
    doom->ways[doom->way_count++] = way;
}

/* Adds each way in which a container of `kind` could be fitted to `base.view`. */
static void add_ways(ff_doom *doom, ff_fitter *fitter, ff_way base, ff_kinds kind,
                     unsigned unions) {
    const ff_view *view = base.view;
    bool is_full = doom->way_count - doom->firsts[doom->depth] >= MOST_WAYS;
    if (!view || view->count == 0 || unions > MOST_UNIONS || is_full ||
        !ff_evaluator_spend(fitter->views.evaluator, 1)) {
        add_way(doom, fitter, (ff_way){.parent = base.parent});
        return;
    }
    const ff_scope *scope = NULL;
    const ff_step *step =
        view->has_unions ? ff_view_open_union(&fitter->views, view, NULL, &scope) : NULL;
    for (uint32_t b = 0; step && b < step->count && fitter->halt == FORMFIT_VALID; b++) {
        ff_fitter_spend(fitter, STEPS_PER_WAY);
        base.view = ff_view_with(&fitter->views, view, step->branches[b], scope);
        add_ways(doom, fitter, base, kind, unions + 1);
    }
    if (step || view->accepts == 0) {
        return;
    }
    if (view->accepts & kind) {
        add_way(doom, fitter, base);
    }
    if (kind == FF_OBJECTS && view->named & FF_ARRAYS) {
        ff_way item = base;
        item.view = ff_item_view(&fitter->views, view, 0);
        item.is_certain &= !view->has_conditions;
        add_ways(doom, fitter, item, kind, unions + MOST_UNIONS / 4);
    }
    if (doom->follows_wrappers) {
        base.is_wrapper = true;
        add_way(doom, fitter, base);
    }
}

/* A way of an outer container stays possible only while one of its children does. */
static void rule_out_parents(ff_doom *doom) {
    size_t end = doom->way_count;
    for (size_t depth = doom->depth; depth-- > 0; end = doom->firsts[depth]) {
        bool is_innermost = depth + 1 == doom->depth;
        bool has_changed = is_innermost;
        bool has_possible = false;
        for (ff_way *way = doom->ways + doom->firsts[depth]; way < doom->ways + end; way++) {
            bool stays = is_innermost || way->has_possible_child;
            has_changed |= way->is_possible && !stays;
            way->is_possible &= stays;
            way->has_possible_child = false;
            has_possible |= way->is_possible;
        }
        doom->is_doomed |= !has_possible;
        if (!has_possible || !has_changed || depth == 0) {
            return;
        }
        for (ff_way *way = doom->ways + doom->firsts[depth]; way < doom->ways + end; way++) {
            doom->ways[way->parent].has_possible_child |= way->is_possible;
        }
    }
}

FF_INLINE void end_event(ff_doom *doom, ff_fitter *fitter) {
    size_t ways = doom->way_count - doom->firsts[doom->depth - 1];
    /* This also sees whether the budget has cut a view short, which then proves nothing. */
    if (doom->is_doomed || ways > FEW_WAYS) {
        ff_fitter_spend(fitter, STEPS_PER_WAY * ways);
    }
    doom->is_off |= doom->is_doomed ? ff_fitter_halted(fitter) : fitter->halt != FORMFIT_VALID;
    doom->is_doomed &= !doom->is_off;
}

static void note_cause(ff_doom *doom, const ff_way *way, const targets *found) {
    ff_doom_cause *cause = &doom->cause;
    bool is_first = !cause->view && cause->most_items == SIZE_MAX;
    if (found->views[0] && (is_first || (cause->is_in_wrapper && !way->is_wrapper))) {
        cause->view = found->views[0];
        cause->is_in_wrapper = way->is_wrapper;
    }
}

void ff_doom_opened(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender) {
    if (mender->state.depth == 1) {
        doom->depth = doom->way_count = doom->judged_bytes = 0;
        doom->is_doomed = doom->is_off = doom->is_whole = false;
    }
    if (doom->is_off || doom->is_doomed) {
        return;
    }
    if (!FF_RESERVE(doom->key.allocator, doom->firsts, doom->first_capacity, doom->depth + 1) ||
        !FF_RESERVE(doom->key.allocator, doom->ways, doom->way_capacity, 1)) {
        fitter->halt = FORMFIT_NO_MEMORY;
        doom->is_off = true;
        return;
    }
    doom->cause = (ff_doom_cause){.most_items = SIZE_MAX};
    ff_kinds kind = mender->frames[doom->depth].closer == '}' ? FF_OBJECTS : FF_ARRAYS;
    size_t end = doom->firsts[doom->depth] = doom->way_count;
    if (doom->depth == 0) {
        add_ways(doom, fitter,
                 (ff_way){.view = ff_root_view(fitter), .is_certain = true, .is_root = true}, kind,
                 0);
    }
    bool has_childless = false;
    entry at = doom->depth > 0 ? entry_of(doom, fitter, mender) : (entry){0};
    for (size_t i = doom->depth > 0 ? doom->firsts[doom->depth - 1] : end; i < end; i++) {
        if (!doom->ways[i].is_possible || doom->is_off) {
            continue;
        }
        /* Its key is looked for again when it completes. */
        ff_property *expected = doom->ways[i].next_property;
        targets found = targets_of(doom, fitter, &doom->ways[i], at);
        doom->ways[i].next_property = expected;
        note_cause(doom, &doom->ways[i], &found);
        size_t count = doom->way_count;
        const ff_way *way = &doom->ways[i];
        ff_way child = {
            .parent = i, .is_certain = way->is_certain, .is_root = way->is_root && way->is_wrapper};
        if (found.is_free) {
            add_way(doom, fitter, child);
        }
        for (size_t v = 0; !found.is_free && v < FF_COUNT(found.views) && found.views[v]; v++) {
            child.view = found.views[v];
            add_ways(doom, fitter, child, kind, 0);
        }
        has_childless |= doom->way_count == count;
    }
    doom->depth++;
    if (has_childless || doom->depth == 1) {
        rule_out_parents(doom);
    }
    end_event(doom, fitter);
}

/* Whether a container that has closed needs no judgement beyond that of each of its entries. */
static bool is_whole(const ff_way *way, bool is_object, size_t count) {
    if (!way->view || way->is_wrapper) {
        return !way->view;
    }
    for (size_t i = 0; i < way->view->count; i++) {
        const ff_node *node = way->view->parts[i].node;
        const ff_object_rules *object = is_object ? node->object : NULL;
        const ff_array_rules *array = is_object ? NULL : node->array;
        bool only_refers = !node->steps || (node->steps->operation == FF_REF && !node->steps->next);
        if (!only_refers || node->choices || node->needs_tracking ||
            (object && (object->has_rare_rules || way->required_seen < object->required_count)) ||
            (array && (array->unique || array->contains || count < array->min_items))) {
            return false;
        }
    }
    return true;
}

/* Forgets the ways of the container that has closed, and tells their parents which were whole. */
static void close_ways(ff_doom *doom, const ff_mender *mender) {
    const ff_mend_frame *frame = &mender->frames[--doom->depth];
    for (size_t i = doom->firsts[doom->depth]; i < doom->way_count; i++) {
        const ff_way *way = &doom->ways[i];
        bool *whole = doom->depth > 0 ? &doom->ways[way->parent].has_whole_child : &doom->is_whole;
        *whole |= way->is_possible && is_whole(way, frame->closer == '}', frame->count);
    }
    doom->way_count = doom->firsts[doom->depth];
}

/* Under a condition the fit may have guidance that this view lacks, unless it leaves no choice. */
static bool can_judge(const ff_way *way, const ff_view *view, const ff_value *value) {
    if (way->is_certain || view->accepts == 0) {
        return true;
    }
    bool takes_no_text = !(view->accepts & (FF_STRINGS | FF_ARRAYS));
    return !ff_is(value, FF_CONTAINERS) && !view->has_conditions &&
           (takes_no_text || (view->has_choices && ff_is(value, FF_STRINGS)));
}

/* The value that has completed, or NULL if it is not to be judged. */
static const ff_value *read_value(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender,
                                  ff_text json, ff_kind kind) {
    /* The fit may use a number as the reply spelt it, which its JSON does not show. */
    size_t respelt = mender->state.respelling_count;
    size_t cost = kind >= FF_ARRAY ? json.length : 0;
    if (doom->judged_bytes + cost > MOST_JUDGEMENTS * mender->json.length ||
        (respelt > 0 &&
         mender->respellings[respelt - 1].json_offset >= mender->json.length - json.length)) {
        return NULL;
    }
    doom->judged_bytes += cost;
    ff_evaluator_forget(fitter->views.evaluator);
    return read_part(fitter, json, kind, &doom->plain_value, &doom->value);
}

static bool could_fit(ff_fitter *fitter, const ff_way *way, const targets *found, entry at,
                      const ff_value *value) {
    bool may_be_dropped = at.key && !way->is_wrapper && ff_is(value, FF_NULLS) &&
                          !(found->property && found->property->required);
    if (!value || may_be_dropped || (way->is_wrapper && ff_string_is(value, ""))) {
        return true;
    }
    for (size_t v = 0; v < FF_COUNT(found->views) && found->views[v]; v++) {
        const ff_view *view = found->views[v];
        if (!can_judge(way, view, value) || ff_passes(fitter, view, value)) {
            return true;
        }
        ff_fitter_forget(fitter);
        ff_fit_place place = {.key = at.key, .is_root = true};
        const ff_reading *reading = ff_search(fitter, view, value, place, false);
        if (!reading || reading->flaws == 0) {
            return true;
        }
    }
    return false;
}

/* Returns whether it has ruled out a way. */
static bool judge_entry(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender, ff_text json,
                        ff_kind kind) {
    entry at = entry_of(doom, fitter, mender);
    bool is_read = false;
    bool has_fitted = false;
    bool has_ruled_out = false;
    for (size_t i = doom->firsts[doom->depth - 1]; i < doom->way_count && !doom->is_off; i++) {
        ff_way *way = &doom->ways[i];
        bool has_whole_child = way->has_whole_child;
        way->has_whole_child = false;
        if (!way->is_possible) {
            continue;
        }
        targets found = targets_of(doom, fitter, way, at);
        const ff_view *view = found.views[0];
        way->required_seen += found.property && found.property->required;
        /* Few objects with one key so far turn out to be wrappers. A second key rules that out
         * cheaply, so the entry is not judged for this way. */
        bool fits = found.is_free || has_whole_child || (view && way->is_wrapper && has_fitted) ||
                    (view && ff_passes_unseen(view, kind));
        if (!fits && view) {
            doom->cause.value =
                is_read ? doom->cause.value : read_value(doom, fitter, mender, json, kind);
            is_read = true;
            fits = could_fit(fitter, way, &found, at, doom->cause.value);
        }
        if (!fits) {
            way->is_possible = false;
            note_cause(doom, way, &found);
        }
        has_fitted |= fits;
        has_ruled_out |= !fits;
    }
    return has_ruled_out;
}

void ff_doom_completed(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender,
                       size_t json_start) {
    if (doom->is_off || doom->is_doomed) {
        return;
    }
    ff_text json = {mender->json.data + json_start, mender->json.length - json_start};
    ff_kind kind = kind_of_json(json);
    /* The first line of a list without brackets completes with no ways of its own. */
    if (kind >= FF_ARRAY && doom->depth > mender->state.depth) {
        close_ways(doom, mender);
    }
    if (mender->state.depth == 0) {
        return; /* The root's own verdict follows at once. */
    }
    doom->cause = (ff_doom_cause){.most_items = SIZE_MAX};
    if (judge_entry(doom, fitter, mender, json, kind)) {
        rule_out_parents(doom);
    }
    end_event(doom, fitter);
}
