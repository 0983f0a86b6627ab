#include "validate/report.h"

#include "validate/explain/wording/wording.h"
#include "json/places.h"
#include "json/pointer.h"

enum {
    /* Locations can be as long as the input, so the text of all errors is bounded too. */
    BYTES_PER_ERROR = 1 << 16,
    BRANCH_EFFORT = 1 << 19, /* For the choices of one report, and more for a large value */
    RECENT_ERRORS = 16,      /* Searched for a repeat */
    CONDITION_FRAMES = 6     /* Searched for the condition behind an error */
};

typedef struct reporter {
    formfit_context *context;
    ff_evaluator *evaluator;
    ff_trail *trail;
    const ff_document *document;
    const ff_listener *listener;
    ff_phrasing phrasing;
    size_t first_error;
    uint64_t bytes_left;
    uint64_t effort_left;
    bool is_stopped;
    bool has_met_condition;
} reporter;

/* Two subschemas often say the same of one value. */
static bool is_repeat(const reporter *r, const formfit_error *error) {
    size_t count = r->context->result.error_count;
    size_t first = FF_MAX(r->first_error, count - FF_MIN(count, RECENT_ERRORS));
    for (const formfit_error *other = r->context->errors; first < count; first++) {
        if (other[first].offset == error->offset &&
            ff_text_equal(other[first].message, error->message) &&
            ff_text_equal(other[first].instance_location, error->instance_location)) {
            return true;
        }
    }
    return false;
}

static bool is_by_condition(const ff_application *via) {
    return via->step && ff_is_conditional(via->step);
}

static void add_condition(reporter *r, const ff_value *culprit) {
    const ff_frame *top = ff_trail_top(r->trail);
    size_t reach = FF_MIN(r->trail->depth, CONDITION_FRAMES);
    for (size_t up = 0; up < reach && (top - up)->level + 1 >= top->level; up++) {
        if (is_by_condition(&(top - up)->via)) {
            /* That a property is present is no news in an error about it. */
            if (!(top - up)->via.name || (top - up)->via.name + 1 != culprit) {
                ff_word_condition(&r->phrasing, top - up);
            }
            return;
        }
    }
}

/* Adds the message in the buffer, at the locations on the trail. `culprit` gives the offset. */
static void add_located(reporter *r, ff_keyword keyword, const ff_value *culprit) {
    formfit_context *context = r->context;
    if (r->has_met_condition) {
        add_condition(r, culprit);
    }
    formfit_error error = {
        .instance_location = ff_buffer_text(&r->trail->instance_location),
        .keyword_location = ff_buffer_text(&r->trail->keyword_location),
        .keyword = keyword == FF_KEYWORD_UNKNOWN ? NULL : ff_keywords[keyword].name,
        .message = ff_buffer_text(&context->buffer),
        /* Without a text, the place on the tape gives the order. */
        .offset = r->document ? ff_offset_of(r->document, culprit)
                              : (size_t)(culprit - r->trail->frames[0].via.value),
    };
    context->out_of_memory |=
        !error.instance_location.data || !error.keyword_location.data || !error.message.data;
    ff_buffer_clear(&context->buffer);
    if (context->out_of_memory || is_repeat(r, &error)) {
        return;
    }
    if (r->bytes_left == 0 || !ff_wants_error(context)) {
        context->result.more_errors = r->is_stopped = true;
        return;
    }
    r->bytes_left -=
        FF_MIN(r->bytes_left, error.instance_location.length + error.keyword_location.length +
                                  error.message.length);
    ff_add_error(context, error);
    if (r->listener && !context->out_of_memory) {
        r->listener->hear(r->listener->user, &context->errors[context->result.error_count - 1],
                          ff_trail_top(r->trail)->place);
    }
}

/* For a keyword of the top frame's node. */
static void add(reporter *r, ff_keyword keyword) {
    ff_trail_locate(r->trail);
    ff_put_keyword(&r->trail->keyword_location, keyword);
    add_located(r, keyword, ff_trail_top(r->trail)->via.value);
}

