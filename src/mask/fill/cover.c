#include "mask/fill/cover.h"

#include "mask/bits.h"

enum {
    /* A class weighs about as much as its share of a vocabulary's tokens. */
    LOWER_CASE_WEIGHT = 4,
    UPPER_CASE_WEIGHT = 2,
    WIDE_WEIGHT = 60,
    LEAST_WEIGHT = 52,
    A_WIDE_LETTER = 0x4E00,
    /* Few tokens are longer than this. */
    USEFUL_DEPTH = 24,
    LONGEST_RUN = FF_LENGTH_ROWS - 1
};

typedef struct class_list {
    uint8_t items[FF_MOST_CLASSES];
    size_t count;
} class_list;

typedef struct survey {
    const ff_language *language;
    uint32_t weights[FF_MOST_CLASSES];
    uint32_t *marks; /* By state */
    uint32_t mark;
    bool is_closed;  /* No run of the classes leads out of the marked states, or fails. */
    uint32_t *queue; /* With room for each state twice */
    size_t steps;
} survey;

/* The classes that `state` takes, the heaviest first. */
static void list_live_classes(const survey *s, uint32_t state, class_list *list) {
    list->count = 0;
    for (size_t class_id = 0; class_id < s->language->alphabet.class_count; class_id++) {
        if (ff_state_by_class(s->language, state, class_id) == FF_DEAD_STATE) {
            continue;
        }
        size_t at = list->count++;
        for (; at > 0 && s->weights[list->items[at - 1]] < s->weights[class_id]; at--) {
            list->items[at] = list->items[at - 1];
        }
        list->items[at] = (uint8_t)class_id;
    }
}

/* How many characters of these classes `state` takes, whichever they are; at most `enough`. It
 * passes over the states that have the current mark. */
static uint32_t depth_past_marks(survey *s, uint32_t state, const class_list *list,
                                 uint32_t enough) {
    size_t count = s->marks[state] != s->mark;
    size_t at = 0;
    s->queue[0] = state;
    s->marks[state] = s->mark;
    s->is_closed = false;
    for (uint32_t depth = 0; depth < enough && at < count; depth++) {
        for (size_t end = count; at < end; at++) {
            s->steps += list->count;
            for (size_t i = 0; i < list->count; i++) {
                uint32_t next = ff_state_by_class(s->language, s->queue[at], list->items[i]);
                if (next == FF_DEAD_STATE) {
                    return depth;
                }
                if (s->marks[next] != s->mark) {
                    s->marks[next] = s->mark;
                    s->queue[count++] = next;
                }
            }
        }
    }
    s->is_closed = at == count;
    return enough;
}

static uint32_t sure_depth(survey *s, uint32_t state, const class_list *list, uint32_t enough) {
    s->mark++;
    return depth_past_marks(s, state, list, enough);
}

/* The most characters that `state` takes of `first` and then of `later`, or 0 if that is many. */
static uint32_t longest_run(survey *s, uint32_t state, const class_list *first,
                            const class_list *later) {
    uint32_t *from = s->queue;
    uint32_t *to = from + s->language->state_count;
    size_t count = 1;
    from[0] = state;
    for (uint32_t length = 0; length <= LONGEST_RUN; length++) {
        const class_list *list = length == 0 ? first : later;
        size_t reached = 0;
        s->marks[FF_DEAD_STATE] = ++s->mark;
        s->steps += count * list->count;
        for (size_t at = 0; at < count; at++) {
            for (size_t i = 0; i < list->count; i++) {
                to[reached] = ff_state_by_class(s->language, from[at], list->items[i]);
                bool is_new = s->marks[to[reached]] != s->mark;
                s->marks[to[reached]] = s->mark;
                reached += is_new;
            }
        }
        if (reached == 0) {
            return length;
        }
        memcpy(from, to, reached * sizeof *to);
        count = reached;
    }
    return 0;
}

/* Keeps each class that does not shorten the runs that `state` is sure to take of the heaviest. */
static uint32_t choose_later_classes(survey *s, uint32_t state, class_list *chosen) {
    class_list live;
    list_live_classes(s, state, &live);
    *chosen = live;
    chosen->count = FF_MIN(live.count, 1);
    uint32_t depth = sure_depth(s, state, chosen, USEFUL_DEPTH);
    if (sure_depth(s, state, &live, depth) == depth) {
        chosen->count = live.count;
    } else {
        for (size_t i = 1; i < live.count; i++) {
            chosen->items[chosen->count++] = live.items[i];
            chosen->count -= sure_depth(s, state, chosen, depth) < depth;
        }
    }
    uint32_t weight = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        weight += s->weights[chosen->items[i]];
    }
    return weight;
}

