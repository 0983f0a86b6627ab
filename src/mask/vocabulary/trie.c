#include "mask/vocabulary/trie.h"

#include "base/sort.h"
#include "mask/bits.h"
#include "mask/decoder.h"
#include "json/escape.h"

enum {
    /* Fewer tokens than this below a quote are as quickly tried one by one. */
    FEWEST_IN_OPENING = 4
};

/* A token, with the bytes under which it is filed. */
typedef struct item {
    ff_text key;
    ff_piece piece;
    bool closes;
} item;

typedef struct builder {
    ff_trie *trie;
    const item *items;
    ff_arena *arena;
    uint64_t *closer_ends; /* NULL in a trie of tails, which has no openings */
    size_t opening_capacity;
} builder;

static bool is_word_byte(uint8_t byte) {
    return ff_is_digit(byte) || (byte != 0 && strchr("+-.Eaeflnrstu", byte));
}

/* Where the text stands after `byte`, or FF_TOKEN_STARTS if it cannot be JSON. */
static ff_token_start place_after(ff_token_start place, uint8_t byte) {
    if (place == FF_START_IN_ESCAPE) {
        return byte == 'u' || ff_short_escapes[byte] ? FF_START_IN_STRING : FF_TOKEN_STARTS;
    }
    if (place == FF_START_IN_STRING) {
        if (byte == '"' || byte == '\\') {
            return byte == '"' ? FF_START_BETWEEN : FF_START_IN_ESCAPE;
        }
        return byte < ' ' ? FF_TOKEN_STARTS : place;
    }
    if (byte == '"') {
        return FF_START_IN_STRING;
    }
    if (is_word_byte(byte)) {
        return FF_START_IN_WORD;
    }
    return byte != 0 && strchr("{}[],: \t\r\n", byte) ? FF_START_BETWEEN : FF_TOKEN_STARTS;
}

typedef struct reading {
    char key[FF_LONGEST_TOKEN];
    size_t length;
    ff_spacing spacing;
    bool closes;
} reading;

/* False if the token cannot be JSON. */
static bool read_token(ff_text token, ff_token_start place, reading *out) {
    bool starts_in_string = place >= FF_START_IN_STRING;
    uint16_t run = 0;
    for (size_t i = 0; i < token.length; i++) {
        bool is_space = place < FF_START_IN_STRING && ff_is_space(token.data[i]);
        if (!is_space || place == FF_START_IN_WORD) {
            out->key[out->length++] = (char)(is_space ? ' ' : token.data[i]);
        }
        run = is_space ? (uint16_t)(run + 1) : 0;
        out->spacing.leading = run == i + 1 ? run : out->spacing.leading;
        out->spacing.longest = FF_MAX(out->spacing.longest, run);
        place = place_after(place, (uint8_t)token.data[i]);
        if (place == FF_TOKEN_STARTS) {
            return false;
        }
        out->closes |= starts_in_string && place == FF_START_BETWEEN;
    }
    return true;
}

/* Reads up to the end of the string or of `text`. */
static ff_decoded read_piece(ff_text text, ff_piece *piece) {
    ff_decoder decoder = {0};
    ff_decoded decoded = FF_DECODED_CHARACTER;
    uint8_t first = (uint8_t)text.data[0];
    *piece = (ff_piece){text.data, piece->token, .first = ff_is_plain_byte(first) ? first : 128};
    for (; piece->length < text.length; piece->length++) {
        bool starts_character = decoder.stage == FF_AT_CHARACTER;
        decoded = ff_decode_byte(&decoder, (uint8_t)text.data[piece->length]);
        if (decoded == FF_DECODED_FAULT || decoded == FF_DECODED_QUOTE) {
            break;
        }
        piece->characters += starts_character;
        piece->last = (uint8_t)FF_MIN(decoder.value, 128);
    }
    return decoded;
}

static bool build_nodes(builder *b, item *items, size_t count, ff_token_start start);

