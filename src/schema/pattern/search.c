#include "schema/pattern/search.h"

enum {
    STEPS_PER_ASSERTION = 3,
    STEPS_PER_PROPERTY = 16,
    STEPS_PER_WIDE_CHARACTER = 2,
    BYTES_BETWEEN_CHARGES = 4096
};

typedef struct search {
    const ff_dfa *dfa;
    const ff_nfa *nfa;
    const char *start, *end;
    ff_matcher *matcher;
    uint64_t generation;
    int64_t steps;
    bool out_of_memory;
} search;

static bool run_table(search *s, const ff_routine *routine, const char *at, int32_t cell);
static bool run_threads(search *s, const ff_routine *routine, const char *at, const uint32_t *seeds,
                        size_t seed_count);

/* Once the steps are gone every loop ends, and what it returns is ignored. */
static bool run_out_of_memory(search *s) {
    s->out_of_memory = true;
    s->steps = -1;
    return false;
}

struct ff_matcher_state *ff_matcher_open(ff_matcher *matcher) {
    if (!matcher->state) {
        matcher->state = ff_allocate_zeroed(matcher->allocator, sizeof *matcher->state);
    }
    if (matcher->state) {
        matcher->state->pcre.allocator = matcher->allocator;
    }
    return matcher->state;
}

void ff_matcher_free(ff_matcher *matcher) {
    struct ff_matcher_state *state = matcher->state;
    if (state) {
        ff_pcre_scratch_free(&state->pcre);
        ff_release(matcher->allocator, state->marks);
        ff_release(matcher->allocator, state->symbols);
        ff_release(matcher->allocator, state);
        matcher->state = NULL;
    }
}

static bool reserve_threads(search *s) {
    struct ff_matcher_state *state = ff_matcher_open(s->matcher);
    size_t count = s->nfa->instruction_count;
    if (!state || count <= state->instruction_capacity) {
        return state != NULL;
    }
    count = FF_MAX(count, state->instruction_capacity * 3 / 2);
    ff_release(s->matcher->allocator, state->marks);
    state->marks = ff_allocate_zeroed(s->matcher->allocator,
                                      count * (sizeof(uint64_t) + 3 * sizeof(uint32_t)));
    state->instruction_capacity = state->marks ? count : 0;
    state->slots = state->marks ? (uint32_t *)(state->marks + count) : NULL;
    return state->marks != NULL;
}

static uint32_t look_up_properties(search *s, uint32_t code_point) {
    char bytes[4];
    ff_text character = {bytes, ff_utf8_encode(bytes, code_point)};
    uint32_t bits = 0;
    for (size_t i = 0; i < s->nfa->property_count; i++) {
        ff_match match =
            ff_pcre_match(&s->matcher->state->pcre, s->nfa->properties[i], character, 0);
        if (match > FF_MATCH) {
            return run_out_of_memory(s);
        }
        bits |= (uint32_t)(match == FF_MATCH) << i;
        s->steps -= STEPS_PER_PROPERTY;
    }
    return bits;
}

/* Symbols are remembered for one search only, so that its steps do not depend on earlier ones. */
static FF_NOINLINE uint32_t find_properties(search *s, uint32_t code_point) {
    struct ff_matcher_state *state = ff_matcher_open(s->matcher);
    if (state && !state->symbols) {
        state->symbols = ff_allocate_zeroed(s->matcher->allocator,
                                            FF_REMEMBERED_SYMBOLS * sizeof *state->symbols);
    }
    if (!state || !state->symbols) {
        return run_out_of_memory(s);
    }
    if (s->generation == 0) {
        s->generation = ++state->generation;
    }
    struct ff_remembered_symbol *entry = &state->symbols[code_point % FF_REMEMBERED_SYMBOLS];
    if (entry->generation != s->generation || entry->symbol.code_point != code_point) {
        entry->generation = s->generation;
        entry->symbol = (ff_symbol){code_point, look_up_properties(s, code_point)};
    }
    return entry->symbol.properties;
}

FF_INLINE ff_symbol read_symbol(search *s, const char **at) {
    ff_symbol symbol = {ff_utf8_next(at), 0};
    if (symbol.code_point >= FF_ASCII_COUNT && s->nfa->property_count > 0) {
        symbol.properties = find_properties(s, symbol.code_point);
    }
    return symbol;
}

static ff_symbol read_symbol_before(search *s, const char **at) {
    do {
        --*at;
    } while (ff_is_continuation(**at));
    const char *copy = *at;
    return read_symbol(s, &copy);
}

static bool looks_around(search *s, uint32_t index, const char *at) {
    const ff_routine *routine = &s->nfa->routines[index];
    return routine->backward ? run_threads(s, routine, at, &routine->entry, 1)
                             : run_table(s, routine, at, s->dfa->starts[index]);
}

FF_INLINE bool holds(search *s, const ff_instruction *assertion, const char *at) {
    if (assertion->opcode == FF_OP_START || assertion->opcode == FF_OP_END) {
        return at == (assertion->opcode == FF_OP_START ? s->start : s->end);
    }
    s->steps -= STEPS_PER_ASSERTION;
    if (assertion->opcode == FF_OP_LOOK) {
        return looks_around(s, assertion->argument, at) != assertion->negated;
    }
    bool word_before = at > s->start && ff_is_word_character((unsigned char)at[-1]);
    bool word_after = at < s->end && ff_is_word_character((unsigned char)*at);
    return (word_before != word_after) != assertion->negated;
}

