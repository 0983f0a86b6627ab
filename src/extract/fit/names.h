/* Finds the property, or the member of an enum, that a model spelt in another way. */
#ifndef FF_EXTRACT_FIT_NAMES_H
#define FF_EXTRACT_FIT_NAMES_H

#include "extract/fit/fitter.h"

/* The property that `key` names, or NULL. Models mostly keep the declared order, so this first
 * tries `*expected`, which starts as NULL, and then moves that on. */
FF_INLINE ff_property *ff_next_property(const ff_properties *properties, ff_property **expected,
                                        const ff_value *key) {
    ff_property *property = *expected ? *expected : properties->first;
    if (!property || property->key->length != key->length ||
        !ff_equal_padded(property->key->text, key->text, key->length)) {
        property = ff_map_get(&properties->by_name, ff_value_text(key));
    }
    *expected = property ? property->next : *expected;
    return property;
}

/* The property whose name differs only in case or style. NULL if there is none; if there are
 * several, one with no key. */
ff_property *ff_find_restyled(ff_fitter *fitter, const ff_view *view, ff_text name);

/* The one member of the view's `enum` or `const` that differs from `text` only in case, in the
 * white space around it, in what divides its words, or in a backslash before `_`. Or NULL. */
const ff_value *ff_find_respelt_choice(ff_fitter *fitter, const ff_view *view, ff_text text);

/* What a view says of the keys that it does not declare. */
typedef enum ff_other_keys {
    FF_OTHERS_RULED,  /* It has `additionalProperties` or the like, or declares no key at all. */
    FF_OTHERS_UNSAID, /* It is silent: the object is open. */
    FF_OTHERS_DROPPED /* It is silent, and has "x-formfit-drop-extra". */
} ff_other_keys;

ff_other_keys ff_other_keys_of(ff_fitter *fitter, const ff_view *view);

/* For each property, the number of the latest object that had its key, one like it, or two. */
typedef struct ff_key_marks {
    size_t present;
    size_t claimed;
    size_t contested;
} ff_key_marks;

/* By the index of each of the view's properties. NULL if the search is void. */
ff_key_marks *ff_key_marks_of(ff_fitter *fitter, const ff_view *view);

/* How many of its properties are required. It is known once the marks have been asked for. */
size_t ff_required_count(ff_fitter *fitter, const ff_view *view);

#endif
