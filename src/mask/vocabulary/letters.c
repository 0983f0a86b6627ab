/* Rows of the tokens that stay inside a string, by their letters and their length. */
#include "base/sort.h"
#include "mask/bits.h"
#include "mask/decoder.h"
#include "mask/vocabulary/vocabulary.h"

enum {
    ROW_ALIGNMENT = 64
};

const ff_range ff_wide_spaces[FF_WIDE_SPACE_RANGES] = {
    {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A}, {0x2028, 0x2029},
    {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF},
};

/* Patterns tend to take or leave each of these whole. */
static const ff_range groups[FF_LETTER_GROUPS] = {{0, 0x1F}, {'0', '9'}, {'A', 'Z'}, {'a', 'z'}};

static bool holds_wide_space(ff_range range) {
    for (size_t i = 0; i < FF_WIDE_SPACE_RANGES; i++) {
        if (range.first <= ff_wide_spaces[i].last && range.last >= ff_wide_spaces[i].first) {
            return true;
        }
    }
    return false;
}

static uint8_t letter_of(const ff_decoder *decoder) {
    if (decoder->stage == FF_AT_CHARACTER) {
        uint32_t c = decoder->value;
        if (c < FF_LETTER_WIDE) {
            return (uint8_t)c;
        }
        return holds_wide_space((ff_range){c, c}) ? FF_LETTER_WIDE_SPACE : FF_LETTER_WIDE;
    }
    ff_range ranges[2];
    ff_decoder_outcomes(decoder, ranges);
    if (ranges[0].last < FF_LETTER_WIDE) {
        return FF_LETTER_UNFINISHED_ASCII;
    }
    return ranges[0].first < FF_LETTER_WIDE || holds_wide_space(ranges[0]) ? FF_LETTER_UNFINISHED
                                                                           : FF_LETTER_WIDE;
}

/* Returns their number, which is 0 unless the token stays inside a string. */
static size_t spell(ff_text token, uint8_t letters[FF_LONGEST_TOKEN]) {
    ff_decoder decoder = {0};
    size_t count = 0;
    for (size_t i = 0; i < token.length; i++) {
        ff_decoded decoded = ff_decode_byte(&decoder, (uint8_t)token.data[i]);
        if (decoded == FF_DECODED_FAULT || decoded == FF_DECODED_QUOTE) {
            return 0;
        }
        if (decoded == FF_DECODED_CHARACTER || i + 1 == token.length) {
            letters[count++] = letter_of(&decoder);
        }
    }
    return count;
}

static bool make_rows(formfit_vocabulary *v, uint32_t **rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *block = ff_arena_zeroed(&v->arena, v->words * sizeof(uint32_t) + ROW_ALIGNMENT);
        if (!block) {
            return false;
        }
        rows[i] = (void *)(block + -(uintptr_t)block % ROW_ALIGNMENT);
    }
    return true;
}

static void join_groups(const formfit_vocabulary *v, const ff_letter_rows *table) {
    for (size_t i = 0; i < FF_LETTER_GROUPS; i++) {
        uint32_t *row = table->rows[FF_LETTERS + i];
        for (uint32_t letter = groups[i].first; letter <= groups[i].last; letter++) {
            ff_combine_rows(row, row, FF_ROW_OR, table->rows[letter], v->words);
        }
    }
}

static bool is_longer(const void *a, const void *b) {
    return ((const ff_piece *)a)->characters > ((const ff_piece *)b)->characters;
}

bool ff_index_inside_tokens(formfit_vocabulary *v) {
    v->characters = FF_NEW_ARRAY(&v->arena, uint16_t, v->width);
    if (!v->characters || !make_rows(v, &v->inside, 1) ||
        !make_rows(v, v->at_most, FF_LENGTH_ROWS) ||
        !make_rows(v, v->first.rows, FF_COUNT(v->first.rows)) ||
        !make_rows(v, v->later.rows, FF_COUNT(v->later.rows))) {
        return false;
    }
    size_t capacity = 0;
    for (uint32_t token = 0; token < v->count; token++) {
        uint8_t letters[FF_LONGEST_TOKEN];
        size_t count = spell(v->tokens[token], letters);
        if (count == 0) {
            continue;
        }
        ff_allow(v->inside, token);
        v->characters[token] = (uint16_t)count;
        for (size_t i = 0; i < count; i++) {
            ff_allow((i == 0 ? &v->first : &v->later)->rows[letters[i]], token);
        }
        v->most_characters = FF_MAX(v->most_characters, (uint32_t)count);
        if (count < FF_LENGTH_ROWS) {
            ff_allow(v->at_most[count], token);
        } else if (FF_RESERVE(&v->allocator, v->long_pieces, capacity, v->long_count + 1)) {
            v->long_pieces[v->long_count++] =
                (ff_piece){.token = token, .characters = (uint16_t)count};
        } else {
            return false;
        }
    }
    for (size_t i = 1; i < FF_LENGTH_ROWS; i++) {
        ff_combine_rows(v->at_most[i], v->at_most[i], FF_ROW_OR, v->at_most[i - 1], v->words);
    }
    join_groups(v, &v->first);
    join_groups(v, &v->later);
    return ff_merge_sort(v->long_pieces, v->long_count, sizeof(ff_piece), is_longer, &v->allocator);
}

void ff_tokens_of_letters(const formfit_vocabulary *v, const ff_letter_rows *table,
                          ff_letters letters, uint32_t *out) {
    memcpy(out, v->inside, v->words * sizeof *out);
    for (size_t i = 0; i < FF_LETTER_GROUPS; i++) {
        if (ff_next_bit(letters.bits, groups[i].first, groups[i].last + 1) > groups[i].last) {
            ff_combine_rows(out, out, FF_ROW_AND_NOT, table->rows[FF_LETTERS + i], v->words);
            for (uint32_t letter = groups[i].first; letter <= groups[i].last; letter++) {
                ff_set_bit(letters.bits, letter);
            }
        }
    }
    for (size_t letter = 0; letter < FF_LETTERS; letter++) {
        if (!ff_has_bit(letters.bits, letter)) {
            ff_combine_rows(out, out, FF_ROW_AND_NOT, table->rows[letter], v->words);
        }
    }
}

void ff_keep_short_tokens(const formfit_vocabulary *v, uint32_t *out, const uint32_t *row,
                          uint32_t characters) {
    if (characters < FF_LENGTH_ROWS) {
        ff_combine_rows(out, row, FF_ROW_AND, v->at_most[characters], v->words);
        return;
    }
    if (out != row) {
        memcpy(out, row, v->words * sizeof *out);
    }
    for (size_t i = 0; i < v->long_count && v->long_pieces[i].characters > characters; i++) {
        ff_forbid(out, v->long_pieces[i].token);
    }
}
