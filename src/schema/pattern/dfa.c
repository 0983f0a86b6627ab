/* The subset construction, breadth first. */
#include "schema/pattern/dfa.h"

#include "base/hash.h"

enum {
    MOST_WIDE_COLUMNS = 256,
    MOST_BUCKETS = 4096,
    WORK_PER_STATE = 16
};

/* While the table is being built, a target is FF_CELL_REJECT, FF_CELL_ACCEPT, FF_CELL_WIDE or the
 * index of a state. */
typedef struct state {
    ff_detour detour;
    int32_t *row; /* NULL for a detour */
    int32_t index;
    bool is_exit;
    struct state *next;
    struct state *next_in_bucket;
} state;

/* What is known of a position. */
typedef enum place {
    ANYWHERE,
    AT_START,
    PAST_START,
    AT_END
} place;

typedef struct builder {
    ff_dfa *dfa;
    const ff_nfa *nfa;
    ff_arena scratch;
    bool failed;
    size_t allowance;
    ff_threads threads;

    ff_symbol *samples; /* By column */
    size_t column_count;
    uint32_t *seeds, *earlier_seeds;

    state **buckets;
    size_t bucket_count;
    state *first, *last;
    size_t state_count, row_count;
    uint32_t *pool; /* The threads of every state */
    size_t pool_count, pool_capacity;
} builder;

static void *allocate(builder *b, ff_arena *arena, size_t count, size_t size) {
    void *block = ff_arena_zeroed(arena, count * size);
    b->failed |= !block;
    return block;
}

static void classify_ascii(builder *b) {
    uint64_t edges[2] = {1, 0};
    for (size_t i = 0; i < b->nfa->set_count; i++) {
        const uint64_t *bits = b->nfa->sets[i].ascii;
        edges[0] |= bits[0] ^ bits[0] << 1;
        edges[1] |= bits[1] ^ (bits[1] << 1 | bits[0] >> 63);
    }
    size_t count = FF_FIRST_ASCII_COLUMN;
    for (uint32_t c = 0; c < FF_ASCII_COUNT; c++) {
        count += edges[c / 64] >> c % 64 & 1;
        b->dfa->columns[c] = (uint8_t)(count - 1);
    }
    memset(b->dfa->columns + FF_ASCII_COUNT, FF_COLUMN_WIDE, FF_ASCII_COUNT);
    b->dfa->first_wide_column = count;
}

static bool add_run_start(uint32_t *starts, size_t *count, uint32_t start) {
    size_t at = *count;
    while (at > 1 && starts[at - 1] > start) {
        at--;
    }
    if (start <= starts[at - 1] || start > FF_LAST_CODE_POINT) {
        return true;
    }
    if (*count == MOST_WIDE_COLUMNS) {
        return false;
    }
    memmove(starts + at + 1, starts + at, (*count - at) * sizeof *starts);
    starts[at] = start;
    ++*count;
    return true;
}

/* Leaves no runs if they would need too many columns. */
static FF_NOINLINE void classify_wide(builder *b, ff_arena *arena) {
    uint32_t starts[MOST_WIDE_COLUMNS] = {FF_ASCII_COUNT};
    size_t count = 1;
    for (size_t which = 0; which < b->nfa->set_count; which++) {
        const ff_nfa_set *set = &b->nfa->sets[which];
        for (size_t i = 0; i < set->wide_count; i++) {
            if (!add_run_start(starts, &count, set->wide[i].first) ||
                !add_run_start(starts, &count, set->wide[i].last + 1)) {
                return;
            }
        }
    }
    if ((uint64_t)count << b->nfa->property_count <= MOST_WIDE_COLUMNS) {
        b->dfa->run_starts = allocate(b, arena, count, sizeof *starts);
        if (b->dfa->run_starts) {
            memcpy(b->dfa->run_starts, starts, count * sizeof *starts);
            b->dfa->run_count = count;
        }
    }
}

