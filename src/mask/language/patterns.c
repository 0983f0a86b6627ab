/* A pattern's language, by the subset construction on its NFA. The lookaheads that follow a leading
 * `^` become languages of their own. Any other lookaround is taken to hold, which is not exact. */
#include "base/sort.h"
#include "mask/bits.h"
#include "mask/language/alphabet.h"

enum {
    MOST_INSTRUCTIONS = 1 << 15,
    MOST_LOOKAHEADS = 8,
    CLASS_WORDS = FF_MOST_CLASSES / 64
};

/* A state's key is one of these, and then the instructions that its last character led to. */
typedef enum history {
    AT_START,
    AFTER_WORD,
    AFTER_OTHER,
    MATCHED
} history;

typedef enum ahead {
    BEFORE_END,
    BEFORE_WORD,
    BEFORE_OTHER
} ahead;

typedef struct explorer {
    ff_blueprint blueprint;
    const ff_nfa *nfa;
    const ff_routine *routine;
    size_t lookaheads; /* The leading ones, which are dealt with apart */
    const ff_instruction *lookahead[MOST_LOOKAHEADS];
    ff_symbol samples[FF_MOST_CLASSES];
    ff_threads ready;                 /* Those of a state, past the assertions that hold */
    uint64_t (*classes)[CLASS_WORDS]; /* By set, those that it holds */
    uint64_t *takers;                 /* By class, a bit for each of `ready` that takes it */
    uint32_t *key;
    bool minds_words;
} explorer;

static bool make_tables(explorer *e) {
    ff_blueprint *blueprint = &e->blueprint;
    size_t count = e->nfa->instruction_count;
    size_t classes = blueprint->alphabet.class_count;
    uint32_t *slots = ff_blueprint_allocate(blueprint, (3 * count + 1) * sizeof *slots);
    uint64_t *marks = ff_blueprint_allocate(blueprint, count * sizeof *marks);
    e->classes = ff_blueprint_allocate(blueprint, e->nfa->set_count * sizeof *e->classes);
    e->takers = ff_blueprint_allocate(blueprint, classes * ff_words_for(count) * sizeof *e->takers);
    if (!slots || !marks || !e->classes || !e->takers || blueprint->has_failed) {
        return false;
    }
    e->ready = (ff_threads){e->nfa->instructions, marks, .stack = slots, .members = slots + count};
    e->key = slots + 2 * count;
    for (size_t set = 0; set < e->nfa->set_count; set++) {
        for (size_t class_id = 0; class_id < classes; class_id++) {
            if (ff_nfa_set_has(&e->nfa->sets[set], e->samples[class_id])) {
                ff_set_bit(e->classes[set], class_id);
            }
        }
    }
    return true;
}

static bool holds(explorer *e, const ff_instruction *assertion, history past, ahead future) {
    switch (assertion->opcode) {
    case FF_OP_START:
        return past == AT_START;
    case FF_OP_END:
        return future == BEFORE_END;
    case FF_OP_BOUNDARY:
        return ((past == AFTER_WORD) != (future == BEFORE_WORD)) != assertion->negated;
    default:
        for (size_t i = 0; i < e->lookaheads; i++) {
            if (assertion == e->lookahead[i]) {
                return true;
            }
        }
        e->blueprint.is_exact = false;
        return true;
    }
}

/* Takes a state's threads through the assertions, and says whether one of them matches. */
static bool get_ready(explorer *e, ff_text key, ahead future) {
    const uint32_t *words = (const void *)key.data;
    ff_threads *threads = &e->ready;
    threads->generation++;
    threads->count = threads->work = 0;
    for (size_t i = 1; i < key.length / sizeof *words; i++) {
        ff_threads_add(threads, words[i]);
    }
    for (size_t i = 0; i < threads->count; i++) {
        const ff_instruction *instruction = &threads->instructions[threads->members[i]];
        if (instruction->opcode > FF_OP_ANSWERED && holds(e, instruction, words[0], future)) {
            ff_threads_add(threads, instruction->next);
        }
    }
    ff_blueprint_spend(&e->blueprint, threads->work + threads->count);
    return words[0] == MATCHED || ff_threads_reached(threads, e->routine->first);
}

