#include "adapt/emitting/annotations.h"

#include "json/writer.h"

enum {
    LONGEST_DEFAULT = 200
};

ff_default_use ff_use_of_default(const ff_target *target, const ff_slot *slot,
                                 const ff_value *value) {
    if (ff_is(value, FF_NULLS)) {
        return FF_DEFAULT_UNSAID;
    }
    bool is_empty_list = ff_is(value, FF_ARRAYS) && ff_is_empty(value);
    FF_EACH_VARIANT(variant, slot) {
        const ff_shape *shape = variant->shape;
        if (!ff_is(value, shape->kinds)) {
            continue;
        }
        if (!shape->reshapes || (is_empty_list && shape->meaning == FF_PLAIN)) {
            return ff_takes(target, FF_KEYWORD_DEFAULT) ? FF_DEFAULT_AS_KEYWORD
                                                        : FF_DEFAULT_IN_WORDS;
        }
        return ff_is(value, FF_CONTAINERS) ? FF_DEFAULT_UNSAID : FF_DEFAULT_IN_WORDS;
    }
    return FF_DEFAULT_IN_WORDS;
}

FF_INLINE bool is_spacing(char c) {
    return c == ' ' || c == '_' || c == '-';
}

/* Whether the two differ only in letter case and spacing. */
static bool spells(const ff_value *title, ff_text name) {
    size_t i = 0;
    size_t j = 0;
    while (i < title->length && j < name.length) {
        char one = title->text[i];
        char other = name.data[j];
        if (one == other || ff_lower(one) == ff_lower(other)) {
            i++;
            j++;
        } else if (is_spacing(one) || is_spacing(other)) {
            i += is_spacing(one);
            j += is_spacing(other);
        } else {
            return false;
        }
    }
    return i == title->length && j == name.length;
}

bool ff_sends_title(const formfit_adapter *adapter, const ff_node *node, const ff_value *title,
                    const ff_field *field) {
    if (adapter->as_tool && adapter->target->no_titles_in_tools) {
        /* The root's title is a name such as "searchArguments". */
        return node != adapter->shown->root && !spells(title, ff_key_of(node));
    }
    return !field || !spells(title, field->name);
}

static bool has_term(const ff_shape *shape, const ff_node *node) {
    FF_EACH_TERM(term, shape->parts->terms) {
        if (term->node == node) {
            return true;
        }
    }
    return false;
}

FF_INLINE void read_node(ff_describer *d, const ff_node *node, const ff_emit_site *at,
                         ff_annotations *found) {
    ff_buffer *words = d->words;
    int64_t work = *d->work;
    if (!ff_is(node->source, FF_OBJECTS) || work < 0) {
        return;
    }
    FF_EACH_MEMBER(key, node->source) {
        const ff_value *value = key + 1;
        ff_text name = ff_value_text(key);
        work--;
        if (ff_text_is(name, "description") && ff_is(value, FF_STRINGS)) {
            ff_text text = ff_value_text(value);
            if (!ff_text_equal(text, (ff_text){words->data, words->length}) && ff_may_say(d, key)) {
                ff_start_sentence(words);
                ff_put_text(words, text);
            }
        } else if (ff_text_is(name, "title") && !found->title && ff_is(value, FF_STRINGS)) {
            work -= value->length / 16;
            found->title = ff_sends_title(d->adapter, node, value, at->field) ? value : NULL;
        } else if (ff_text_is(name, "default") && !found->default_value) {
            found->default_value = value;
        }
    }
    *d->work = work;
}

FF_INLINE void read_terms(ff_describer *d, ff_terms terms, const ff_emit_site *at,
                          ff_annotations *found) {
    FF_EACH_TERM(term, terms) {
        if (!at->referred || !has_term(at->referred, term->node)) {
            read_node(d, term->node, at, found);
        }
    }
}

static void say_default(ff_describer *d, const ff_slot *slot, const ff_value *value) {
    const ff_slot_variant *labels = ff_variant_with(slot, FF_LABEL, FF_STRINGS);
    const ff_constant *constant =
        labels ? ff_constant_of(d->context, labels->shape->parts, value) : NULL;
    ff_start_sentence(d->words);
    ff_put(d->words, "Default: ");
    if (constant) {
        ff_write_string(d->words, constant->label);
    } else {
        ff_write_excerpt(d->words, value, LONGEST_DEFAULT);
    }
    ff_put_char(d->words, '.');
}

ff_annotations ff_annotations_at(ff_describer *d, const ff_emit_site *at) {
    const ff_target *target = d->adapter->target;
    ff_annotations found = {0};
    d->words->length = 0;
    read_terms(d, at->terms[0], at, &found);
    if (at->terms[1].count > 0) {
        const ff_value *outer_title = found.title;
        found.title = at->is_branch ? NULL : outer_title;
        read_terms(d, at->terms[1], at, &found);
        found.title = found.title ? found.title : outer_title;
    }
    /* Most shapes are plain scalars, of which there is nothing to say. */
    const ff_shape *shape = at->shape;
    if (shape &&
        (shape->meaning != FF_PLAIN || shape->rules || shape->parts || shape->wire == FF_NULLS)) {
        ff_describe_shape(d, shape);
    }
    const ff_value *value =
        at->field && at->field->tag == FF_GIVEN_TAG ? NULL : found.default_value;
    ff_default_use use = value ? ff_use_of_default(target, at->slot, value) : FF_DEFAULT_UNSAID;
    if (use != FF_DEFAULT_AS_KEYWORD || !ff_is(value, at->kinds)) {
        found.default_value = NULL;
        if (use != FF_DEFAULT_UNSAID && (!at->is_branch || use == FF_DEFAULT_IN_WORDS)) {
            say_default(d, at->slot, value);
        }
    }
    if (at->field) {
        ff_describe_field(d, at->owner, at->field);
    }
    if (at->is_root) {
        ff_describe_root(d);
    }
    found.description = (ff_text){d->words->data, d->words->length};
    return found;
}
