#include "native/objects/in_place.h"

#include "native/objects/entries.h"
#include "native/values/dict_entries.h"
#include "native/values/to_json.h"
#include "validate/evaluator.h"
#include "validate/report.h"
#include "validate/validate.h"
#include "json/number.h"
#include "json/pointer.h"

/* The evaluator holds entries as constants, but the tape is ours to fill in. */
#define FF_LAZY_TAPE

/* The budget grows with what has been found of the object. */
FF_INLINE void count_bytes(ff_evaluator *evaluator, size_t bytes) {
    evaluator->instance_bytes += bytes;
    evaluator->steps += FF_CAREFREE_STEPS_PER_BYTE * (int64_t)bytes;
}

FF_INLINE void count_entries(ff_evaluator *evaluator, size_t count) {
    count_bytes(evaluator, FFPY_BYTES_PER_ENTRY * count);
}

/* Any verdict is void after a fault, so the evaluator stops as it does when its time is up. */
FF_COLD static ff_verdict stop(ff_evaluator *evaluator, const ff_value *culprit) {
    ffpy_tape_fail(evaluator->instance_data, FFPY_TAPE_FOREIGN, culprit);
    return ff_give_up(evaluator, FF_OBSTACLE_DEADLINE);
}

/* Half of all containers hold only strings or the like, of which the schema asks only the kind. */
FF_INLINE bool passes_unopened(ff_evaluator *evaluator, const ff_node *node,
                               const ff_value *container) {
    ff_kind kind = ff_kind_of(container);
    const void *operand = node->operands[ff_family_of(kind)];
    const ffpy_lazy_tape *tape = evaluator->instance_data;
    size_t count = SIZE_MAX;
    if (node->methods[kind] == FF_BY_VALUES) {
        count = ffpy_count_of_kinds(container, ((const ff_object_rules *)operand)->others_pass);
    } else if (node->methods[kind] == FF_BY_ITEMS) {
        const ff_array_rules *rules = operand;
        count = ffpy_count_of_kinds(container, rules->rest_route.passes);
        count =
            !ff_allows_item_count(rules, count) || (rules->unique && count > 1) ? SIZE_MAX : count;
    }
    return count != SIZE_MAX && container->length <= tape->limits->depth;
}

/* The members of a dict that can be judged as it lies, or NULL. */
FF_INLINE const ffpy_dict_entry *members_to_judge(const ff_evaluator *evaluator,
                                                  const ff_node *node, const ff_value *entry) {
    const ffpy_lazy_tape *tape = evaluator->instance_data;
    bool needs_no_block = node->methods[ff_kind_of(entry)] == FF_BY_MEMBERS &&
                          !tape->keeps_blocks && !(entry->length & FFPY_JUDGED) &&
                          evaluator->steps >= evaluator->checkpoint;
    return needs_no_block ? ffpy_dict_entries(ffpy_object_of(entry)) : NULL;
}

static ff_verdict check_unopened_dict(ff_evaluator *evaluator, const ff_object_rules *rules,
                                      const ff_value *dict, const ffpy_dict_entry *members);

FF_INLINE bool load_children(ff_evaluator *evaluator, const ff_node *node, const ff_value **value,
                             ff_verdict *verdict) {
    const ff_value *entry = *value;
    unsigned kind = ff_kind_of(entry);
    if (FF_UNLIKELY(kind == FFPY_FOREIGN)) {
        *verdict = node->passes == FF_ALL_KINDS ? FF_PASSES : stop(evaluator, entry);
        return false;
    }
    if (kind < FF_ARRAY || node->methods[kind] <= FF_REJECT || (*value = ffpy_head_of(entry))) {
        return true;
    }
    const ffpy_dict_entry *members = members_to_judge(evaluator, node, entry);
    if (members) {
        *verdict =
            check_unopened_dict(evaluator, node->operands[ff_family_of(FF_OBJECT)], entry, members);
        return false;
    }
    if (passes_unopened(evaluator, node, entry)) {
        *verdict = FF_PASSES;
        return false;
    }
    *value = ffpy_tape_open(evaluator->instance_data, (ff_value *)entry);
    if (FF_UNLIKELY(!*value)) {
        *verdict = stop(evaluator, entry);
        return false;
    }
    count_entries(evaluator, (size_t)(ff_after(*value) - *value));
    return true;
}

FF_INLINE void load_text(ff_evaluator *evaluator, const ff_value *value) {
    if (ffpy_is_unread(value)) {
        ffpy_tape_read(evaluator->instance_data, (ff_value *)value);
        count_bytes(evaluator, value->length);
    }
}

FF_INLINE const ff_value *load_all(ff_evaluator *evaluator, const ff_value *value) {
    static const ff_value nothing = {"[]", 2, FF_SINGLE(FF_ARRAY)};
    if (!ff_is(value, FF_CONTAINERS)) {
        load_text(evaluator, value);
        return value;
    }
    ffpy_lazy_tape *tape = evaluator->instance_data;
    size_t known = tape->count;
    const ff_value *copy = ffpy_tape_copy(tape, value, false);
    if (!copy) {
        stop(evaluator, value);
        return &nothing;
    }
    count_bytes(evaluator, tape->count > known ? copy->length : 0);
    evaluator->steps -= (int64_t)tape->copy_count;
    return copy;
}

