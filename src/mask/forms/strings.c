#include "mask/forms/strings.h"

#include <stdio.h>

#include "base/sort.h"

enum {
    STEPS_PER_WORD = 16,
    MOST_COUNTED_CHARACTERS = 2048
};

void ff_list_word(ff_guide *guide, ff_word_list *list, const ff_value *value, bool is_required,
                  bool is_forbidden) {
    if (list->count == list->capacity) {
        uint32_t capacity = FF_MAX(FF_MAX(2 * list->capacity, list->expected), 4);
        ff_word *items = FF_GUIDE_NEW(guide, ff_word, capacity);
        if (!items) {
            return;
        }
        list->items = list->count ? memcpy(items, list->items, list->count * sizeof *items) : items;
        list->capacity = capacity;
    }
    list->items[list->count] =
        (ff_word){ff_value_text(value), value, list->count, is_required, is_forbidden, NULL};
    list->count++;
}

bool ff_set_words(ff_guide *guide, ff_string_form *form, ff_word_list list) {
    ff_guide_spend(guide, (size_t)STEPS_PER_WORD * list.count);
    form->allowed = FF_GUIDE_NEW(guide, uint64_t, ff_words_for(list.count));
    if (!form->allowed || !ff_merge_sort(list.items, list.count, sizeof(ff_word),
                                         ff_text_comes_before, &guide->context->allocator)) {
        ff_guide_fail(guide);
        return false;
    }
    form->words = list.items;
    for (uint32_t i = 0; i < list.count;) {
        ff_word word = list.items[i];
        for (i++; i < list.count && ff_text_equal(list.items[i].text, word.text); i++) {
            word.is_required |= list.items[i].is_required;
            word.is_forbidden |= list.items[i].is_forbidden;
        }
        if (!word.is_forbidden && ff_utf8_valid_prefix(word.text) == word.text.length) {
            ff_set_bit(form->allowed, form->word_count);
        }
        form->endings |= ff_ending_of(guide->vocabulary, word.text);
        form->words[form->word_count++] = word;
    }
    return !ff_guide_has_failed(guide);
}

ff_word *ff_find_word(const ff_string_form *form, ff_text text) {
    uint32_t low = 0;
    for (uint32_t high = form->word_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ff_text_comes_before(&form->words[middle], &text)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_found = low < form->word_count && ff_text_equal(form->words[low].text, text);
    return is_found ? &form->words[low] : NULL;
}

bool ff_restrict_others(ff_guide *guide, ff_string_form *form, ff_set_operation operation,
                        const ff_language *language) {
    if (!language || (operation == FF_DIFFERENCE && !language->is_exact)) {
        return false;
    }
    const ff_language *narrowed = language;
    if (form->language || operation == FF_DIFFERENCE) {
        const ff_language *before =
            form->language ? form->language : ff_pattern_language(guide, FF_TEXT(""));
        narrowed = ff_combine_languages(guide, before, operation, language);
    }
    form->language = narrowed ? narrowed : form->language;
    return narrowed && language->is_exact;
}

static const ff_language *language_of(ff_guide *guide, const ff_string_rules *rules) {
    return ff_pattern_language(guide, ff_pattern_source(rules->pattern));
}

/* False if the form says less than the rules. */
static bool apply_rules(ff_guide *guide, ff_string_form *form, const ff_string_rules *rules) {
    bool is_exact = true;
    form->min_length = FF_MAX(form->min_length, rules->min_length);
    form->max_length = FF_MIN(form->max_length, rules->max_length);
    if (rules->format) {
        const ff_language *language =
            ff_format_language(guide, rules->format, &form->max_length, &is_exact);
        is_exact &= ff_restrict_others(guide, form, FF_INTERSECTION, language);
    }
    if (rules->pattern) {
        is_exact &= ff_restrict_others(guide, form, FF_INTERSECTION, language_of(guide, rules));
    }
    return is_exact;
}

/* With the least length in the language, its distances to a match are the true ones. */
static void count_in_language(ff_guide *guide, ff_string_form *form) {
    if (form->language && form->min_length > form->language->shortest[FF_START_STATE] &&
        form->min_length <= MOST_COUNTED_CHARACTERS) {
        char source[32];
        snprintf(source, sizeof source, "^[\\s\\S]{%u}", (unsigned)form->min_length);
        ff_restrict_others(guide, form, FF_INTERSECTION,
                           ff_pattern_language(guide, ff_text_of(source)));
    }
}

const ff_string_form *ff_make_string_form(ff_guide *guide, ff_variant *variant) {
    ff_string_form *form = FF_GUIDE_NEW(guide, ff_string_form, 1);
    if (!form) {
        return NULL;
    }
    *form = (ff_string_form){.allows_others = !variant->listed, .max_length = FF_UNBOUNDED};
    ff_word_list words = {.expected = variant->listed_count};
    for (uint32_t i = 0; variant->listed && i < variant->listed_count; i++) {
        ff_list_word(guide, &words, variant->listed[i], false, false);
    }
    bool is_exact = true;
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_string_rules *rules = variant->view->parts[i].node->string;
        is_exact &= !rules || apply_rules(guide, form, rules);
    }
    for (const ff_fact *fact = variant->facts; fact; fact = fact->next) {
        const ff_node *node = fact->negation.node;
        if (fact->kind == FF_FACT_NO_MATCH) {
            is_exact &=
                ff_restrict_others(guide, form, FF_DIFFERENCE, language_of(guide, node->string));
        }
        for (uint32_t i = 0; fact->kind == FF_FACT_NOT_LISTED && i < node->choices->strings.count;
             i++) {
            ff_list_word(guide, &words, &node->choices->strings.entries[i].key, false, true);
        }
    }
    ff_apply_counts(variant, &form->min_length, &form->max_length);
    count_in_language(guide, form);
    variant->judged |= is_exact ? 0 : FF_STRINGS;
    return variant->string = ff_set_words(guide, form, words) ? form : NULL;
}

/* Nobody writes a pattern or a format that nothing matches, so its language can wait until a
 * string starts. Two rules together may well leave nothing. */
static bool has_one_rule_at_most(const ff_variant *variant) {
    int count = 0;
    for (size_t i = 0; i < variant->view->count && count <= 1; i++) {
        const ff_string_rules *rules = variant->view->parts[i].node->string;
        if (rules) {
            /* A greatest length of 0 conflicts even with the least of 1, which is not counted. */
            count += (rules->pattern != NULL) + (rules->format != NULL) + (rules->min_length > 1) +
                     (rules->max_length != FF_UNBOUNDED) + (rules->max_length == 0);
        }
    }
    return count <= 1 && !variant->facts;
}

bool ff_string_is_viable(ff_guide *guide, ff_variant *variant) {
    if (variant->listed || has_one_rule_at_most(variant)) {
        return true;
    }
    const ff_string_form *form = ff_string_form_of(guide, variant);
    return form && ff_has_other_strings(form);
}