/* The letters of which every character is in one of the classes, or with `needs_all` false, any. */
static ff_letters letters_of(const ff_language *language, const class_list *list, bool needs_all) {
    bool is_listed[FF_MOST_CLASSES] = {false};
    for (size_t i = 0; i < list->count; i++) {
        is_listed[list->items[i]] = true;
    }
    ff_letters letters = {{0}};
    for (size_t c = 0; c < sizeof language->ascii_classes; c++) {
        letters.bits[c / 64] |= (uint64_t)is_listed[language->ascii_classes[c]] << c % 64;
    }
    /* At [true], whether some such character is listed; at [false], whether some is not */
    bool has_wide[2] = {false};
    bool has_space[2] = {false};
    const ff_alphabet *alphabet = &language->alphabet;
    for (uint32_t run = ff_run_of(alphabet, FF_LETTER_WIDE); run < alphabet->run_count; run++) {
        uint32_t first = FF_MAX(alphabet->run_starts[run], FF_LETTER_WIDE);
        uint32_t last =
            run + 1 < alphabet->run_count ? alphabet->run_starts[run + 1] - 1 : FF_LAST_CODE_POINT;
        bool listed = is_listed[alphabet->run_classes[run]];
        bool is_all_space = false;
        for (size_t i = 0; i < FF_WIDE_SPACE_RANGES; i++) {
            ff_range space = ff_wide_spaces[i];
            has_space[listed] |= first <= space.last && last >= space.first;
            is_all_space |= first >= space.first && last <= space.last;
        }
        has_wide[listed] |= !is_all_space;
    }
    if (needs_all ? !has_wide[false] : has_wide[true]) {
        ff_set_bit(letters.bits, FF_LETTER_WIDE);
    }
    if (needs_all ? !has_space[false] : has_space[true]) {
        ff_set_bit(letters.bits, FF_LETTER_WIDE_SPACE);
    }
    if (!needs_all || !has_wide[false]) {
        ff_set_bit(letters.bits, FF_LETTER_UNFINISHED);
    }
    if (!needs_all) {
        ff_set_bit(letters.bits, FF_LETTER_UNFINISHED_ASCII);
    }
    return letters;
}

/* Visits every state after `state`, for the classes that they take and their distances. */
static void find_possible(survey *s, uint32_t state, const class_list *first, ff_cover *cover) {
    const ff_language *language = s->language;
    bool is_taken[FF_MOST_CLASSES] = {false};
    class_list later = {.count = 0};
    size_t count = 0;
    s->marks[FF_DEAD_STATE] = ++s->mark;
    cover->nearest = FF_NO_END;
    cover->farthest = 0;
    for (size_t at = 0; at <= count; at++) {
        uint32_t from = at == 0 ? state : s->queue[at - 1];
        for (size_t class_id = 0; class_id < language->alphabet.class_count; class_id++) {
            uint32_t next = ff_state_by_class(language, from, class_id);
            is_taken[class_id] |= at > 0 && next != FF_DEAD_STATE;
            if (s->marks[next] != s->mark) {
                s->marks[next] = s->mark;
                s->queue[count++] = next;
                cover->nearest = FF_MIN(cover->nearest, language->shortest[next]);
                cover->farthest = FF_MAX(cover->farthest, language->shortest[next]);
            }
        }
    }
    s->steps += count * language->alphabet.class_count;
    for (size_t class_id = 0; class_id < language->alphabet.class_count; class_id++) {
        later.items[later.count] = (uint8_t)class_id;
        later.count += is_taken[class_id];
    }
    cover->possible = (ff_token_set){letters_of(language, first, false),
                                     letters_of(language, &later, false), language->longest[state]};
}

static bool survey_state(survey *s, uint32_t state, uint32_t most_characters, ff_cover *cover) {
    const ff_language *language = s->language;
    class_list first;
    class_list later;
    list_live_classes(s, state, &first);
    uint32_t next = first.count ? ff_state_by_class(language, state, first.items[0]) : 0;
    if (next == FF_DEAD_STATE || choose_later_classes(s, next, &later) < LEAST_WEIGHT) {
        return false;
    }
    find_possible(s, state, &first, cover);
    uint32_t depth = sure_depth(s, next, &later, most_characters);
    uint32_t wanted = FF_MIN(depth, USEFUL_DEPTH);
    size_t kept = 1;
    for (size_t i = 1; i < first.count; i++) {
        uint32_t other = ff_state_by_class(language, state, first.items[i]);
        uint32_t reached = depth;
        if (other != next) {
            s->mark += !s->is_closed;
            reached = depth_past_marks(s, other, &later, depth);
        }
        if (reached >= wanted) {
            depth = reached;
            first.items[kept++] = first.items[i];
        }
    }
    first.count = kept;
    cover->sure = (ff_token_set){letters_of(language, &first, true),
                                 letters_of(language, &later, true), depth + 1};
    cover->run = cover->sure;
    cover->run.characters = depth < LONGEST_RUN ? longest_run(s, state, &first, &later) : 0;
    /* An unfinished character may turn out to be of another class. */
    ff_clear_bit(cover->run.later.bits, FF_LETTER_UNFINISHED);
    return true;
}

bool ff_find_cover(ff_guide *guide, const ff_language *language, uint32_t state, ff_cover *cover) {
    survey s = {.language = language};
    for (size_t c = ' '; c < sizeof language->ascii_classes; c++) {
        uint32_t weight = ff_is_lower((int)c) ? LOWER_CASE_WEIGHT : UPPER_CASE_WEIGHT;
        s.weights[language->ascii_classes[c]] += ff_is_letter((int)c) ? weight : 1;
    }
    const ff_alphabet *alphabet = &language->alphabet;
    s.weights[alphabet->run_classes[ff_run_of(alphabet, A_WIDE_LETTER)]] += WIDE_WEIGHT;
    const formfit_allocator *allocator = &guide->context->allocator;
    s.marks = ff_allocate_zeroed(allocator, 3 * sizeof(uint32_t) * language->state_count);
    if (!s.marks) {
        return ff_guide_fail(guide);
    }
    s.queue = s.marks + language->state_count;
    bool is_found = survey_state(&s, state, guide->vocabulary->most_characters, cover);
    ff_release(allocator, s.marks);
    ff_guide_spend(guide, s.steps / 2);
    return is_found;
}
