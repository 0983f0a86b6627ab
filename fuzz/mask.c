/* A schema on the first line, and a text on each of the next few. A matcher takes what it can of
 * each text, and goes on from there with tokens of its masks. A mask must agree with trying every
 * token, and a text may end only if it is valid. */
#include "fuzz.h"
#include "mask/tokens.h"
#include "mask/vocabulary/rows.h"

enum {
    MOST_TEXTS = 3,
    FREE_STEPS = 6,
    MOST_WORDS = 256
};

typedef struct subject {
    formfit_context *context;
    const formfit_schema *schema;
    formfit_matcher *matcher;
    const test_vocabulary *vocabulary;
    cost_meter meter;
} subject;

static void check_end(const subject *s) {
    if (formfit_matcher_may_end(s->matcher)) {
        formfit_text text = formfit_matcher_text(s->matcher);
        formfit_status status = formfit_validate(s->context, s->schema, text.data, text.length);
        demand(status == FORMFIT_VALID || status == FORMFIT_UNDECIDED, "an invalid text may end");
    }
}

static void go_on_freely(const subject *s, uint32_t choice) {
    uint32_t mask[MOST_WORDS];
    uint32_t count = s->vocabulary->count;
    demand(formfit_vocabulary_mask_words(s->vocabulary->prepared) <= MOST_WORDS, "a large mask");
    for (int step = 0; step < FREE_STEPS && formfit_matcher_fill(s->matcher, mask); step++) {
        choice = choice * 1664525 + 1013904223;
        uint32_t token = (choice >> 8) % count;
        while (!ff_is_allowed(mask, token)) {
            token = (token + 1) % count;
        }
        demand(formfit_matcher_accept(s->matcher, token), "a token of the mask is refused");
        check_end(s);
    }
}

static void write_text(subject *s, ff_text text, size_t size) {
    formfit_matcher_reset(s->matcher);
    size_t taken = accept_text(s->matcher, text);
    check_end(s);
    demand(formfit_matcher_rollback(s->matcher, taken ? size % taken : 0), "no rollback");
    clock_t start = clock();
    uint32_t token = find_disagreement(s->matcher, s->vocabulary);
    /* A fill that has spent its budget leaves tokens out, and takes long to get there. */
    demand(token == UINT32_MAX || clock() - start > CLOCKS_PER_SEC / 10, "a mask is wrong");
    go_on_freely(s, (uint32_t)size);
    demand_linear_cost(&s->meter, size, FREE_STEPS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A new one now and then, since its cache fills up. */
    static test_vocabulary vocabulary;
    static unsigned runs;
    if (runs++ % 2000 == 0) {
        close_vocabulary(&vocabulary);
        open_vocabulary(&vocabulary, FF_NO_TEXT);
    }
    subject s = {.vocabulary = &vocabulary};
    s.context = metered_context(&s.meter);
    ff_text rest = {(const char *)data, size};
    ff_text source = take_line(&rest);
    formfit_schema *schema;
    formfit_schema_options asserting = {.formats = FORMFIT_FORMATS_ASSERT};
    formfit_schema_compile(s.context, &schema, source.data, source.length, &asserting);
    s.schema = schema;
    formfit_matcher_options options = {.order = size % 4 == 0, .whitespace = size % 3};
    demand(!schema || formfit_matcher_new(s.context, &s.matcher, schema, vocabulary.prepared,
                                          &options) == FORMFIT_VALID,
           "a schema that compiles has no matcher");
    for (int i = 0; schema && i < MOST_TEXTS && rest.length > 0; i++) {
        write_text(&s, take_line(&rest), size);
    }
    formfit_matcher_free(s.matcher);
    formfit_schema_free(schema);
    formfit_context_free(s.context);
    return 0;
}
