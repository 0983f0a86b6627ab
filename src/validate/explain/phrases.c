#include "validate/explain/phrases.h"

enum {
    MOST_UNION_NESTING = 4,
    LONGEST_PATTERN = 400, /* Characters. A pattern that is cut short cannot be acted on. */
    LONGEST_LIST = 400     /* Bytes, after which a list of values gives only a count of the rest */
};

void ff_put_quoted_text(const ff_phrasing *p, ff_text text) {
    ff_put_quoted(p, &(ff_value){text.data, (uint32_t)text.length, FF_SINGLE(FF_STRING)});
}

void ff_put_typed(const ff_phrasing *p, const ff_value *value) {
    if (ff_kind_of(value) != FF_NULL) {
        ff_put(p->out, "the ");
        ff_put(p->out, ff_is(value, FF_NUMBERS) ? "number" : ff_type_name(ff_kind_of(value)));
        ff_put_char(p->out, ' ');
    }
    ff_put_quoted(p, value);
}

/* The last sixteen digits of a text, packed for comparing. 0 if it has none. */
static uint64_t digits_in(ff_text text) {
    uint64_t digits = 0;
    for (size_t i = 0; i < text.length; i++) {
        digits = ff_is_digit(text.data[i]) ? digits << 4 | (uint64_t)(text.data[i] - '/') : digits;
    }
    return digits;
}

bool ff_is_likely(ff_phrasing *p, const ff_nearest *nearest) {
    ff_spend_on_hints(p, nearest->work);
    if (!nearest->best.data) {
        return false;
    }
    /* "4mm" is another value than "1mm", and no slip for it. */
    uint64_t wanted = digits_in(nearest->wanted);
    uint64_t best = digits_in(nearest->best);
    return wanted == best || wanted == 0 || best == 0;
}

bool ff_put_suggestion(ff_phrasing *p, const ff_nearest *nearest) {
    if (!ff_is_likely(p, nearest)) {
        return false;
    }
    ff_put(p->out, "; did you mean ");
    ff_put_quoted_text(p, nearest->best);
    ff_put_char(p->out, '?');
    return true;
}

void ff_options_start(ff_options *options, const ff_value *found) {
    options->shown_count = options->unshown_count = 0;
    options->kinds = 0;
    ff_clear(&options->nearest, sizeof options->nearest);
    options->nearest.wanted = ff_is(found, FF_STRINGS) ? ff_value_text(found) : FF_NO_TEXT;
}

static bool is_shown(const ff_options *options, size_t count, const ff_value *member) {
    for (size_t i = 0; i < count && !ff_is(member, FF_CONTAINERS); i++) {
        if (ff_kind_of(member) == ff_kind_of(options->shown[i]) &&
            ff_text_equal(ff_value_text(member), ff_value_text(options->shown[i]))) {
            return true;
        }
    }
    return false;
}

void ff_options_add_value(ff_options *options, const ff_value *value, size_t earlier) {
    if (options->shown_count == FF_MOST_SHOWN) {
        options->unshown_count++;
    } else if (!is_shown(options, earlier, value)) {
        options->shown[options->shown_count++] = value;
    }
}

void ff_options_add_choices(ff_phrasing *p, ff_options *options, const ff_choices *choices) {
    size_t earlier = options->shown_count;
    uint32_t taken = 0;
    for (; taken < choices->count && options->shown_count < FF_MOST_SHOWN; taken++) {
        ff_options_add_value(options, choices->members[taken], earlier);
    }
    options->unshown_count += choices->count - taken;
    if (options->nearest.wanted.data && ff_spend_on_hints(p, choices->count)) {
        for (uint32_t i = 0; i < choices->count; i++) {
            if (ff_is(choices->members[i], FF_STRINGS)) {
                ff_nearest_offer(&options->nearest, ff_value_text(choices->members[i]));
            }
        }
    }
}

static void add_node(ff_phrasing *p, ff_options *options, const ff_node *node, unsigned nesting) {
    const ff_choices *choices = ff_node_choices(p->views, node, p->scope);
    const ff_scope *scope;
    const ff_step *step =
        choices || !node->shortcut->steps
            ? NULL
            : ff_view_open_union(p->views, ff_view_of(p->views, node, p->scope), NULL, &scope);
    if (choices) {
        ff_options_add_choices(p, options, choices);
    } else if (step && nesting < MOST_UNION_NESTING && ff_spend_on_hints(p, 64 * step->count)) {
        ff_kinds earlier = options->kinds;
        for (uint32_t i = 0; i < step->count; i++) {
            add_node(p, options, step->branches[i], nesting + 1);
        }
        options->kinds &= earlier | node->accepts;
    } else {
        options->kinds |= node->accepts;
    }
}

void ff_options_add_node(ff_phrasing *p, ff_options *options, const ff_node *node) {
    if (node) {
        add_node(p, options, node, 0);
    }
}

void ff_put_options(const ff_phrasing *p, const ff_options *options) {
    ff_buffer *out = p->out;
    ff_text kinds[FF_MOST_KIND_NAMES];
    size_t kind_count = ff_name_kinds(options->kinds, kinds);
    size_t listed = options->shown_count + options->unshown_count;
    size_t start = out->length;
    ff_put(out, listed > 1 ? "one of " : "");
    size_t written = 0;
    for (; written < options->shown_count && out->length - start < LONGEST_LIST; written++) {
        ff_put_separator(out, written, listed + kind_count, " or ");
        ff_put_quoted(p, options->shown[written]);
    }
    if (written < listed) {
        ff_put(out, kind_count > 0 ? ", " : " or ");
        ff_put_counted(out, listed - written, "other", "others");
    }
    for (size_t i = 0; i < kind_count; i++) {
        ff_put_separator(out, listed + i, listed + kind_count, " or ");
        ff_put_text(out, kinds[i]);
    }
}

void ff_put_hint(ff_phrasing *p, const ff_node *node) {
    if (!node || node->accepts == 0) {
        return;
    }
    ff_options options;
    ff_options_start(&options, NULL);
    ff_options_add_node(p, &options, node);
    if (options.kinds == (FF_ALL_KINDS & ~FF_NULLS) && options.shown_count == 0) {
        ff_put(p->out, " (anything but null)");
    } else if (options.kinds != FF_ALL_KINDS && (options.kinds || options.shown_count > 0)) {
        ff_put(p->out, " (");
        ff_put_options(p, &options);
        ff_put_char(p->out, ')');
    }
}

void ff_put_unquoted(const ff_phrasing *p, const ff_value *string) {
    ff_text whole = ff_value_text(string);
    ff_text shown = ff_utf8_prefix(whole, FF_MAX(LONGEST_PATTERN, p->context->limits.quoted_chars));
    if (ff_utf8_valid_prefix(shown) < shown.length) {
        ff_put_quoted(p, string);
        return;
    }
    ff_put_text(p->out, shown);
    ff_put(p->out, shown.length < whole.length ? "..." : "");
}
