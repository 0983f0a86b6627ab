#include "extract/mend/listed_words.h"

#include "extract/fit/spelling.h"

static void add_word(ff_listed_words *listed_words, const ff_value *word) {
    char room[FF_LONGEST_PLAIN_NAME];
    ff_text plain = ff_is(word, FF_STRINGS) ? ff_plain_name(ff_value_text(word), room) : FF_NO_TEXT;
    if (plain.length == 0) {
        return;
    }
    plain = ff_arena_copy(&listed_words->arena, plain);
    listed_words->failed |= !plain.data || !ff_map_set(&listed_words->words, plain, word);
}

static void read_schema(ff_listed_words *listed_words, const ff_value *schema) {
    ff_arena_reset(&listed_words->arena);
    listed_words->words = (ff_map){.arena = &listed_words->arena};
    for (const ff_value *entry = schema; entry + 1 < ff_after(schema); entry++) {
        if (ff_string_is(entry, "const")) {
            add_word(listed_words, entry + 1);
        } else if (ff_string_is(entry, "enum") && ff_is(entry + 1, FF_ARRAYS)) {
            FF_EACH_ITEM(word, entry + 1) {
                add_word(listed_words, word);
            }
        }
    }
}

const ff_value *ff_look_up_word(ff_listed_words *listed_words, ff_text word) {
    if (listed_words->unread) {
        read_schema(listed_words, listed_words->unread);
        listed_words->unread = NULL;
    }
    char room[FF_LONGEST_PLAIN_NAME];
    bool is_text = word.length < sizeof room && ff_utf8_valid_prefix(word) == word.length;
    return is_text ? ff_map_get(&listed_words->words, ff_plain_name(word, room)) : NULL;
}