/* Takes the threads through each assertion that holds at `at`. */
static void pass_assertions(search *s, ff_threads *threads, const char *at) {
    for (size_t i = 0; i < threads->count && s->steps >= 0; i++) {
        const ff_instruction *instruction = &threads->instructions[threads->members[i]];
        if (instruction->opcode > FF_OP_ANSWERED && holds(s, instruction, at)) {
            ff_threads_add(threads, instruction->next);
        }
    }
}

static void consume(const search *s, ff_threads *threads, const uint32_t *members, size_t count,
                    ff_symbol symbol) {
    for (size_t i = 0; i < count; i++) {
        const ff_instruction *instruction = &threads->instructions[members[i]];
        if (instruction->opcode == FF_OP_CONSUME &&
            ff_nfa_set_has(&s->nfa->sets[instruction->argument], symbol)) {
            ff_threads_add(threads, instruction->next);
        }
    }
}

/* A routine never runs within itself, so each uses the slots of its own instructions. */
static bool run_threads(search *s, const ff_routine *routine, const char *at, const uint32_t *seeds,
                        size_t seed_count) {
    if (!reserve_threads(s)) {
        return run_out_of_memory(s);
    }
    struct ff_matcher_state *state = s->matcher->state;
    uint32_t *slots = state->slots + 3 * (size_t)routine->first;
    uint32_t *spare = slots + 2 * (size_t)routine->count;
    ff_threads threads = {s->nfa->instructions, state->marks, ++state->generation, .stack = slots,
                          .members = slots + routine->count};
    for (size_t i = 0; i < seed_count; i++) {
        ff_threads_add(&threads, seeds[i]);
    }
    for (const char *last = routine->backward ? s->start : s->end;;) {
        pass_assertions(s, &threads, at);
        s->steps -= (int64_t)(1 + threads.count + threads.work / 2);
        bool accepted = ff_threads_reached(&threads, routine->first);
        if (accepted || at == last || threads.count == 0 || s->steps < 0) {
            return accepted;
        }
        ff_symbol symbol = routine->backward ? read_symbol_before(s, &at) : read_symbol(s, &at);
        uint32_t *members = threads.members;
        size_t count = threads.count;
        threads.members = spare;
        threads.count = threads.work = 0;
        threads.generation = ++state->generation;
        consume(s, &threads, members, count, symbol);
        spare = members;
    }
}

static int32_t step_wide(search *s, int32_t row, const char **at) {
    const ff_dfa *dfa = s->dfa;
    ff_symbol symbol = read_symbol(s, at);
    size_t run = 0;
    for (size_t count = dfa->run_count; count > 1; count -= count / 2) {
        run += dfa->run_starts[run + count / 2] <= symbol.code_point ? count / 2 : 0;
    }
    s->steps -= STEPS_PER_WIDE_CHARACTER;
    size_t column = dfa->first_wide_column + (run << s->nfa->property_count | symbol.properties);
    return dfa->cells[(size_t)row + column];
}

/* Follows rows until a cell is none, or until the steps are due to be checked. */
FF_INLINE int32_t scan(search *s, int32_t row, const char **at) {
    const char *from = *at;
    const char *stop = from + FF_MIN(s->end - from, BYTES_BETWEEN_CHARGES);
    int32_t cell = ff_dfa_scan(s->dfa, &row, at, stop);
    s->steps -= (*at - from) / FF_TABLE_BYTES_PER_STEP;
    if (*at == stop) {
        return stop == s->end ? cell : row;
    }
    if (cell == FF_CELL_WIDE) {
        return step_wide(s, row, at);
    }
    /* A detour on a byte beyond ASCII has yet to consume its character. */
    *at += (unsigned char)**at < FF_ASCII_COUNT;
    return cell;
}

static bool run_table(search *s, const ff_routine *routine, const char *at, int32_t cell) {
    while (s->steps >= 0 && cell != FF_CELL_ACCEPT && cell != FF_CELL_REJECT) {
        if (cell >= 0) {
            cell = scan(s, cell, &at);
            continue;
        }
        const ff_detour *detour = &s->dfa->detours[FF_CELL_FIRST_DETOUR - cell];
        if (!detour->assertion) {
            return run_threads(s, routine, at, s->dfa->threads + detour->first_thread,
                               detour->thread_count);
        }
        s->steps--;
        cell = holds(s, detour->assertion, at) ? detour->if_true : detour->if_false;
    }
    return cell == FF_CELL_ACCEPT;
}

ff_match ff_automaton_resume(const ff_automaton *automaton, ff_text subject, const char *at,
                             int32_t cell, ff_matcher *matcher, int64_t *steps) {
    search s = {
        .dfa = &automaton->dfa,
        .nfa = &automaton->nfa,
        .start = subject.data,
        .end = subject.data + subject.length,
        .matcher = matcher,
        .steps = *steps,
    };
    bool found = run_table(&s, s.nfa->routines, at, cell);
    if (s.out_of_memory) {
        return FF_MATCH_NO_MEMORY;
    }
    *steps = s.steps;
    if (s.steps < 0) {
        return FF_MATCH_UNDECIDED;
    }
    return found ? FF_MATCH : FF_MISMATCH;
}
