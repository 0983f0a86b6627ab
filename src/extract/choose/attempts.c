#include "extract/choose/attempts.h"

#include "extract/choose/cues.h"
#include "extract/fit/names.h"

bool ff_is_amid_text(const ff_job *job, const ff_candidate *candidate) {
    ff_source source = {.data = job->reply.data, .length = job->reply.length};
    int next = ff_peek(&source, ff_skip_indent(&source, candidate->end));
    return !candidate->is_fenced && (candidate->is_inline || ff_is_letter(next) || next == ':');
}

bool ff_is_aside(const ff_job *job, const ff_candidate *candidate, const ff_value *value) {
    ff_text after = ff_text_from(job->reply, candidate->end);
    bool is_footnote = !candidate->is_inline && !ff_is_lower(ff_byte_at(after, 1));
    bool is_citation =
        value + 2 == ff_after(value) && ff_is(value + 1, FF_INTEGERS) &&
        (is_footnote || (candidate->start > 0 && job->reply.data[candidate->start - 1] == ']') ||
         ff_is_among(ff_byte_at(after, 0), ",["));
    return ff_is_empty(value) || (is_citation && !(ff_lead_of(job, candidate).senses & FF_ASSERTS));
}

/* Looks a few levels down too, since a failed answer may be in a wrapper or a list. */
static bool has_declared_key(ff_fitter *fitter, const ff_view *view, const ff_value *value,
                             int levels) {
    if (levels == 0 || !ff_is(value, FF_CONTAINERS) || ff_is_empty(value)) {
        return false;
    }
    if (ff_is(value, FF_ARRAYS)) {
        return has_declared_key(fitter, view, value + 1, levels - 1);
    }
    FF_EACH_MEMBER(key, value) {
        if (ff_find_restyled(fitter, view, ff_value_text(key)) ||
            has_declared_key(fitter, view, key + 1, levels - 1)) {
            return true;
        }
    }
    return false;
}

bool ff_is_recognized(const ff_job *job, const ff_value *value) {
    const int levels = 4;
    ff_views *views = &job->scratch->fitter.views;
    const ff_view *view = ff_wide_view_of(views, job->extraction->schema->root, NULL);
    const ff_view *items = ff_item_view(views, view, 0);
    if (!ff_view_properties(views, view)->first && items->count > 0) {
        view = ff_wide_view_of(views, items->parts[0].node, items->parts[0].scope);
    }
    if (has_declared_key(&job->scratch->fitter, view, value, levels)) {
        return true;
    }
    return ff_is(value, job->wanted) &&
           !(ff_is(value, FF_OBJECTS) && ff_view_properties(views, view)->first);
}

bool ff_admits_bare_text(const ff_job *job, const ff_value *value) {
    const ff_view *view =
        ff_wide_view_of(&job->scratch->fitter.views, job->extraction->schema->root, NULL);
    bool is_shaped = false;
    bool has_choices = false;
    for (size_t i = 0; i < view->count; i++) {
        const ff_string_rules *rules = view->parts[i].node->string;
        is_shaped |= rules && (rules->pattern || rules->format) && !view->has_unions;
        has_choices |= view->parts[i].node->choices != NULL;
    }
    ff_text text = ff_value_text(value);
    return (has_choices && ff_look_up_word(&job->scratch->fitter.listed_words, text)) ||
           (!memchr(text.data, ' ', text.length) &&
            (is_shaped || (job->wanted & FF_STRINGS && !(job->wanted & FF_CONTAINERS))));
}
