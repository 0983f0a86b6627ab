#include "native/core/workspace.h"

#include "native/core/remedies.h"

ffpy_pool ffpy_shared_pool;

ffpy_workspace *ffpy_workspace_new(ffpy_pool *pool) {
    pool->options.remedies = ffpy_remedies;
    ffpy_workspace *workspace = PyMem_Malloc(sizeof *workspace);
    formfit_context *context = workspace ? formfit_context_new(&pool->options) : NULL;
    if (!context) {
        PyMem_Free(workspace);
        PyErr_NoMemory();
        return NULL;
    }
    *workspace = (ffpy_workspace){.context = context,
                                  .json.allocator = &ff_system_allocator,
                                  .document.allocator = &ff_system_allocator,
                                  .tape.blocks.allocator = &ff_system_allocator,
                                  .pool = pool};
    return workspace;
}

void ffpy_workspace_free(ffpy_workspace *workspace) {
    formfit_context_free(workspace->context);
    ff_buffer_free(&workspace->json);
    ff_document_free(&workspace->document);
    ffpy_tape_free(&workspace->tape);
    PyMem_Free(workspace);
}

void ffpy_pool_free(ffpy_pool *pool) {
    if (!pool || pool == &ffpy_shared_pool) {
        return;
    }
    while (pool->idle) {
        ffpy_workspace_free(ffpy_take(pool));
    }
    Py_XDECREF(pool->formats);
    PyMem_Free(pool);
}

bool ffpy_enter(ffpy_workspace **held, ffpy_pool *pool, const char *noun) {
    if (*held) {
        PyErr_Format(PyExc_RuntimeError, "the %s is in use by another thread or a callback", noun);
        return false;
    }
    *held = ffpy_take(pool);
    return *held != NULL;
}

void ffpy_leave(ffpy_workspace **held) {
    ffpy_give_back(*held);
    *held = NULL;
}
