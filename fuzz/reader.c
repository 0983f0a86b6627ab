/* Any bytes as JSON. What is refused gets a message; what is read survives being written out, and
 * neither depends on how the text lies across the reader's blocks. */
#include "fuzz.h"
#include "json/equality.h"
#include "json/syntax_error.h"
#include "json/writer.h"

static void demand_same_value(const formfit_context *context, const ff_value *value, ff_text text) {
    ff_document again = {.allocator = &context->allocator};
    demand(ff_read(&again, text, &context->limits) == FF_SYNTAX_OK, "a copy is not JSON");
    demand(ff_compare(value, again.root, &context->allocator) == FF_SAME, "a copy differs");
    demand(ff_value_hash(value) == ff_value_hash(again.root), "equal values hash differently");
    ff_document_free(&again);
}

static void demand_same_when_shifted(const formfit_context *context, const ff_document *document,
                                     ff_text text) {
    ff_buffer shifted = {.allocator = &context->allocator};
    ff_document again = {.allocator = &context->allocator};
    ff_put_format(&shifted, "%*s", (int)(1 + text.length * 7 % 63), "");
    ff_put_text(&shifted, text);
    demand(ff_read(&again, ff_buffer_text(&shifted), &context->limits) == document->syntax,
           "leading space changes the outcome");
    demand(document->syntax != FF_SYNTAX_OK ||
               ff_compare(document->root, again.root, &context->allocator) == FF_SAME,
           "leading space changes the value");
    ff_document_free(&again);
    ff_buffer_free(&shifted);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ff_text text = {(const char *)data, size};
    formfit_context *context = formfit_context_new(NULL);
    ff_document *document = ff_context_document(context);
    if (ff_read_or_report(context, document, text) == FORMFIT_VALID) {
        demand(ff_utf8_valid_prefix(text) == size, "bad UTF-8 is accepted");
        ff_buffer written = {.allocator = &context->allocator};
        ff_write_value(&written, document->root);
        demand_same_value(context, document->root, ff_buffer_text(&written));
        ff_buffer_clear(&written);
        ff_write_indented(&written, document->root);
        demand_same_value(context, document->root, ff_buffer_text(&written));
        ff_buffer_free(&written);
    } else {
        demand(formfit_feedback(context).length > 0, "a refusal has no message");
    }
    if (!ff_text_starts(text, "\xEF\xBB\xBF")) {
        demand_same_when_shifted(context, document, text);
    }
    formfit_context_free(context);
    return 0;
}
