/* libcurl, loaded on demand: linking it would add milliseconds to the start of every program. */
#ifndef FF_HTTP_CURL_H
#define FF_HTTP_CURL_H

#include <stdbool.h>

/* Its checks are macros with the names of the functions. */
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#define FF_CURL_FUNCTIONS(each)                                                                    \
    each(global_init) each(easy_init) each(easy_cleanup) each(easy_setopt) each(easy_getinfo)      \
        each(easy_strerror) each(slist_append) each(slist_free_all) each(multi_init)               \
            each(multi_cleanup) each(multi_add_handle) each(multi_remove_handle)                   \
                each(multi_perform) each(multi_poll) each(multi_info_read)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare. */
#define FF_CURL_POINTER(name) __typeof__(curl_##name) *name;

typedef struct ff_curl {
    FF_CURL_FUNCTIONS(FF_CURL_POINTER)
} ff_curl;

/* The library stays loaded, since its TLS library may not survive being unloaded. */
bool ff_curl_load(ff_curl *curl);

#endif
