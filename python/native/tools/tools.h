/* A tool list, which formfit.Tools and formfit.AdaptedTools wrap. */
#ifndef FFPY_TOOLS_H
#define FFPY_TOOLS_H

#include <formfit/tools.h>

#include "native/core/workspace.h"

/* It never changes once it is made. */
typedef struct ffpy_tool_set {
    PyObject ob_base;
    formfit_tools *inner;
    ffpy_pool *pool;
} ffpy_tool_set;

bool ffpy_add_tools(PyObject *module);

#endif
