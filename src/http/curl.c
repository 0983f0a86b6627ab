#include "http/curl.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#define SYMBOL(name) {"curl_" #name, offsetof(ff_curl, name)},

bool ff_curl_load(ff_curl *curl) {
    static const char *const files[] = {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"};
    static const struct {
        const char *name;
        size_t offset;
    } symbols[] = {FF_CURL_FUNCTIONS(SYMBOL)};

    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof files / sizeof *files; i++) {
        library = dlopen(files[i], RTLD_LAZY | RTLD_LOCAL);
    }
    if (!library) {
        return false;
    }
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function) {
            return false;
        }
        memcpy((char *)curl + symbols[i].offset, &function, sizeof function);
    }
    return curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}