FF_INLINE int64_t load_integer(const ff_value *value) {
    int64_t number;
    if (value->length) {
        return ff_small_integer(value);
    }
    return ffpy_read_short_int(ffpy_object_of(value), &number)
               ? number
               : PyLong_AsLongLong(ffpy_object_of(value));
}

FF_INLINE bool load_floor(const ff_value *value, int64_t *below) {
    if (value->length) {
        return ff_floor_of_fraction(value, below);
    }
    double number = PyFloat_AS_DOUBLE(ffpy_object_of(value));
    *below = (int64_t)number - (number < 0);
    return true;
}

#include "validate/tape_instance.h"

#include "validate/evaluator_template.h"

/* check_each_member() for a dict as it lies. Only members that need a closer look get entries. */
FF_NOINLINE static ff_verdict check_unopened_dict(ff_evaluator *evaluator,
                                                  const ff_object_rules *rules,
                                                  const ff_value *dict,
                                                  const ffpy_dict_entry *members) {
    ffpy_lazy_tape *tape = evaluator->instance_data;
    size_t count = (size_t)PyDict_GET_SIZE(ffpy_object_of(dict));
    uint32_t depth = dict->length;
    if (FF_UNLIKELY(!ffpy_admit_entries(tape, dict, 1 + 2 * count))) {
        return stop(evaluator, dict);
    }
    ((ff_value *)dict)->length |= FFPY_JUDGED;
    count_entries(evaluator, 1 + 2 * count);
    evaluator->steps -= 1 + (int64_t)count;
    ff_verdict verdict = FF_PASSES;
    awaited_names awaited = {rules->required_count, rules->enough_names};
    for (const ffpy_dict_entry *end = members + count; members < end && awaited.telling > 0;
         members++) {
        ff_value key = ffpy_key_for(tape, members->key);
        const ff_name *name = ff_names_guess(&rules->names, &key, &evaluator->steps);
        if (!name && rules->others_pass == FF_ALL_KINDS) {
            continue;
        }
        ff_value value = ffpy_entry_for(tape, members->value, depth + 1);
        if (meet_member(evaluator, rules, &name, &key, ff_kind_of(&value), &awaited)) {
            continue;
        }
        /* Not on the stack, since verdicts are remembered by the addresses of entries. */
        ff_value *pair = ffpy_new_entries(tape, 2);
        if (FF_UNLIKELY(!pair)) {
            return stop(evaluator, dict);
        }
        pair[0] = key;
        pair[1] = value;
        ff_verdict member = judge_member(evaluator, rules, name, pair, ff_kind_of(&value));
        if (FF_UNLIKELY(member != FF_PASSES) && (verdict = member) == FF_FAILS) {
            break;
        }
    }
    return awaited.required ? FF_FAILS : verdict;
}

/* Appends the pointer from `entry` to the tape's culprit, if that is within it. */
static bool put_way_to_culprit(ff_buffer *out, const ffpy_lazy_tape *tape, const ff_value *entry) {
    const ff_value *head = ff_is(entry, FF_CONTAINERS) ? ffpy_head_of(entry) : NULL;
    if (entry == tape->culprit || !head) {
        return entry == tape->culprit;
    }
    size_t key = ff_kind_of(head) == FF_OBJECT;
    size_t length = out->length;
    for (const ff_value *child = head + 1; child < ff_after(head); child += 1 + key) {
        if (key) {
            ff_put_pointer_name(out, ff_value_text(child));
        } else {
            ff_put_pointer_index(out, (size_t)(child - head - 1));
        }
        if (put_way_to_culprit(out, tape, child + key)) {
            return true;
        }
        out->length = length;
    }
    return false;
}

FF_COLD static void raise_not_json(ffpy_workspace *workspace) {
    const ffpy_lazy_tape *tape = &workspace->tape;
    ff_buffer_clear(&workspace->json);
    put_way_to_culprit(&workspace->json, tape, &tape->root);
    ffpy_raise_not_json(ff_buffer_text(&workspace->json), ffpy_object_of(tape->culprit));
}

/* In a value that fails `node`, marks the rows that pass, so that they are neither copied nor
 * judged again. It goes only where one subschema alone applies, and a few levels, since it judges
 * anew. */