static bool sort_out_opening(builder *b, ff_string_opening *opening, const ff_trie_node *node,
                             size_t depth, item *closers) {
    size_t count = 0;
    for (size_t i = node->own_end; i < node->end_token; i++) {
        ff_text rest = ff_text_from(b->items[i].key, depth);
        ff_piece piece = b->items[i].piece;
        ff_decoded decoded = read_piece(rest, &piece);
        if (decoded == FF_DECODED_QUOTE && piece.length > 0) {
            closers[count++] = (item){ff_text_from(rest, piece.length + 1U), piece, true};
            opening->longest_closer = FF_MAX(opening->longest_closer, (uint32_t)piece.characters);
            ff_set_bit(b->closer_ends, piece.last);
        } else if (decoded != FF_DECODED_QUOTE && decoded != FF_DECODED_FAULT && opening->inside) {
            opening->inside_tokens[opening->inside_count] = piece.token;
            opening->inside[opening->inside_count++] = piece;
        }
    }
    builder tails = {.trie = &opening->tails, .arena = b->arena};
    opening->closers = FF_NEW_ARRAY(b->arena, ff_piece, count + 1);
    if (!opening->closers || !build_nodes(&tails, closers, count, FF_START_BETWEEN)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        opening->closers[i] = closers[i].piece;
    }
    return true;
}

static bool add_opening(builder *b, ff_trie_node *node, size_t depth) {
    const formfit_allocator *allocator = b->arena->allocator;
    ff_trie *trie = b->trie;
    size_t most = node->end_token - node->own_end + 1;
    if (!FF_RESERVE(allocator, trie->openings, b->opening_capacity, trie->opening_count + 1)) {
        return false;
    }
    ff_string_opening *opening = &trie->openings[trie->opening_count++];
    *opening = (ff_string_opening){0};
    if (depth > 0) {
        opening->inside = FF_NEW_ARRAY(b->arena, ff_piece, most);
        opening->inside_tokens = FF_NEW_ARRAY(b->arena, uint32_t, most);
    }
    node->opening = (uint32_t)trie->opening_count;
    item *closers = ff_allocate(allocator, most * sizeof *closers);
    bool is_built = closers && ((opening->inside && opening->inside_tokens) || depth == 0) &&
                    sort_out_opening(b, opening, node, depth, closers);
    ff_release(allocator, closers);
    return is_built;
}

/* Gives the node a child for each byte that its tokens have at `depth`. */
static void add_children(builder *b, ff_trie_node *node, size_t depth) {
    ff_trie *trie = b->trie;
    uint32_t at = node->first_token;
    while (at < node->end_token && b->items[at].key.length == depth) {
        at++;
    }
    node->own_end = at;
    node->first_child = (uint32_t)trie->node_count;
    while (at < node->end_token) {
        char label = b->items[at].key.data[depth];
        uint32_t first = at;
        while (at < node->end_token && b->items[at].key.data[depth] == label) {
            at++;
        }
        trie->labels[trie->node_count] = (uint8_t)label;
        trie->nodes[trie->node_count++] = (ff_trie_node){.first_token = first, .end_token = at};
        node->child_count++;
        node->leaves_plain_text |= label == '"' || label == '\\';
    }
}

static bool grow(builder *b, ff_trie_node *node, size_t depth, ff_token_start place) {
    add_children(b, node, depth);
    bool has_only_digits = true;
    unsigned height = 0;
    for (uint32_t i = node->first_child; i < node->first_child + node->child_count; i++) {
        ff_trie_node *child = &b->trie->nodes[i];
        uint8_t label = b->trie->labels[i];
        if (!grow(b, child, depth + 1, place_after(place, label))) {
            return false;
        }
        bool opens = place < FF_START_IN_STRING && label == '"' && b->closer_ends;
        if (opens && child->end_token - child->own_end >= FEWEST_IN_OPENING &&
            !add_opening(b, child, depth + 1)) {
            return false;
        }
        has_only_digits &= ff_is_digit(label) && (child->digit_height || !child->child_count);
        height = FF_MAX(height, child->digit_height + 1U);
    }
    node->digit_height = has_only_digits && height <= UINT8_MAX ? (uint8_t)height : 0;
    return true;
}

/* Each key needs a node for every byte past what it shares with the one before. */
static size_t count_nodes(const item *items, size_t count) {
    size_t nodes = 1;
    ff_text previous = {"", 0};
    for (size_t i = 0; i < count; previous = items[i++].key) {
        size_t shared = 0;
        while (shared < previous.length && previous.data[shared] == items[i].key.data[shared]) {
            shared++;
        }
        nodes += items[i].key.length - shared;
    }
    return nodes;
}

