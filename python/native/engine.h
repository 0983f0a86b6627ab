/* The library's run, which formfit.Run wraps. */
#ifndef FFPY_ENGINE_H
#define FFPY_ENGINE_H

#include "module.h"

bool ffpy_add_engine(PyObject *module);

#endif