static void leave_out_passing_rows(ff_evaluator *evaluator, const ff_node *node,
                                   const ff_value *value, int levels) {
    node = node->shortcut;
    const ff_value *head = ffpy_head_of(value);
    ff_method method = node->methods[ff_kind_of(value)];
    bool has_rows = method == FF_BY_ITEMS && node->array && !node->array->unique;
    bool has_members = (method == FF_BY_MEMBERS || method == FF_BY_VALUES) && node->object &&
                       !node->object->pattern_count;
    if (!head || node->steps || node->needs_tracking || !(has_rows || has_members)) {
        return;
    }
    for (const ff_value *child = head + 1 + has_members; child < ff_after(head);
         child += 1 + has_members) {
        const ff_name *name =
            has_members ? ff_names_find(&node->object->names, ff_value_text(child - 1)) : NULL;
        const ff_node *own = has_rows ? node->array->rest : name ? name->schema : NULL;
        ff_verdict verdict =
            own && ff_is(child, FF_CONTAINERS) ? judge(evaluator, own, child) : FF_UNDECIDED;
        if (verdict == FF_PASSES && has_rows) {
            *(ff_value *)child = FF_LEFT_OUT;
        } else if (verdict == FF_FAILS && levels > 1) {
            leave_out_passing_rows(evaluator, own, child, levels - 1);
        }
    }
}

/* Errors are worded from an ordinary tape, whose known size also sets the whole budget. */
FF_NOINLINE static formfit_status judge_copy(ffpy_workspace *workspace,
                                             const formfit_schema *schema, ff_verdict verdict) {
    formfit_context *context = workspace->context;
    const ff_value *copy =
        ffpy_tape_copy(&workspace->tape, &workspace->tape.root, verdict == FF_FAILS);
    if (!copy) {
        return FORMFIT_UNDECIDED;
    }
    if (verdict == FF_UNDECIDED) {
        return ff_finish(context, ff_validate_value(context, schema, NULL, copy, FF_TO_VALIDATE));
    }
    ff_report_errors(context, schema, schema->root, NULL, copy, FF_TO_VALIDATE);
    return ff_finish(context, FORMFIT_INVALID);
}

/* The status is void if the tape has a fault. */
FF_INLINE formfit_status judge_tape(ffpy_workspace *workspace, const formfit_schema *schema,
                                    PyObject *object, bool explain) {
    formfit_context *context = workspace->context;
    ffpy_lazy_tape *tape = &workspace->tape;
    ff_begin(context);
    ffpy_tape_start(tape, object, &context->limits);
    tape->keeps_blocks = explain || tape->held;
    ff_evaluator *evaluator = ff_evaluator_open(context, schema, 0, FF_TO_VALIDATE);
    if (FF_UNLIKELY(!evaluator)) {
        return ff_finish(context, FORMFIT_NO_MEMORY);
    }
    evaluator->instance_data = tape;
    ff_verdict verdict = judge_instance(evaluator, schema->root, &tape->root, NULL);
    formfit_status status = verdict == FF_PASSES ? FORMFIT_VALID : FORMFIT_INVALID;
    if (FF_UNLIKELY(verdict == FF_FAILS && explain) && ff_is(&tape->root, FF_CONTAINERS)) {
        leave_out_passing_rows(evaluator, schema->root, &tape->root, 4);
    }
    if (FF_UNLIKELY(verdict == FF_UNDECIDED || (verdict == FF_FAILS && explain)) && !tape->fault) {
        status = judge_copy(workspace, schema, verdict);
    }
    workspace->oversized |= tape->blocks.total >= FFPY_OVERSIZED_TEXT;
    return status;
}

/* The writer of text names a cycle or a limit, and takes an object that is too large for a tape. */
static formfit_status judge_as_text(ffpy_workspace *workspace, const formfit_schema *schema,
                                    PyObject *object) {
    ff_text json;
    return ffpy_to_json(workspace, object, &json)
               ? formfit_validate(workspace->context, schema, json.data, json.length)
               : FORMFIT_UNREADABLE;
}

/* Holds every object that it meets, so Python code may run. */
FF_NOINLINE static formfit_status judge_with_python(ffpy_workspace *workspace,
                                                    const formfit_schema *schema, PyObject *object,
                                                    bool explain) {
    ffpy_lazy_tape *tape = &workspace->tape;
    tape->held = PyList_New(0);
    if (!tape->held) {
        return FORMFIT_UNREADABLE;
    }
    formfit_status status = judge_tape(workspace, schema, object, explain);
    if (!PyErr_Occurred() && tape->fault == FFPY_TAPE_FOREIGN) {
        raise_not_json(workspace);
    } else if (!PyErr_Occurred() && tape->fault == FFPY_TAPE_LIMIT) {
        status = judge_as_text(workspace, schema, object);
    }
    Py_CLEAR(tape->held);
    return PyErr_Occurred() ? FORMFIT_UNREADABLE : status;
}

formfit_status ffpy_judge_in_place(ffpy_workspace *workspace, const formfit_schema *schema,
                                   PyObject *object, bool explain) {
    if (FF_LIKELY(!workspace->pool->formats)) {
        formfit_status status = judge_tape(workspace, schema, object, explain);
        if (FF_LIKELY(!workspace->tape.fault)) {
            return status;
        }
        if (workspace->tape.fault == FFPY_TAPE_LIMIT) {
            return judge_as_text(workspace, schema, object);
        }
    }
    return judge_with_python(workspace, schema, object, explain);
}
