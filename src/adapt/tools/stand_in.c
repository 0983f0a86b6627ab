/* What can be saved of a tool's schema that does not compile. */
#include "adapt/adapt.h"
#include "check/inputs.h"
#include "schema/compile.h"
#include "json/writer.h"

/* A tool fills in a default itself, so such a name need not be given. */
static void put_required(ff_buffer *out, const ff_inputs *inputs, ff_arena *arena) {
    ff_map defaults = {.arena = arena};
    for (const ff_input_name *property = inputs->properties; property; property = property->next) {
        const ff_value *value = ff_get(property->name + 1, "default");
        out->failed |= !ff_map_set(&defaults, ff_value_text(property->name), value);
    }
    ff_put(out, ",\"required\":[");
    for (const ff_input_name *required = inputs->required; required; required = required->next) {
        if (!ff_map_get(&defaults, ff_value_text(required->name))) {
            ff_write_comma(out);
            ff_write_string(out, ff_value_text(required->name));
        }
    }
    ff_put_char(out, ']');
}

/* Leaves no error behind. */
static formfit_schema *try_compile(formfit_context *context, ff_text source,
                                   const formfit_schema_options *options, ff_compile_mode mode) {
    size_t errors = context->result.error_count;
    formfit_schema *schema = NULL;
    context->out_of_memory |=
        !source.data || ff_compile(context, &schema, source, options, mode) == FORMFIT_NO_MEMORY;
    context->result.error_count = errors;
    return schema;
}

/* A declaration that cannot stand alone allows any value, and keeps only its description. */
static void put_declaration(formfit_context *context, ff_buffer *out, const ff_value *declaration,
                            const formfit_schema_options *options) {
    size_t start = out->length;
    ff_write_value(out, declaration);
    ff_text source = ff_buffer_text(out);
    source = source.data ? ff_text_from(source, start) : source;
    formfit_schema *alone = !out->failed && ff_text_find(source, FF_TEXT("\"$")) == SIZE_MAX
                                ? try_compile(context, source, options, FF_COMPILE_REACHED)
                                : NULL;
    if (!alone) {
        const ff_value *description = ff_get(declaration, "description");
        out->length = start;
        ff_put_char(out, '{');
        if (ff_is(description, FF_STRINGS)) {
            ff_write_key(out, FF_TEXT("description"));
            ff_write_value(out, description);
        }
        ff_put_char(out, '}');
    }
    formfit_schema_free(alone);
}

static void put_properties(formfit_context *context, ff_buffer *out, const ff_inputs *inputs,
                           const formfit_schema_options *options) {
    ff_put(out, inputs->properties ? "" : ",\"additionalProperties\":true");
    ff_put(out, ",\"properties\":{");
    for (const ff_input_name *property = inputs->properties; property; property = property->next) {
        ff_write_key(out, ff_value_text(property->name));
        put_declaration(context, out, property->name + 1, options);
    }
    ff_put_char(out, '}');
}

formfit_status ff_compile_stand_in(formfit_context *context, formfit_schema **schema,
                                   ff_text source, const formfit_schema_options *options,
                                   bool declares) {
    formfit_schema_options own = {.dialect = FORMFIT_DIALECT_2020_12,
                                  .formats = options ? options->formats : FORMFIT_FORMATS_DEFAULT};
    formfit_schema *salvaged = try_compile(context, source, options, FF_COMPILE_SALVAGE);
    ff_arena arena = {.allocator = &context->allocator};
    ff_buffer text = {.allocator = &context->allocator};
    ff_inputs inputs = {0};
    text.failed = salvaged && !ff_find_inputs(&inputs, context, salvaged, &arena);
    ff_put(&text, "{\"type\":\"object\"");
    put_required(&text, &inputs, &arena);
    if (declares) {
        put_properties(context, &text, &inputs, &own);
    }
    ff_put_char(&text, '}');
    *schema = NULL;
    formfit_status status =
        text.failed || context->out_of_memory
            ? ff_no_memory(context)
            : ff_compile(context, schema, ff_buffer_text(&text), &own, FF_COMPILE_REACHED);
    ff_buffer_free(&text);
    ff_arena_free(&arena);
    formfit_schema_free(salvaged);
    return status;
}