static void add_fault(void *user, const ff_fault *fault) {
    reporter *r = user;
    if (!r->is_stopped) {
        ff_word_fault(&r->phrasing, ff_trail_top(r->trail), fault);
        add(r, fault->keyword);
    }
}

/* For the top frame's node as a whole. */
static void add_at_node(reporter *r, const ff_value *culprit) {
    ff_trail_locate(r->trail);
    add_located(r, ff_trail_top(r->trail)->via.keyword, culprit);
}

static void enter(reporter *r, const ff_application *via, bool known_to_fail) {
    ff_frame *frame = ff_trail_push(r->trail, via);
    if (!frame) {
        r->is_stopped = r->context->result.more_errors = true;
        return;
    }
    frame->known_to_fail = known_to_fail;
    r->has_met_condition |= is_by_condition(via);
    r->phrasing.scope = frame->list.scope;
    if (via->node->types == 0) {
        ff_word_forbidden(&r->phrasing, frame, r->trail->depth > 1 ? frame - 1 : NULL);
        add_at_node(r, via->key ? via->key : via->value);
    } else {
        ff_find_faults(r->context, r->evaluator, via->node, via->value, frame->list.scope,
                       add_fault, r);
    }
    /* Nothing is left to report of a value of the wrong type, nor of a scalar that has had its
     * error and has no further subschemas. */
    if (!ff_is(via->value, via->node->types) ||
        (!via->node->steps && !ff_is(via->value, FF_CONTAINERS) &&
         r->context->result.error_count > r->first_error)) {
        ff_trail_pop(r->trail);
    }
}

/* Choosing must not use up the budget before the cause is found. False if the report ends here. */
static bool choose_branch(reporter *r, ff_meant *meant, const ff_application *via) {
    if (r->effort_left > 0) {
        ff_meant_branch(meant, r->context, &r->trail->views, via->step, via->value,
                        ff_trail_top(r->trail)->list.scope);
        r->effort_left -= FF_MIN(meant->effort, r->effort_left);
        return true;
    }
    ff_branch_by_type(meant, via->step, via->value);
    if (meant->evidence == FF_TIED && r->context->result.error_count > r->first_error) {
        r->is_stopped = r->context->result.more_errors = true;
    }
    return !r->is_stopped;
}

static void explain_union(reporter *r, ff_application *via) {
    ff_frame *frame = ff_trail_top(r->trail);
    const ff_step *step = via->step;
    uint32_t passing[2];
    size_t passed = 0;
    bool is_undecided = false;
    for (uint32_t i = 0; i < step->count && passed < (step->operation == FF_ONE_OF ? 2 : 1); i++) {
        ff_verdict verdict =
            ff_evaluate(r->evaluator, step->branches[i], via->value, frame->list.scope);
        is_undecided |= verdict == FF_UNDECIDED;
        passing[passed] = i;
        passed += verdict == FF_PASSES;
    }
    if (passed == 1 || (passed == 0 && is_undecided)) {
        return;
    }
    frame->union_failed = true;
    r->phrasing.scope = frame->list.scope;
    if (passed == 2) {
        ff_word_overlap(&r->phrasing, frame, step, passing);
        add(r, via->keyword);
        return;
    }
    ff_meant meant;
    if (!choose_branch(r, &meant, via)) {
        return;
    }
    if (!ff_word_union(&r->phrasing, frame, step, &meant)) {
        via->index = meant.branch;
        via->node = step->branches[meant.branch];
        enter(r, via, true);
    } else if (meant.evidence == FF_UNKNOWN_TAG) {
        ff_trail_locate(r->trail);
        ff_put_keyword(&r->trail->keyword_location, via->keyword);
        ff_put_pointer_name(&r->trail->instance_location, ff_value_text(meant.tag));
        add_located(r, via->keyword, meant.tag + 1);
    } else {
        add(r, via->keyword);
    }
}

static void explain_negation(reporter *r, const ff_application *via) {
    const ff_frame *frame = ff_trail_top(r->trail);
    const ff_node *negated = via->step->branches[0];
    if (ff_evaluate(r->evaluator, negated, via->value, frame->list.scope) == FF_PASSES) {
        ff_word_negation(&r->phrasing, frame, r->evaluator, negated);
        add(r, FF_KEYWORD_NOT);
    }
}

