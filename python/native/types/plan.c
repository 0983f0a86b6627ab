#include "native/types/plan.h"

#include "native/schema/schema.h"
#include "native/types/build.h"
#include "native/values/from_json.h"

static PyTypeObject *plan_type;

static const struct {
    const char *name;
    ff_kinds kinds;
    size_t least_parts;
    Py_ssize_t data_items; /* If its data is a tuple */
} recipes[] = {
    [FFPY_PLAIN] = {"plain", FF_ALL_KINDS, 0, 0},
    [FFPY_INT] = {"int", FF_INTEGERS, 0, 0},
    [FFPY_FLOAT] = {"float", FF_NUMBERS, 0, 0},
    [FFPY_DECIMAL] = {"decimal", FF_NUMBERS | FF_STRINGS, 0, 0},
    [FFPY_ISO] = {"iso", FF_STRINGS, 0, 0},
    [FFPY_UUID] = {"uuid", FF_STRINGS, 0, 2},
    [FFPY_CHOICE] = {"choice", FF_ALL_KINDS & ~FF_CONTAINERS, 0, 0},
    [FFPY_CALL] = {"call", FF_ALL_KINDS, 0, 0},
    [FFPY_FINISHED] = {"finished", FF_ALL_KINDS, 1, 0},
    [FFPY_LIST] = {"list", FF_ARRAYS, 1, 0},
    [FFPY_TUPLE] = {"tuple", FF_ARRAYS, 0, 0},
    [FFPY_DICT] = {"dict", FF_OBJECTS, 2, 0},
    [FFPY_TYPED_DICT] = {"typed_dict", FF_OBJECTS, 0, 0},
    [FFPY_CONSTRUCTED] = {"constructed", FF_OBJECTS, 0, 0},
    [FFPY_ASSIGNED] = {"assigned", FF_OBJECTS, 0, 2},
    [FFPY_UNION] = {"union", FF_ALL_KINDS, 1, 0},
    [FFPY_PYDANTIC] = {"pydantic", FF_ALL_KINDS, 0, 4},
};

/* The package makes every plan, so a fault in one is a bug. */
static bool expect(bool is_sound) {
    if (!is_sound && !PyErr_Occurred()) {
        PyErr_SetString(PyExc_SystemError, "the plan for a type is malformed");
    }
    return is_sound;
}

static void *new_array(ffpy_plan *plan, size_t count, size_t size) {
    void *array = ff_arena_zeroed(&plan->arena, (count + 1) * size);
    return array ? array : PyErr_NoMemory();
}

static Py_ssize_t slot_of(PyObject *type, PyObject *name) {
    PyObject *member = PyObject_GetAttr(type, name);
    const PyMemberDef *slot = member && Py_IS_TYPE(member, &PyMemberDescr_Type) &&
                                      PyType_IsSubtype((PyTypeObject *)type, PyDescr_TYPE(member))
                                  ? ((PyMemberDescrObject *)member)->d_member
                                  : NULL;
    PyErr_Clear();
    Py_XDECREF(member);
    return slot && slot->type == T_OBJECT_EX && slot->flags == 0 ? slot->offset : 0;
}

/* A field is (name,), or (name, fallback, is_made_anew). */
static bool read_field(ffpy_plan *plan, const ffpy_part *record, PyObject *given,
                       ffpy_field *field) {
    int is_made_anew = false;
    ffpy_text name;
    if (!PyArg_ParseTuple(given, "U|Op", &field->name, &field->fallback, &is_made_anew) ||
        !ffpy_text_borrow(field->name, &name)) {
        return false;
    }
    char *padded = new_array(plan, name.text.length + FF_PADDING, 1);
    if (padded) {
        field->key = (ff_value){memcpy(padded, name.text.data, name.text.length),
                                (uint32_t)name.text.length, ff_key_tag(ff_hash(name.text))};
        field->is_made_anew = is_made_anew;
        field->slot = record->recipe == FFPY_ASSIGNED
                          ? slot_of(PyTuple_GET_ITEM(record->data, 0), field->name)
                          : 0;
    }
    ffpy_text_release(&name);
    return padded != NULL;
}

static bool read_fields(ffpy_plan *plan, ffpy_part *record, PyObject *given) {
    size_t count = record->field_count = (size_t)PyTuple_GET_SIZE(given);
    ffpy_field *fields = new_array(plan, count, sizeof *fields);
    bool ok = fields && expect((count == record->count || record->recipe == FFPY_PYDANTIC) &&
                               (record->recipe != FFPY_ASSIGNED ||
                                PyType_Check(PyTuple_GET_ITEM(record->data, 0))));
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_field(plan, record, PyTuple_GET_ITEM(given, i), &fields[i]);
    }
    record->fields = fields;
    return ok;
}

static bool find_branches(const ffpy_plan *plan, ffpy_part *part) {
    const ff_array_rules *all = plan->branches ? plan->branches->root->array : NULL;
    size_t first = PyLong_AsSize_t(part->data);
    if (!expect(all && first < all->prefix_count && part->count <= all->prefix_count - first)) {
        return false;
    }
    part->branches = all->prefix + first;
    return true;
}

