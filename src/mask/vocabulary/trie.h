/* Tokens by their bytes. A trie is for one place in JSON text at which a token can start. It holds
 * only the tokens that could be JSON there, and leaves out the white space between their values, so
 * `",` and `",\n  ` share a node. One space stays where it ends a number or a literal. */
#ifndef FF_MASK_VOCABULARY_TRIE_H
#define FF_MASK_VOCABULARY_TRIE_H

#include "base/memory.h"
#include "base/text.h"

#define FF_LONGEST_TOKEN 512

typedef enum ff_token_start {
    FF_START_BETWEEN, /* Between values and punctuation */
    FF_START_IN_WORD, /* In a number or a literal */
    FF_START_IN_STRING,
    FF_START_IN_ESCAPE, /* Just after a backslash */
    FF_TOKEN_STARTS
} ff_token_start;

typedef struct ff_trie_node {
    uint32_t first_child;
    /* In the trie's `tokens`: those that end here, and then those below. */
    uint32_t first_token, own_end, end_token;
    uint32_t opening; /* Where a string has just opened, 1 more than an index into `openings` */
    uint16_t child_count;
    uint8_t digit_height;   /* If all the bytes below are digits, the most on one path; or 0 */
    bool leaves_plain_text; /* A child is a quote or a backslash. */
} ff_trie_node;

/* What a token holds of one string. */
typedef struct ff_piece {
    const char *text; /* As it is spelt */
    uint32_t token : 24;
    uint32_t last : 8;  /* Its last character, or 128 for one beyond ASCII */
    uint32_t first : 8; /* Its first byte if that stands for itself, or else 128 */
    uint32_t length : 12;
    uint32_t characters : 12; /* An unfinished one counts. */
} ff_piece;

/* The white space that a token has outside strings. */
typedef struct ff_spacing {
    uint32_t token;
    uint16_t leading;
    uint16_t longest;
} ff_spacing;

typedef struct ff_trie {
    ff_trie_node *nodes; /* The root is first, and the children of a node are side by side. */
    uint8_t *labels;     /* By node, the byte that leads to it */
    uint32_t *tokens;
    struct ff_string_opening *openings;
    ff_spacing *spacings; /* The longest first */
    /* The tokens that leave the string in which they start, and by child of the root, where those
     * below it end */
    uint32_t *closing, *closing_ends;
    size_t node_count, opening_count, spacing_count;
} ff_trie;

/* The tokens that go on into a string from one node, sorted by what they do there. Those that close
 * it at once are below the node's quote. */
typedef struct ff_string_opening {
    /* Those that end inside it. At the root they are too many, and the vocabulary has rows. */
    ff_piece *inside;
    uint32_t *inside_tokens;
    size_t inside_count;
    /* Those that add to it and close it, by what follows the quote: `.",` and `)",` share a node.
     * `closers` is in the order of `tails.tokens`. */
    ff_trie tails;
    ff_piece *closers;
    uint32_t longest_closer; /* In characters */
} ff_string_opening;

/* Builds `trie`, which starts zeroed, from the tokens that are present. It adds to `closer_ends`
 * the `last` of each closer. False when memory runs out. Free it whatever the outcome, and before
 * `arena`. */
bool ff_trie_build(ff_trie *trie, ff_token_start start, const ff_text *tokens, size_t count,
                   uint64_t closer_ends[3], ff_arena *arena);
void ff_trie_free(ff_trie *trie, const formfit_allocator *allocator);

/* NULL if there is none. */
FF_INLINE const ff_trie_node *ff_trie_child(const ff_trie *trie, const ff_trie_node *node,
                                            uint8_t byte) {
    const uint8_t *labels = trie->labels + node->first_child;
    const uint8_t *found = memchr(labels, byte, node->child_count);
    return found ? trie->nodes + (found - trie->labels) : NULL;
}

#endif