/* The state that the ready threads in `takers` lead to. */
static uint16_t state_after(explorer *e, const uint64_t *takers, history past) {
    uint32_t *targets = e->key + 1;
    size_t count = 0;
    FF_EACH_BIT(thread, takers, 0, past == MATCHED ? 0 : (uint32_t)e->ready.count) {
        targets[count++] = e->nfa->instructions[e->ready.members[thread]].next;
    }
    if (count == 0 && past != MATCHED) {
        return FF_DEAD_STATE;
    }
    if (count > 1 && !ff_merge_sort(targets, count, sizeof *targets, ff_number_comes_before,
                                    e->blueprint.arena.allocator)) {
        e->blueprint.has_failed = true;
        ff_guide_fail(e->blueprint.guide);
    }
    size_t distinct = count > 0;
    for (size_t i = 1; i < count; i++) {
        targets[distinct] = targets[i];
        distinct += targets[i] != targets[distinct - 1];
    }
    ff_blueprint_spend(&e->blueprint, 4 * count);
    e->key[0] = past;
    return ff_blueprint_state_for(&e->blueprint, e->key, (distinct + 1) * sizeof *e->key);
}

/* Fills in the classes that fit `future`, once the threads are ready for it. */
static void fill_row(explorer *e, uint16_t *row, bool has_matched, ahead future) {
    uint32_t classes = e->blueprint.alphabet.class_count;
    size_t words = ff_words_for(e->ready.count);
    memset(e->takers, 0, classes * words * sizeof *e->takers);
    for (size_t i = 0; i < e->ready.count; i++) {
        const ff_instruction *instruction = &e->nfa->instructions[e->ready.members[i]];
        uint32_t end = instruction->opcode == FF_OP_CONSUME ? classes : 0;
        FF_EACH_BIT(class_id, e->classes[end ? instruction->argument : 0], 0, end) {
            ff_set_bit(e->takers + class_id * words, i);
        }
    }
    history past = future == BEFORE_WORD ? AFTER_WORD : AFTER_OTHER;
    for (size_t class_id = 0; class_id < classes && ff_blueprint_spend(&e->blueprint, words);
         class_id++) {
        bool is_word = e->minds_words && ff_is_word_character(e->samples[class_id].code_point);
        if (is_word == (future == BEFORE_WORD)) {
            row[class_id] =
                state_after(e, e->takers + class_id * words, has_matched ? MATCHED : past);
        }
    }
}

static void explore(explorer *e) {
    ff_blueprint *blueprint = &e->blueprint;
    ff_find_alphabet(blueprint, e->nfa, e->samples);
    if (!make_tables(e)) {
        return;
    }
    e->minds_words = ff_has_boundary(e->nfa);
    const uint32_t start[] = {AT_START, e->routine->entry};
    ff_blueprint_state_for(blueprint, start, sizeof start);
    for (size_t i = FF_START_STATE; i < blueprint->state_count && !blueprint->has_failed; i++) {
        blueprint->states[i].matches = get_ready(e, blueprint->states[i].key, BEFORE_END);
        ff_blueprint_state state = blueprint->states[i];
        fill_row(e, state.next, get_ready(e, state.key, BEFORE_OTHER), BEFORE_OTHER);
        if (e->minds_words) {
            fill_row(e, state.next, get_ready(e, state.key, BEFORE_WORD), BEFORE_WORD);
        }
    }
}

