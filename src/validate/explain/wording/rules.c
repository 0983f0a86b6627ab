/* Messages about one rule. */
#include "validate/explain/wording/wording.h"

static const char *subject_of(formfit_role role, const ff_frame *frame) {
    if (frame->is_of_name) {
        static const char *const names[] = {"property name ", "input property name ",
                                            "output property name "};
        return names[role];
    }
    static const char *const subjects[][3] = {
        [FORMFIT_ROLE_NONE] = {"", "", ""},
        [FORMFIT_ROLE_INPUT] = {"input arguments ", "input argument ", "input value "},
        [FORMFIT_ROLE_OUTPUT] = {"output ", "output value ", "output value "},
    };
    return subjects[role][FF_MIN(frame->level, 2)];
}

void ff_put_must(const ff_phrasing *p, const ff_frame *frame) {
    ff_put(p->out, subject_of(p->context->role, frame));
    ff_put(p->out, "must ");
}

static void put_type(ff_phrasing *p, const ff_fault *fault) {
    ff_kinds types = fault->node->types;
    ff_put(p->out, "be ");
    ff_put_kinds(p->out, types);
    if (ff_kind_of(fault->value) == FF_WHOLE && types & FF_PLAIN_INTEGERS) {
        ff_put(p->out, " with no point or exponent");
    }
    if (fault->node->choices) {
        ff_put_hint(p, fault->node);
    }
}

static void put_choices(ff_phrasing *p, ff_options *options, const ff_choices *choices) {
    ff_options_add_choices(p, options, choices);
    ff_put(p->out, choices->count > 0 ? "be " : "be one of an empty list");
    ff_put_options(p, options);
}

static void put_contains(ff_phrasing *p, const ff_fault *fault) {
    const ff_node *wanted = fault->node->array->contains;
    ff_put(p->out,
           fault->keyword == FF_KEYWORD_MAX_CONTAINS ? "contain at most " : "contain at least ");
    const ff_choices *choices = ff_choices_of(wanted);
    if (choices && choices->count > 0) {
        ff_options options;
        ff_options_start(&options, NULL);
        ff_options_add_choices(p, &options, choices);
        ff_put_counted(p->out, fault->limit, "item that is ", "items that are ");
        ff_put_options(p, &options);
    } else {
        ff_put_counted(p->out, fault->limit, "item that matches ", "items that match ");
        ff_put_quoted(p, wanted->shortcut->source);
    }
}

/* The rules that are a number in a sentence. A bound has no unit. */
static const struct sentence {
    const char *start;
    const char *one;
    const char *many;
} sentences[FF_KEYWORD_COUNT] = {
    [FF_KEYWORD_MINIMUM] = {"be at least ", NULL, NULL},
    [FF_KEYWORD_MAXIMUM] = {"be at most ", NULL, NULL},
    [FF_KEYWORD_EXCLUSIVE_MINIMUM] = {"be greater than ", NULL, NULL},
    [FF_KEYWORD_EXCLUSIVE_MAXIMUM] = {"be less than ", NULL, NULL},
    [FF_KEYWORD_MULTIPLE_OF] = {"be a multiple of ", NULL, NULL},
    [FF_KEYWORD_MIN_LENGTH] = {"have at least ", "character", "characters"},
    [FF_KEYWORD_MAX_LENGTH] = {"have at most ", "character", "characters"},
    [FF_KEYWORD_MIN_ITEMS] = {"have at least ", "item", "items"},
    [FF_KEYWORD_MAX_ITEMS] = {"have at most ", "item", "items"},
    [FF_KEYWORD_MIN_PROPERTIES] = {"have at least ", "property", "properties"},
    [FF_KEYWORD_MAX_PROPERTIES] = {"have at most ", "property", "properties"},
};

