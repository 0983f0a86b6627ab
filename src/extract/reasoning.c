#include "extract/reasoning.h"

#include "extract/mend/tags.h"

/* Markers that are matched letter for letter, in either case. Tags such as <think>, <seed:think>
 * and <thinking effort="low"> are known by their names instead. */
typedef struct marker_pair {
    const char *opener;
    const char *closer;
    /* The closer also ends other messages, so without its opener it says nothing. */
    bool closer_is_shared;
} marker_pair;

/* Rows with the same opener stand together, and any of their closers ends it. */
static const marker_pair pairs[] = {
    /* gpt-oss, where a server has stripped its special tokens */
    {"analysis", "assistantfinal", true},
    {"analysis", "assistantcommentary", true},
    {"[THINK]", "[/THINK]", false},                      /* Mistral */
    {"<|channel>thought", "<channel|>", false},          /* Gemma 4 */
    {"<|START_THINKING|>", "<|END_THINKING|>", false},   /* Cohere */
    {"<|channel|>analysis<|message|>", "<|end|>", true}, /* gpt-oss */
    {"<|channel|>analysis<|message|>", "<|channel|>final<|message|>", true},
    {"to=self<|message|>", "<|eom|>", true},                                    /* Muse */
    {"<|content_thinking|>", "<|end_message|>", true},                          /* Inkling */
    {"<|think|>", "<|end|>", true},                                             /* Solar */
    {"<|open|>think<|sep|>", "<|close|>think<|sep|>", false},                   /* Kimi K3 */
    {"\xE2\x97\x81think\xE2\x96\xB7", "\xE2\x97\x81/think\xE2\x96\xB7", false}, /* Kimi VL */
    {"<|begin_of_thought|>", "<|end_of_thought|>", false},                      /* OpenThinker */
    {"Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]", true},           /* Apriel */
    {"Thinking...\n", "...done thinking.", true},        /* Ollama's command */
    {"<details type=\"reasoning\"", "</details>", true}, /* Open WebUI */
};

/* Names that may close each other share an entry. */
static const char *const tag_names[] = {
    "think thinking thought thoughts",
    "reasoning",
    "reflection",
    "scratchpad scratch_pad",
    "analysis",
    "inner_monologue internal_monologue",
    "chain_of_thought",
    "thought_process thinking_process",
};

/* A pair's style is 1 more than its row, and the styles of tags follow. */
enum {
    STRIPPED_ROWS = 2,
    FIRST_TAG_STYLE = FF_COUNT(pairs) + 1
};

/* 0 if no part of the name is one for reasoning. A namespace may come before or after that part, as
 * in mm:think, ifm|think and think:opensource. */
static unsigned style_of_name(ff_text name) {
    for (size_t start = 0, end = 0; start < name.length; start = ++end) {
        while (end < name.length && !ff_is_among(name.data[end], ":|")) {
            end++;
        }
        for (unsigned i = 0; i < FF_COUNT(tag_names); i++) {
            if (ff_is_listed((ff_text){name.data + start, end - start}, tag_names[i])) {
                return FIRST_TAG_STYLE + i;
            }
        }
    }
    return 0;
}

bool ff_names_reasoning(ff_text name) {
    return style_of_name(name) != 0;
}

static ff_reasoning_marker tag_at(ff_source *source, size_t at) {
    ff_tag tag = ff_tag_at(source, at);
    unsigned style = tag.length ? style_of_name(ff_slice(source, tag.name, tag.name_end)) : 0;
    return (ff_reasoning_marker){style ? tag.length : 0, style, tag.closes};
}

/* The bare name of a channel is a marker only where it opens the reply in small letters and runs
 * into a sentence, as in "analysisWe need". */
static bool is_stripped_channel(ff_source *source, size_t at) {
    size_t length = at == 0 && ff_peek(source, 0) == 'a' ? ff_looking_at(source, 0, "analysis") : 0;
    int next = length ? ff_peek(source, length) : 0;
    return next >= 0x80 || (ff_is_letter(next) && !ff_is_lower(next));
}

ff_reasoning_marker ff_reasoning_marker_at(ff_source *source, size_t at) {
    for (unsigned i = is_stripped_channel(source, at) ? 0 : STRIPPED_ROWS; i < FF_COUNT(pairs);
         i++) {
        const marker_pair *pair = &pairs[i];
        size_t opener = ff_looking_at(source, at, pair->opener);
        size_t closer = pair->closer_is_shared ? 0 : ff_looking_at(source, at, pair->closer);
        if (opener || closer) {
            return (ff_reasoning_marker){opener + closer, i + 1, closer > 0};
        }
    }
    return tag_at(source, at);
}

static size_t closer_at(ff_source *source, unsigned style, size_t at) {
    if (style >= FIRST_TAG_STYLE) {
        ff_reasoning_marker tag = ff_peek(source, at + 1) == '/' || ff_peek(source, at + 1) == '|'
                                      ? tag_at(source, at)
                                      : (ff_reasoning_marker){0};
        return tag.closes && tag.style == style ? tag.length : 0;
    }
    const char *opener = pairs[style - 1].opener;
    size_t length = 0;
    for (size_t i = style - 1;
         i < FF_COUNT(pairs) && length == 0 && strcmp(pairs[i].opener, opener) == 0; i++) {
        length = ff_looking_at(source, at, pairs[i].closer);
    }
    return length;
}

size_t ff_find_reasoning_end(ff_source *source, unsigned style, size_t *at) {
    const char *closer = style < FIRST_TAG_STYLE ? pairs[style - 1].closer : "<";
    for (; ff_peek(source, *at) != FF_END; ++*at) {
        const char *next = memchr(source->data + *at, closer[0], source->length - *at);
        if (!next) {
            *at = source->length - 1;
            continue;
        }
        *at = (size_t)(next - source->data);
        size_t length = closer_at(source, style, *at);
        if (length || source->starved) {
            return source->starved ? 0 : length;
        }
    }
    return 0;
}