static void choose_samples(builder *b) {
    const ff_dfa *dfa = b->dfa;
    size_t bits = dfa->run_count > 0 ? b->nfa->property_count : 0;
    b->column_count = dfa->first_wide_column + (dfa->run_count << bits);
    b->samples = allocate(b, &b->scratch, b->column_count, sizeof *b->samples);
    if (!b->samples) {
        return;
    }
    for (uint32_t c = 0; c < FF_ASCII_COUNT; c++) {
        b->samples[dfa->columns[c]].code_point = c;
    }
    for (uint32_t i = 0; i < dfa->run_count << bits; i++) {
        b->samples[dfa->first_wide_column + i] =
            (ff_symbol){dfa->run_starts[i >> bits], i & ((1U << bits) - 1)};
    }
}

static void gather(builder *b, const uint32_t *seeds, size_t count) {
    b->threads.generation++;
    b->threads.count = 0;
    for (size_t i = 0; i < count; i++) {
        ff_threads_add(&b->threads, seeds[i]);
    }
}

static bool is_settled(const builder *b, uint32_t index, place where) {
    uint8_t opcode = b->nfa->instructions[index].opcode;
    return (opcode == FF_OP_START && (where == AT_START || where == PAST_START)) ||
           (opcode == FF_OP_END && where == AT_END) ||
           (opcode > FF_OP_ANSWERED && ff_threads_reached(&b->threads, index + 1));
}

/* Passes the anchors that are known to hold, and drops each assertion that needs no test. */
static void settle(builder *b, place where) {
    ff_threads *threads = &b->threads;
    for (size_t i = 0; i < threads->count && (where == AT_START || where == AT_END); i++) {
        const ff_instruction *instruction = &threads->instructions[threads->members[i]];
        if (instruction->opcode == (where == AT_START ? FF_OP_START : FF_OP_END)) {
            ff_threads_add(threads, instruction->next);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < threads->count; i++) {
        uint32_t index = threads->members[i];
        if (is_settled(b, index, where)) {
            threads->marks[index] = 0;
        } else {
            threads->members[kept++] = index;
        }
    }
    threads->work += threads->count;
    threads->count = kept;
}

static bool has_gathered(const builder *b, const state *s) {
    size_t same = 0;
    while (same < s->detour.thread_count &&
           ff_threads_reached(&b->threads, b->pool[s->detour.first_thread + same])) {
        same++;
    }
    return same == s->detour.thread_count && same == b->threads.count;
}

/* The state has no row until it is expanded. */
static state *add_state(builder *b) {
    size_t count = b->threads.count;
    state *s = allocate(b, &b->scratch, 1, sizeof *s);
    if (!s || !FF_RESERVE(b->scratch.allocator, b->pool, b->pool_capacity, b->pool_count + count)) {
        b->failed = true;
        return NULL;
    }
    memcpy(b->pool + b->pool_count, b->threads.members, count * sizeof *b->pool);
    s->detour =
        (ff_detour){.first_thread = (uint32_t)b->pool_count, .thread_count = (uint32_t)count};
    s->index = (int32_t)b->state_count++;
    *(b->last ? &b->last->next : &b->first) = s;
    b->last = s;
    b->pool_count += count;
    b->threads.work += WORK_PER_STATE;
    return s;
}

/* The target that stands for the gathered threads. */
static int32_t intern(builder *b, place where) {
    settle(b, where);
    uint64_t hash = 0;
    for (size_t i = 0; i < b->threads.count; i++) {
        if (b->nfa->instructions[b->threads.members[i]].opcode == FF_OP_ACCEPT) {
            return FF_CELL_ACCEPT;
        }
        hash += ff_mix(b->threads.members[i], 0);
    }
    if (b->threads.count == 0) {
        return FF_CELL_REJECT;
    }
    state **bucket = &b->buckets[hash & (b->bucket_count - 1)];
    for (const state *s = *bucket; s; s = s->next_in_bucket, b->threads.work++) {
        if (has_gathered(b, s)) {
            return s->index;
        }
    }
    state *s = add_state(b);
    if (!s) {
        return FF_CELL_REJECT;
    }
    s->next_in_bucket = *bucket;
    *bucket = s;
    return s->index;
}

/* The place in `threads` of the first assertion to test, or `count`. The end has a column. */
static size_t find_question(const builder *b, const uint32_t *threads, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t opcode = b->nfa->instructions[threads[i]].opcode;
        if (opcode > FF_OP_ANSWERED && opcode != FF_OP_END) {
            return i;
        }
    }
    return count;
}