static bool read_recipe(PyObject *name, ffpy_part *part) {
    for (size_t i = 0; i < FF_COUNT(recipes); i++) {
        if (PyUnicode_CompareWithASCIIString(name, recipes[i].name) == 0) {
            part->recipe = (ffpy_recipe)i;
            part->kinds = recipes[i].kinds;
            Py_ssize_t items = recipes[i].data_items;
            return expect(part->count >= recipes[i].least_parts &&
                          (items == 0 ||
                           (PyTuple_Check(part->data) && PyTuple_GET_SIZE(part->data) == items)));
        }
    }
    return expect(false);
}

/* A part is (recipe, data, the positions of its own parts, fields). */
static bool read_part(ffpy_plan *plan, PyObject *given, ffpy_part *all, size_t count,
                      ffpy_part *part) {
    PyObject *recipe;
    PyObject *positions;
    PyObject *fields;
    if (!PyArg_ParseTuple(given, "UOO!O!", &recipe, &part->data, &PyTuple_Type, &positions,
                          &PyTuple_Type, &fields)) {
        return false;
    }
    part->count = (size_t)PyTuple_GET_SIZE(positions);
    part->parts = (const ffpy_part **)new_array(plan, part->count, sizeof(ffpy_part *));
    bool ok = part->parts && read_recipe(recipe, part);
    for (size_t i = 0; ok && i < part->count; i++) {
        size_t position = PyLong_AsSize_t(PyTuple_GET_ITEM(positions, i));
        ok = expect(position < count);
        part->parts[i] = ok ? all + position : NULL;
    }
    bool is_record = part->recipe >= FFPY_TYPED_DICT && part->recipe <= FFPY_ASSIGNED;
    if (ok && (is_record || part->recipe == FFPY_PYDANTIC)) {
        return read_fields(plan, part, fields);
    }
    return ok && (part->recipe != FFPY_UNION || find_branches(plan, part));
}

static int plan_init(ffpy_plan *self, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    PyObject *given;
    Py_ssize_t root;
    ffpy_schema *branches = NULL;
    if (!PyArg_ParseTuple(arguments, "O!n|O!", &PyTuple_Type, &given, &root, ffpy_schema_type,
                          &branches) ||
        !expect(!self->arguments && root >= 0 && root < PyTuple_GET_SIZE(given))) {
        return -1;
    }
    self->arguments = Py_NewRef(arguments);
    self->arena.allocator = &ff_system_allocator;
    self->branches = branches ? branches->compiled : NULL;
    size_t count = (size_t)PyTuple_GET_SIZE(given);
    ffpy_part *parts = new_array(self, count, sizeof *parts);
    bool ok = parts != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_part(self, PyTuple_GET_ITEM(given, i), parts, count, &parts[i]);
    }
    self->root = ok ? parts + root : NULL;
    return ok ? 0 : -1;
}

static int plan_traverse(ffpy_plan *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->arguments);
    return 0;
}

static int plan_clear(ffpy_plan *self) {
    self->root = NULL;
    if (self->arguments) {
        ff_arena_free(&self->arena);
        Py_CLEAR(self->arguments);
    }
    return 0;
}

static void plan_free(ffpy_plan *self) {
    PyObject_GC_UnTrack(self);
    plan_clear(self);
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    type->tp_free(self);
    Py_DECREF(type);
}

const ffpy_plan *ffpy_plan_of(PyObject *object) {
    if (PyObject_TypeCheck(object, plan_type) && ((ffpy_plan *)object)->root) {
        return (ffpy_plan *)object;
    }
    PyErr_Format(PyExc_TypeError, "expected the plan for a type, got %R", object);
    return NULL;
}

static PyObject *bind(PyObject *self, PyObject *arguments) {
    ffpy_order order = {.plan = ffpy_plan_of(self)};
    ffpy_text json;
    if (!order.plan || !PyArg_ParseTuple(arguments, "OO", &order.original, &order.context) ||
        !ffpy_text_borrow(order.original, &json)) {
        return NULL;
    }
    ffpy_workspace *workspace = ffpy_take(&ffpy_shared_pool);
    PyObject *answer = NULL;
    if (workspace) {
        ff_begin(workspace->context);
        order.json = json.text;
        order.value = ffpy_read(workspace, json.text);
        PyObject *faults = NULL;
        PyObject *instance = order.value ? ffpy_build(workspace, &order, &faults) : NULL;
        answer = instance ? Py_BuildValue("N[]", instance)
                 : faults ? Py_BuildValue("ON", Py_None, faults)
                          : NULL;
        ffpy_give_back(workspace);
    }
    ffpy_text_release(&json);
    return answer;
}

bool ffpy_add_plan(PyObject *module) {
    static PyMethodDef methods[] = {
        {"bind", bind, METH_VARARGS,
         "bind($self, text, context, /)\n--\n\n"
         "Make an instance from JSON that passes the schema, or give the type's objections."},
        {0},
    };
    PyType_Slot slots[] = {
        {Py_tp_init, FFPY_SLOT(plan_init)},
        {Py_tp_traverse, FFPY_SLOT(plan_traverse)},
        {Py_tp_clear, FFPY_SLOT(plan_clear)},
        {Py_tp_dealloc, FFPY_SLOT(plan_free)},
        {Py_tp_methods, methods},
        {0},
    };
    PyType_Spec spec = {"formfit._core.Plan", sizeof(ffpy_plan), 0,
                        FFPY_TYPE_FLAGS | Py_TPFLAGS_BASETYPE, slots};
    plan_type = ffpy_add_type(module, &spec);
    return plan_type != NULL;
}
