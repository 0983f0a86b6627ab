/* Contexts on loan. Each call takes its own, so threads and nested calls never share one. */
#ifndef FFPY_WORKSPACE_H
#define FFPY_WORKSPACE_H

#include "native/objects/lazy_tape.h"

#include "json/reader.h"

typedef struct ffpy_workspace {
    formfit_context *context;
    ff_buffer json;       /* A Python object, written as text */
    ff_document document; /* Text on its way to Python objects */
    ffpy_lazy_tape tape;
    bool oversized; /* It has grown too large to keep. */
    struct ffpy_pool *pool;
    struct ffpy_workspace *next;
} ffpy_workspace;

/* The idle workspaces that have one set of options. The GIL guards it. */
typedef struct ffpy_pool {
    formfit_options options;
    ffpy_workspace *idle;
    PyObject *formats; /* The user's own, as a list of (name, function); or NULL */
} ffpy_pool;

/* For the default options. */
extern ffpy_pool ffpy_shared_pool;

/* It leaves NULL and the shared pool alone. */
void ffpy_pool_free(ffpy_pool *pool);
ffpy_workspace *ffpy_workspace_new(ffpy_pool *pool);
void ffpy_workspace_free(ffpy_workspace *workspace);

FF_INLINE ffpy_workspace *ffpy_take(ffpy_pool *pool) {
    ffpy_workspace *workspace = pool->idle;
    if (FF_UNLIKELY(!workspace)) {
        return ffpy_workspace_new(pool);
    }
    pool->idle = workspace->next;
    return workspace;
}

FF_INLINE void ffpy_give_back(ffpy_workspace *workspace) {
    if (FF_UNLIKELY(workspace->oversized)) {
        ffpy_workspace_free(workspace);
    } else {
        workspace->next = workspace->pool->idle;
        workspace->pool->idle = workspace;
    }
}

FF_INLINE bool ffpy_format_has_raised(const ffpy_workspace *workspace) {
    return FF_UNLIKELY(workspace->pool->formats) && PyErr_Occurred();
}

/* For an object that changes: puts a workspace in `*held` for the length of a call, and refuses a
 * call from another thread or a callback meanwhile. */
bool ffpy_enter(ffpy_workspace **held, ffpy_pool *pool, const char *noun);
void ffpy_leave(ffpy_workspace **held);

/* Handing the GIL over costs more than the work on a shorter text does. */
#define FFPY_LARGE_TEXT ((size_t)16 << 10)
#define FFPY_OVERSIZED_TEXT ((size_t)8 << 20)

/* These two enclose the library's work on `bytes` of text, which other threads may run beside. */
FF_INLINE PyThreadState *ffpy_begin_work(ffpy_workspace *workspace, size_t bytes) {
    if (FF_LIKELY(bytes < FFPY_LARGE_TEXT)) {
        return NULL;
    }
    workspace->oversized |= bytes >= FFPY_OVERSIZED_TEXT;
    return PyEval_SaveThread();
}

FF_INLINE void ffpy_end_work(PyThreadState *thread) {
    if (FF_UNLIKELY(thread)) {
        PyEval_RestoreThread(thread);
    }
}

#endif
