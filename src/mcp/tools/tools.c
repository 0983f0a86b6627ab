#include "mcp/tools/tools.h"

#include <math.h>

#include "mcp/tools/schemas.h"
#include "json/number.h"

ff_tool *ff_tool_hold(ff_tool *tool) {
    if (tool) {
        tool->holders++;
    }
    return tool;
}

void ff_tool_drop(ff_tool *tool) {
    if (tool && --tool->holders == 0) {
        formfit_adapter_free(tool->adapter);
        formfit_schema_free(tool->input);
        formfit_schema_free(tool->output);
        ff_release(tool->allocator, tool);
    }
}

void ff_listed_release(ff_row *row) {
    ff_tool_drop(((ff_listed *)row)->tool);
}

static size_t size_of(const ff_tool *tool) {
    return sizeof *tool + tool->name.length + tool->input_source.length +
           tool->output_source.length;
}

static ff_text copy_to(char **room, ff_text text) {
    ff_text copy = {memcpy(*room, text.data, text.length), text.length};
    *room += text.length;
    return copy;
}

/* Only the name and the two sources of `texts` are set. */
static ff_tool *new_tool(formfit_guard *guard, const ff_tool *texts) {
    ff_tool *tool = ff_allocate_zeroed(&guard->allocator, size_of(texts));
    if (!tool) {
        return NULL;
    }
    char *room = (char *)(tool + 1);
    tool->allocator = &guard->allocator;
    tool->holders = 1;
    tool->name = copy_to(&room, texts->name);
    tool->input_source = copy_to(&room, texts->input_source);
    tool->output_source = copy_to(&room, texts->output_source);
    ff_prepare_tool(guard, tool);
    return tool;
}

static ff_text schema_source(const formfit_guard *guard, const ff_value *definition,
                             const char *name) {
    const ff_value *schema = ff_get(definition, name);
    return ff_is(schema, FF_ALL_KINDS & ~FF_NULLS) ? ff_spelling(guard, schema) : FF_TEXT("");
}

static void forget(formfit_guard *guard, ff_listed *listed) {
    guard->tool_bytes -= size_of(listed->tool);
    ff_table_remove(&guard->tools, &listed->row);
}

/* A definition that has not changed is not compiled, or complained of, a second time. */
static bool learn(formfit_guard *guard, const ff_value *definition, ff_listed entry) {
    const ff_value *name = ff_get(definition, "name");
    if (!ff_is(name, FF_STRINGS)) {
        return true;
    }
    ff_tool texts = {.name = ff_value_text(name),
                     .input_source = schema_source(guard, definition, "inputSchema"),
                     .output_source = schema_source(guard, definition, "outputSchema")};
    ff_listed *listed = ff_table_find(&guard->tools, texts.name);
    if (listed) {
        bool same = ff_text_equal(listed->tool->input_source, texts.input_source) &&
                    ff_text_equal(listed->tool->output_source, texts.output_source);
        entry.tool = same ? ff_tool_hold(listed->tool) : NULL;
        forget(guard, listed);
    }
    if (!entry.tool) {
        if (guard->tool_bytes + size_of(&texts) > guard->context->limits.reply_bytes) {
            return false;
        }
        entry.tool = new_tool(guard, &texts);
    }
    listed = entry.tool ? ff_table_add(&guard->tools, texts.name, sizeof *listed) : NULL;
    if (!listed) {
        ff_tool_drop(entry.tool);
        guard->failed = true;
        return false;
    }
    entry.row = listed->row;
    *listed = entry;
    guard->tool_bytes += size_of(&texts);
    return ff_guard_sound(guard);
}

/* From 2026-07-28 on a change may go unannounced, so a list says how long it holds. */
static double lifetime_of(const ff_value *result) {
    const ff_value *lifetime = ff_get(result, "ttlMs");
    if (!lifetime && !ff_get(result, "resultType")) {
        return INFINITY;
    }
    int64_t milliseconds = 0;
    if (ff_is(lifetime, FF_NUMBERS)) {
        ff_number_to_int64(ff_value_text(lifetime), &milliseconds);
    }
    return (double)FF_MAX(milliseconds, 0) / 1000;
}

bool ff_learn_page(formfit_guard *guard, const ff_value *result, uint64_t epoch) {
    const ff_value *definitions = ff_get(result, "tools");
    ff_listed entry = {.epoch = epoch, .page = ++guard->pages, .learnt = ff_now()};
    entry.expires = entry.learnt + lifetime_of(result);
    FF_EACH_ITEM(definition, definitions) {
        if (!learn(guard, definition, entry)) {
            /* This makes room for a later list, whose tools may be others. */
            ff_forget_before(guard, entry.page);
            return false;
        }
    }
    return true;
}

void ff_forget_before(formfit_guard *guard, uint64_t page) {
    while (guard->tools.oldest && ((ff_listed *)guard->tools.oldest)->page < page) {
        forget(guard, (ff_listed *)guard->tools.oldest);
    }
}

const ff_listed *ff_find_tool(const formfit_guard *guard, const ff_value *name) {
    return ff_is(name, FF_STRINGS) ? ff_table_find(&guard->tools, ff_value_text(name)) : NULL;
}

ff_fate ff_adapt_page(formfit_guard *guard, const ff_value *reply) {
    const ff_value *definitions = ff_get(ff_get(reply, "result"), "tools");
    ff_text rest = ff_spelling(guard, reply);
    FF_EACH_ITEM(definition, definitions) {
        const ff_listed *listed = ff_find_tool(guard, ff_get(definition, "name"));
        ff_text old = ff_spelling(guard, ff_get(definition, "inputSchema"));
        if (listed && listed->tool->adapter && old.data) {
            size_t start = (size_t)(old.data - rest.data);
            ff_put_bytes(&guard->rewritten, rest.data, start);
            ff_put_adapted_schema(guard, &guard->rewritten, listed->tool);
            rest = ff_text_from(rest, start + old.length);
        }
    }
    ff_put_text(&guard->rewritten, rest);
    return FF_REWRITTEN;
}
