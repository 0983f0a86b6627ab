#include "extract/mend/tags.h"

enum {
    LONGEST_NAME = 32,
    LONGEST_ATTRIBUTES = 200
};

/* Names that may close each other share an entry. */
static const char *const names[] = {
    "think thinking seed:think thought thoughts",
    "reasoning",
    "reflection",
    "scratchpad scratch_pad",
    "analysis",
    "inner_monologue internal_monologue",
    "chain_of_thought",
    "thought_process thinking_process",
};

static const struct {
    const char *opening;
    const char *closing;
} special_tokens[] = {
    {"<|begin_of_thought|>", "<|end_of_thought|>"},
    {"<|START_THINKING|>", "<|END_THINKING|>"},
    {"<|channel|>analysis", "<|channel|>final"},
    {"<|channel|>analysis", "<|channel|>commentary"},
    {"\xE2\x97\x81think\xE2\x96\xB7", "\xE2\x97\x81/think\xE2\x96\xB7"},
    {"[THINK]", "[/THINK]"},
};

ff_tag ff_tag_at(ff_source *source, size_t at) {
    const ff_tag none = {0};
    if (ff_peek(source, at) != '<') {
        return none;
    }
    size_t end = at + 1 + (ff_peek(source, at + 1) == '|');
    ff_tag tag = {.closes = ff_peek(source, end) == '/'};
    end += tag.closes;
    tag.name = end;
    if (!ff_is_letter(ff_peek(source, end))) {
        return none;
    }
    while (end - tag.name < LONGEST_NAME &&
           (ff_is_alphanumeric(ff_peek(source, end)) || ff_is_among(ff_peek(source, end), "_-:"))) {
        end++;
    }
    tag.name_end = end;
    for (; end - tag.name_end < LONGEST_ATTRIBUTES; end++) {
        int c = ff_peek(source, end);
        if (c == '>') {
            tag.length = end + 1 - at;
            return source->data[end - 1] == '/' ? none : tag;
        }
        if (c == FF_END || ff_is_among(c, "<{[\n")) {
            break;
        }
    }
    return none;
}

/* 0 if the name is not one for reasoning. */
static unsigned style_of(ff_text name) {
    for (unsigned i = 0; i < FF_COUNT(names); i++) {
        if (ff_is_listed(name, names[i])) {
            return i + 1;
        }
    }
    return 0;
}

bool ff_names_reasoning(ff_text name) {
    return style_of(name) != 0;
}

ff_reasoning_tag ff_reasoning_tag_at(ff_source *source, size_t at) {
    const unsigned special_style = FF_COUNT(names) + 1;
    for (size_t i = 0; i < FF_COUNT(special_tokens); i++) {
        size_t opening = ff_looking_at(source, at, special_tokens[i].opening);
        size_t closing = ff_looking_at(source, at, special_tokens[i].closing);
        if (opening || closing) {
            return (ff_reasoning_tag){opening + closing, special_style, closing > 0};
        }
    }
    ff_tag tag = ff_tag_at(source, at);
    unsigned style = tag.length ? style_of(ff_slice(source, tag.name, tag.name_end)) : 0;
    return (ff_reasoning_tag){style ? tag.length : 0, style, tag.closes};
}
