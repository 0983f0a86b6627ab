/* _core.Plan: how to build the instances of one Python type, worked out once. */
#ifndef FFPY_PLAN_H
#define FFPY_PLAN_H

#include "native/core/support.h"

#include "base/memory.h"
#include "schema/plan.h"

/* What a part of a plan makes of a value. The comments say what its `data` is. */
typedef enum ffpy_recipe {
    FFPY_PLAIN,
    FFPY_INT,
    FFPY_FLOAT,
    FFPY_DECIMAL,
    FFPY_ISO,      /* A `fromisoformat` */
    FFPY_UUID,     /* The class, and the usual value of `is_safe` */
    FFPY_CHOICE,   /* A dict from each value, with true and false as bytes, to its member */
    FFPY_CALL,     /* A function of the plain value */
    FFPY_FINISHED, /* A function of what its one part makes, and of the plain value */
    FFPY_LIST,     /* None, or the type to collect the list in */
    FFPY_TUPLE,    /* Here and below, each of `parts` is for one item, field or branch. */
    FFPY_DICT,     /* The parts are for the keys and for the values. */
    FFPY_TYPED_DICT,
    FFPY_CONSTRUCTED, /* A class to call with the fields as keywords */
    FFPY_ASSIGNED,    /* A class whose __init__ only assigns its fields, and its __post_init__ */
    FFPY_UNION,       /* The position of its first branch among the plan's */
    FFPY_PYDANTIC     /* See pydantic.c. */
} ffpy_recipe;

typedef struct ffpy_field {
    ff_value key; /* With its hash */
    PyObject *name;
    PyObject *fallback; /* Its default, a function that makes one, or NULL */
    bool is_made_anew;
    Py_ssize_t slot; /* Where an instance with __slots__ holds it, or 0 */
} ffpy_field;

typedef struct ffpy_part {
    ffpy_recipe recipe;
    ff_kinds kinds; /* Those that the recipe can read */
    size_t count;
    const struct ffpy_part **parts;
    size_t field_count;
    const ffpy_field *fields;       /* Of a record, one for each of `parts`; or see pydantic.c */
    const ff_node *const *branches; /* The schemas of a union's parts */
    PyObject *data;
} ffpy_part;

/* It never changes once it is made. */
typedef struct ffpy_plan {
    PyObject ob_base;
    const ffpy_part *root;
    const formfit_schema *branches; /* Its `prefixItems` are the branches of every union. */
    PyObject *arguments;            /* Which hold every object that the parts name */
    ff_arena arena;
} ffpy_plan;

/* NULL, with a TypeError, unless `object` is a Plan that is ready for use. */
const ffpy_plan *ffpy_plan_of(PyObject *object);

bool ffpy_add_plan(PyObject *module);

#endif