/* Judging each child before entering it would read a deep document once for each level. So a child
 * that is over half of its parent is entered unjudged, and no value is judged over log n times. */
static bool is_most_of(const ff_value *child, const ff_value *parent) {
    return ff_is(child, FF_CONTAINERS) && 2 * (ff_after(child) - child) > ff_after(parent) - parent;
}

static void follow(reporter *r, ff_application *via) {
    if (ff_is_left_out(via->value)) {
        return;
    }
    const ff_frame *frame = ff_trail_top(r->trail);
    if (via->keyword == FF_KEYWORD_NOT) {
        explain_negation(r, via);
        return;
    }
    if (!via->node) {
        explain_union(r, via);
        return;
    }
    /* The members of a branch that failed are unevaluated, but that is not their fault. */
    bool is_echo = frame->union_failed && (via->keyword == FF_KEYWORD_UNEVALUATED_PROPERTIES ||
                                           via->keyword == FF_KEYWORD_UNEVALUATED_ITEMS);
    if (is_echo || ff_is(via->value, via->node->passes)) {
        return;
    }
    if (via->position == FF_NO_INDEX || is_most_of(via->value, frame->via.value)) {
        if (ff_trail_is_new(r->trail, via)) {
            enter(r, via, false);
        }
    } else if (!ff_is(via->value, via->node->accepts) ||
               ff_evaluate(r->evaluator, via->node, via->value, frame->list.scope) == FF_FAILS) {
        enter(r, via, true);
    }
}

static void leave(reporter *r) {
    ff_frame *frame = ff_trail_top(r->trail);
    /* Only when a limit kept the walk from the cause. */
    if (frame->known_to_fail && r->context->result.error_count == r->first_error) {
        ff_word_mismatch(&r->phrasing, frame);
        add_at_node(r, frame->via.value);
    }
    if (frame->union_failed && frame->via.step) {
        frame[-1].union_failed = true;
    }
    ff_trail_pop(r->trail);
}

static void report(reporter *r, const formfit_schema *schema, const ff_node *node,
                   const ff_value *value, ff_purpose purpose) {
    formfit_context *context = r->context;
    r->evaluator = ff_evaluator_start(context, schema, value->length, purpose);
    r->trail = r->evaluator ? ff_trail_start(context, r->evaluator, FF_LIST_DOUBTFUL) : NULL;
    if (!r->trail) {
        ff_no_memory(context);
        return;
    }
    r->trail->keeps_places = r->listener != NULL;
    r->phrasing = ff_phrasing_start(context);
    r->phrasing.views = &r->trail->views;
    r->first_error = context->result.error_count;
    r->bytes_left = (uint64_t)BYTES_PER_ERROR * context->limits.errors;
    r->effort_left = (BRANCH_EFFORT + 16 * (uint64_t)value->length) * context->limits.work;
    ff_buffer_clear(&context->buffer);
    ff_application next = ff_root_application(node, value);
    enter(r, &next, true);
    while (r->trail->depth > 0 && !context->out_of_memory) {
        if (!r->is_stopped &&
            ff_applied_next(&ff_trail_top(r->trail)->list, context, r->evaluator, &next)) {
            follow(r, &next);
        } else {
            leave(r);
        }
    }
    ff_sort_errors(context, r->first_error);
    for (size_t i = r->first_error; !r->document && i < context->result.error_count; i++) {
        context->errors[i].offset = FORMFIT_NO_OFFSET;
    }
}

void ff_report_errors(formfit_context *context, const formfit_schema *schema, const ff_node *node,
                      const ff_document *document, const ff_value *value, ff_purpose purpose) {
    reporter r;
    ff_clear(&r, sizeof r);
    r.context = context;
    r.document = document;
    report(&r, schema, node, value, purpose);
}

void ff_report_errors_to(formfit_context *context, const formfit_schema *schema,
                         const ff_document *document, const ff_listener *listener) {
    report(&(reporter){.context = context, .document = document, .listener = listener}, schema,
           schema->root, document->root, FF_TO_VALIDATE);
}