static void expand_question(builder *b, state *s, size_t question) {
    size_t count = s->detour.thread_count;
    memcpy(b->seeds, b->pool + s->detour.first_thread, count * sizeof *b->seeds);
    s->detour.assertion = &b->nfa->instructions[b->seeds[question]];
    b->seeds[question]++;
    b->seeds[count] = s->detour.assertion->next;
    gather(b, b->seeds, count);
    s->detour.if_false = intern(b, ANYWHERE);
    gather(b, b->seeds, count + 1);
    s->detour.if_true = intern(b, ANYWHERE);
}

static int32_t end_target(builder *b, const state *s) {
    gather(b, b->pool + s->detour.first_thread, s->detour.thread_count);
    settle(b, AT_END);
    const uint32_t *members = b->threads.members;
    bool open = find_question(b, members, b->threads.count) < b->threads.count;
    for (size_t i = 0; i < b->threads.count; i++) {
        open |= b->nfa->instructions[members[i]].opcode == FF_OP_ACCEPT;
    }
    return open ? intern(b, ANYWHERE) : FF_CELL_REJECT;
}

static size_t consume(builder *b, const state *s, ff_symbol symbol) {
    const uint32_t *threads = b->pool + s->detour.first_thread;
    size_t count = 0;
    for (size_t i = 0; i < s->detour.thread_count; i++) {
        const ff_instruction *instruction = &b->nfa->instructions[threads[i]];
        if (instruction->opcode == FF_OP_CONSUME &&
            ff_nfa_set_has(&b->nfa->sets[instruction->argument], symbol)) {
            b->seeds[count++] = instruction->next;
        }
    }
    b->threads.work += s->detour.thread_count;
    return count;
}

/* Fills every column, or none if the allowance runs out. */
static int32_t *make_row(builder *b, const state *s) {
    int32_t *row = allocate(b, &b->scratch, b->column_count, sizeof *row);
    size_t earlier_count = 0;
    int32_t earlier_target = FF_CELL_REJECT;
    for (size_t column = FF_FIRST_ASCII_COLUMN; row && column < b->column_count; column++) {
        if (b->threads.work > b->allowance) {
            return NULL;
        }
        size_t count = consume(b, s, b->samples[column]);
        if (count > 0 && (count != earlier_count ||
                          memcmp(b->seeds, b->earlier_seeds, count * sizeof *b->seeds) != 0)) {
            gather(b, b->seeds, count);
            earlier_target = intern(b, PAST_START);
            earlier_count = count;
            memcpy(b->earlier_seeds, b->seeds, count * sizeof *b->seeds);
        }
        row[column] = count > 0 ? earlier_target : FF_CELL_REJECT;
    }
    return row;
}

/* A second state with the threads of `s`, which is never expanded and so leaves the table. */
static int32_t add_exit(builder *b, const state *s) {
    gather(b, b->pool + s->detour.first_thread, s->detour.thread_count);
    state *exit = add_state(b);
    if (!exit) {
        return FF_CELL_REJECT;
    }
    exit->is_exit = true;
    return exit->index;
}

static void expand(builder *b, state *s) {
    size_t question = find_question(b, b->pool + s->detour.first_thread, s->detour.thread_count);
    if (question < s->detour.thread_count) {
        expand_question(b, s, question);
        return;
    }
    s->row = make_row(b, s);
    if (s->row) {
        s->row[FF_COLUMN_END] = end_target(b, s);
        s->row[FF_COLUMN_WIDE] = b->dfa->run_count > 0 ? FF_CELL_WIDE : add_exit(b, s);
        b->row_count++;
    }
}