static void find_lookaheads(explorer *e) {
    const ff_instruction *instructions = e->nfa->instructions;
    const ff_instruction *at = &instructions[e->nfa->routines[0].entry];
    for (bool is_anchored = at->opcode == FF_OP_START; is_anchored;) {
        at = &instructions[at->next];
        is_anchored = at->opcode == FF_OP_LOOK && !e->nfa->routines[at->argument].backward &&
                      e->lookaheads < MOST_LOOKAHEADS;
        if (is_anchored) {
            e->lookahead[e->lookaheads++] = at;
        }
    }
}

/* The key is the pattern's source after a byte that says which of its languages is meant. */
static const ff_language *language_of_part(explorer *e, ff_guide *guide, ff_buffer *key,
                                           size_t part) {
    key->data[0] = (char)('0' + part);
    ff_cache_key cache_key = {FF_CACHED_PATTERN_PART, {key->data, key->length}};
    const ff_language *language;
    if (ff_language_is_settled(guide, cache_key, &language)) {
        return language;
    }
    ff_blueprint_start(&e->blueprint, guide);
    e->routine = &e->nfa->routines[part == 0 ? 0 : e->lookahead[part - 1]->argument];
    explore(e);
    return ff_blueprint_finish(&e->blueprint, cache_key, true);
}

static const ff_language *language_with_lookaheads(explorer *e, ff_guide *guide, ff_text source) {
    ff_buffer key = {.allocator = &guide->context->allocator};
    ff_put_char(&key, '0');
    ff_put_text(&key, source);
    const ff_language *language =
        key.failed ? ff_guide_fail(guide) : language_of_part(e, guide, &key, 0);
    for (size_t i = 0; language && i < e->lookaheads; i++) {
        const ff_language *looked = language_of_part(e, guide, &key, i + 1);
        if (e->lookahead[i]->negated && looked && !looked->is_exact) {
            looked = NULL;
        }
        language = ff_combine_languages(
            guide, language, e->lookahead[i]->negated ? FF_DIFFERENCE : FF_INTERSECTION, looked);
    }
    ff_buffer_free(&key);
    return language;
}

/* Files a copy of the language under a second key. The two share their tables. */
static const ff_language *file_under(ff_guide *guide, ff_cache_key key,
                                     const ff_language *language) {
    ff_cache *cache;
    ff_language *copy =
        language ? ff_guide_reserve(guide, key, sizeof *copy, language->is_shared, &cache) : NULL;
    if (!copy) {
        return language;
    }
    *copy = *language;
    copy->is_shared = cache != &guide->cache;
    ff_cache_publish(cache, copy);
    return copy;
}

const ff_language *ff_pattern_language(ff_guide *guide, ff_text source) {
    ff_cache_key key = {FF_CACHED_PATTERN, source};
    const ff_language *language;
    if (ff_language_is_settled(guide, key, &language)) {
        return language;
    }
    ff_arena arena = {.allocator = &guide->context->allocator};
    ff_nfa nfa = {0};
    ff_regex regex;
    formfit_status status = ff_regex_parse(&regex, source, FF_REGEX_BUILD, &arena);
    if (status == FORMFIT_VALID) {
        status = ff_nfa_build(&nfa, regex.root, MOST_INSTRUCTIONS, &arena);
    }
    ff_guide_spend(guide, 4 * (source.length + nfa.instruction_count));
    explorer *e = status == FORMFIT_VALID ? FF_NEW(&arena, explorer) : NULL;
    if (e) {
        e->nfa = &nfa;
        e->routine = nfa.routines;
        find_lookaheads(e);
        if (e->lookaheads > 0) {
            language = file_under(guide, key, language_with_lookaheads(e, guide, source));
        }
    } else if (status == FORMFIT_VALID || status == FORMFIT_NO_MEMORY) {
        ff_guide_fail(guide);
    }
    if (e && !language) {
        e->lookaheads = 0;
        e->routine = nfa.routines;
        ff_blueprint_start(&e->blueprint, guide);
        explore(e);
        language = ff_blueprint_finish(&e->blueprint, key, true);
    }
    ff_nfa_free(&nfa, arena.allocator);
    ff_arena_free(&arena);
    return language;
}