static void put_sentence(const ff_phrasing *p, const ff_fault *fault) {
    const struct sentence *sentence = &sentences[fault->keyword];
    ff_put(p->out, sentence->start);
    if (!sentence->one) {
        ff_put_quoted(p, fault->bound);
    } else if (fault->limit < INT32_MAX) {
        ff_put_counted(p->out, fault->limit, sentence->one, sentence->many);
    } else {
        /* The plan holds such a count only roughly. */
        ff_put_quoted(p, ff_keyword_source(fault->node, fault->keyword));
        ff_put_char(p->out, ' ');
        ff_put(p->out, sentence->many);
    }
}

void ff_put_demand(ff_phrasing *p, const ff_fault *fault) {
    ff_buffer *out = p->out;
    ff_options options;
    switch (fault->keyword) {
    case FF_KEYWORD_TYPE:
        put_type(p, fault);
        break;
    case FF_KEYWORD_ENUM:
    case FF_KEYWORD_CONST:
        ff_options_start(&options, NULL);
        put_choices(p, &options, fault->choices);
        break;
    case FF_KEYWORD_PATTERN:
        ff_put(out, "match the pattern ");
        ff_put_pattern(p, ff_get(fault->node->source, "pattern"));
        break;
    case FF_KEYWORD_FORMAT:
        ff_put(out, "be a valid ");
        ff_put(out, ff_format_name(fault->node->string->format));
        ff_put(out, " (such as \"");
        ff_put(out, ff_format_example(fault->node->string->format));
        ff_put(out, "\")");
        break;
    case FF_KEYWORD_UNIQUE_ITEMS:
        ff_put(out, "have unique items");
        break;
    case FF_KEYWORD_CONTAINS:
    case FF_KEYWORD_MIN_CONTAINS:
    case FF_KEYWORD_MAX_CONTAINS:
        put_contains(p, fault);
        break;
    case FF_KEYWORD_REQUIRED:
    case FF_KEYWORD_DEPENDENCIES:
    case FF_KEYWORD_DEPENDENT_REQUIRED:
        ff_put_missing_demand(p, fault);
        break;
    default:
        put_sentence(p, fault);
    }
}

static void put_found(const ff_phrasing *p, const ff_fault *fault) {
    ff_buffer *out = p->out;
    switch (fault->keyword) {
    case FF_KEYWORD_TYPE:
        ff_put(out, ", got ");
        ff_put_typed(p, fault->value);
        break;
    case FF_KEYWORD_UNIQUE_ITEMS:
        ff_put(out, ", but items ");
        ff_put_unsigned(out, fault->earlier);
        ff_put(out, " and ");
        ff_put_unsigned(out, fault->found);
        ff_put(out, " are both ");
        ff_put_quoted(p, ff_item(fault->value, fault->found));
        break;
    case FF_KEYWORD_MIN_LENGTH:
    case FF_KEYWORD_MAX_LENGTH:
        ff_put(out, ", got ");
        ff_put_unsigned(out, fault->found);
        ff_put(out, ": ");
        ff_put_quoted(p, fault->value);
        break;
    default:
        ff_put(out, ", got ");
        if (ff_is(fault->value, FF_CONTAINERS)) {
            ff_put_unsigned(out, fault->found);
        } else {
            ff_put_quoted(p, fault->value);
        }
    }
}

void ff_word_fault(ff_phrasing *p, const ff_frame *frame, const ff_fault *fault) {
    ff_options options;
    switch (fault->keyword) {
    case FF_KEYWORD_REQUIRED:
    case FF_KEYWORD_DEPENDENCIES:
    case FF_KEYWORD_DEPENDENT_REQUIRED:
        ff_word_missing(p, frame, fault);
        break;
    case FF_KEYWORD_ENUM:
    case FF_KEYWORD_CONST:
        ff_put_must(p, frame);
        ff_options_start(&options, fault->choices->count > 1 ? fault->value : NULL);
        put_choices(p, &options, fault->choices);
        ff_put(p->out, ", got ");
        ff_put_quoted(p, fault->value);
        ff_put_suggestion(p, &options.nearest);
        break;
    default:
        ff_put_must(p, frame);
        ff_put_demand(p, fault);
        put_found(p, fault);
    }
}