static bool build_nodes(builder *b, item *items, size_t count, ff_token_start start) {
    if (!ff_merge_sort(items, count, sizeof *items, ff_text_comes_before, b->arena->allocator)) {
        return false;
    }
    ff_trie *trie = b->trie;
    size_t nodes = count_nodes(items, count);
    trie->nodes = ff_arena_allocate(b->arena, nodes * sizeof *trie->nodes);
    trie->labels = FF_NEW_ARRAY(b->arena, uint8_t, nodes);
    trie->tokens = FF_NEW_ARRAY(b->arena, uint32_t, count + 1);
    if (!trie->nodes || !trie->labels || !trie->tokens) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        trie->tokens[i] = items[i].piece.token;
    }
    b->items = items;
    trie->nodes[trie->node_count++] = (ff_trie_node){.end_token = (uint32_t)count};
    return grow(b, trie->nodes, 0, start);
}

static bool is_wider(const void *a, const void *b) {
    return ((const ff_spacing *)a)->longest > ((const ff_spacing *)b)->longest;
}

/* Returns the number of items, or SIZE_MAX when memory runs out. */
static size_t list_items(builder *b, ff_token_start start, const ff_text *tokens, size_t count,
                         item *items) {
    const formfit_allocator *allocator = b->arena->allocator;
    ff_trie *trie = b->trie;
    size_t listed = 0;
    size_t spacing_capacity = 0;
    reading read;
    for (uint32_t token = 0; token < count; token++) {
        read.length = 0;
        read.spacing = (ff_spacing){.token = token};
        read.closes = false;
        if (!tokens[token].data || !read_token(tokens[token], start, &read)) {
            continue;
        }
        ff_text key = read.spacing.longest
                          ? ff_arena_copy(b->arena, (ff_text){read.key, read.length})
                          : tokens[token];
        if (!key.data ||
            !FF_RESERVE(allocator, trie->spacings, spacing_capacity, trie->spacing_count + 1)) {
            return SIZE_MAX;
        }
        items[listed++] = (item){key, {.token = token}, read.closes};
        trie->spacings[trie->spacing_count] = read.spacing;
        trie->spacing_count += read.spacing.longest > 0;
    }
    return listed;
}

static bool list_closing(const builder *b) {
    ff_trie *trie = b->trie;
    const ff_trie_node *root = trie->nodes;
    uint32_t count = 0;
    for (size_t i = 0; i < root->end_token; i++) {
        count += b->items[i].closes;
    }
    trie->closing = FF_NEW_ARRAY(b->arena, uint32_t, count + root->child_count + 1U);
    if (!trie->closing) {
        return false;
    }
    trie->closing_ends = trie->closing + count;
    count = 0;
    for (size_t child = 0; child < root->child_count; child++) {
        const ff_trie_node *node = &trie->nodes[root->first_child + child];
        for (size_t i = node->first_token; i < node->end_token; i++) {
            if (b->items[i].closes) {
                trie->closing[count++] = trie->tokens[i];
            }
        }
        trie->closing_ends[child] = count;
    }
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the builder writes to `closer_ends`. */
bool ff_trie_build(ff_trie *trie, ff_token_start start, const ff_text *tokens, size_t count,
                   uint64_t closer_ends[3], ff_arena *arena) {
    builder b = {.trie = trie, .arena = arena, .closer_ends = closer_ends};
    item *items = ff_allocate(arena->allocator, count * sizeof *items);
    size_t listed = items ? list_items(&b, start, tokens, count, items) : SIZE_MAX;
    bool is_built = listed != SIZE_MAX && build_nodes(&b, items, listed, start) &&
                    list_closing(&b) &&
                    (start != FF_START_IN_STRING || add_opening(&b, trie->nodes, 0)) &&
                    ff_merge_sort(trie->spacings, trie->spacing_count, sizeof *trie->spacings,
                                  is_wider, arena->allocator);
    ff_release(arena->allocator, items);
    return is_built;
}

void ff_trie_free(ff_trie *trie, const formfit_allocator *allocator) {
    ff_release(allocator, trie->openings);
    ff_release(allocator, trie->spacings);
}
