#include "base/nearest.h"

enum {
    LONGEST_NAME = 64,
    MOST_WORK = 1 << 20
};

/* Lower case and without separators, so that "max_items" and "maxItems" are no distance apart. */
static size_t simplify(ff_text name, char *out) {
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] != '_' && name.data[i] != '-' && name.data[i] != ' ') {
            out[length++] = ff_lower(name.data[i]);
        }
    }
    return length;
}

/* Insertions, deletions, replacements and swaps of neighbours; or above `most`, if it is. */
static size_t edit_distance(ff_text a, ff_text b, size_t most) {
    uint8_t rows[3][LONGEST_NAME + 1];
    uint8_t *older = rows[0];
    uint8_t *above = rows[1];
    uint8_t *row = rows[2];
    for (size_t j = 0; j <= b.length; j++) {
        above[j] = (uint8_t)j;
    }
    for (size_t i = 1; i <= a.length; i++) {
        size_t least = row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b.length; j++) {
            int cost = FF_MIN(above[j], row[j - 1]) + 1;
            cost = FF_MIN(cost, above[j - 1] + (a.data[i - 1] != b.data[j - 1]));
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
                a.data[i - 2] == b.data[j - 1]) {
                cost = FF_MIN(cost, older[j - 2] + 1);
            }
            row[j] = (uint8_t)cost;
            least = FF_MIN(least, (size_t)cost);
        }
        if (least > most) {
            return least;
        }
        uint8_t *spare = older;
        older = above;
        above = row;
        row = spare;
    }
    return above[b.length];
}

/* A bit for each character. Some share one. */
static uint64_t characters_of(ff_text name) {
    uint64_t set = 0;
    for (size_t i = 0; i < name.length; i++) {
        set |= 1ULL << (name.data[i] & 63);
    }
    return set;
}

void ff_nearest_offer(ff_nearest *nearest, ff_text name) {
    if (name.length > LONGEST_NAME || nearest->wanted.length > LONGEST_NAME ||
        nearest->work > MOST_WORK) {
        return;
    }
    char wanted_letters[LONGEST_NAME];
    char offered_letters[LONGEST_NAME];
    ff_text wanted = {wanted_letters, simplify(nearest->wanted, wanted_letters)};
    ff_text offered = {offered_letters, simplify(name, offered_letters)};
    size_t longer = FF_MAX(wanted.length, offered.length);
    size_t most = FF_MIN(longer / 3, 4);
    nearest->work += longer + 1;
    if (longer - FF_MIN(wanted.length, offered.length) > most) {
        return;
    }
    /* Each character that only one of them has takes an edit, which rules out most names. */
    uint64_t ours = characters_of(wanted);
    uint64_t theirs = characters_of(offered);
    if ((size_t)FF_MAX(__builtin_popcountll(ours & ~theirs), __builtin_popcountll(theirs & ~ours)) >
        most) {
        return;
    }
    nearest->work += wanted.length * offered.length;
    size_t distance = edit_distance(wanted, offered, most);
    if (distance <= most && (!nearest->best.data || distance < nearest->distance)) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