static void explore(builder *b) {
    for (size_t i = 0; i < b->nfa->routine_count; i++) {
        const ff_routine *routine = &b->nfa->routines[i];
        gather(b, &routine->entry, routine->backward ? 0 : 1);
        b->dfa->starts[i] = intern(b, i == 0 ? AT_START : ANYWHERE);
    }
    for (state *s = b->first; s && !b->failed && b->threads.work <= b->allowance; s = s->next) {
        if (!s->is_exit) {
            expand(b, s);
        }
    }
}

static int32_t cell_for(const int32_t *cells, int32_t target) {
    return target < 0 ? target : cells[target];
}

/* Only the detours that leave the table keep their threads. */
static void keep_threads(builder *b, ff_arena *arena) {
    size_t count = 0;
    for (state *s = b->first; s; s = s->next) {
        if (!s->row && !s->detour.assertion) {
            memmove(b->pool + count, b->pool + s->detour.first_thread,
                    s->detour.thread_count * sizeof *b->pool);
            s->detour.first_thread = (uint32_t)count;
            count += s->detour.thread_count;
        }
    }
    b->dfa->threads = allocate(b, arena, count, sizeof *b->pool);
    if (b->dfa->threads && count > 0) {
        memcpy(b->dfa->threads, b->pool, count * sizeof *b->pool);
    }
}

static void write_table(builder *b, ff_arena *arena) {
    ff_dfa *dfa = b->dfa;
    int32_t *cells = allocate(b, &b->scratch, b->state_count, sizeof *cells);
    dfa->cells = allocate(b, arena, b->row_count * b->column_count, sizeof *dfa->cells);
    dfa->detours = allocate(b, arena, b->state_count - b->row_count, sizeof *dfa->detours);
    keep_threads(b, arena);
    if (b->failed) {
        return;
    }
    int32_t rows = 0;
    int32_t detours = 0;
    for (const state *s = b->first; s; s = s->next) {
        cells[s->index] =
            s->row ? rows++ * (int32_t)b->column_count : FF_CELL_FIRST_DETOUR - detours++;
    }
    ff_detour *detour = dfa->detours;
    for (const state *s = b->first; s; s = s->next) {
        for (size_t i = 0; s->row && i < b->column_count; i++) {
            dfa->cells[(size_t)cells[s->index] + i] = cell_for(cells, s->row[i]);
        }
        if (!s->row) {
            *detour = s->detour;
            detour->if_true = cell_for(cells, detour->if_true);
            detour->if_false = cell_for(cells, detour->if_false);
            detour++;
        }
    }
    for (size_t i = 0; i < b->nfa->routine_count; i++) {
        dfa->starts[i] = cell_for(cells, dfa->starts[i]);
    }
}

static void allocate_scratch(builder *b) {
    size_t size = b->nfa->instruction_count + 1;
    b->bucket_count = 16;
    while (b->bucket_count < FF_MIN(4 * size, MOST_BUCKETS)) {
        b->bucket_count *= 2;
    }
    b->buckets = (state **)allocate(b, &b->scratch, b->bucket_count, sizeof(state *));
    b->threads.instructions = b->nfa->instructions;
    b->threads.marks = allocate(b, &b->scratch, size, sizeof(uint64_t));
    b->threads.stack = allocate(b, &b->scratch, size, sizeof(uint32_t));
    b->threads.members = allocate(b, &b->scratch, size, sizeof(uint32_t));
    b->seeds = allocate(b, &b->scratch, size, sizeof(uint32_t));
    b->earlier_seeds = allocate(b, &b->scratch, size, sizeof(uint32_t));
}

bool ff_dfa_build(ff_dfa *dfa, const ff_nfa *nfa, size_t allowance, ff_arena *arena) {
    builder b = {
        .dfa = dfa,
        .nfa = nfa,
        .scratch = {.allocator = arena->allocator},
        .allowance = allowance,
    };
    *dfa = (ff_dfa){.starts = allocate(&b, arena, nfa->routine_count, sizeof *dfa->starts)};
    classify_ascii(&b);
    classify_wide(&b, arena);
    choose_samples(&b);
    allocate_scratch(&b);
    if (!b.failed) {
        explore(&b);
        write_table(&b, arena);
    }
    ff_release(arena->allocator, b.pool);
    ff_arena_free(&b.scratch);
    return !b.failed;
}
