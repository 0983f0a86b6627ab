#include "files/loader.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/uri.h"
#include "files/folder.h"
#include "files/place.h"

/* The URIs that start with `prefix` are the files of `path`. It ends with a slash or a colon. */
typedef struct served_folder {
    ff_text prefix;
    const char *path;
} served_folder;

struct ff_loader {
    formfit_options options;
    formfit_context *context; /* Its own, since the caller's is in the middle of a call */
    ff_arena arena;
    formfit_resource *files;
    size_t file_count;
    size_t file_capacity;
    served_folder *folders;
    size_t folder_count;
    size_t folder_capacity;
    ff_text base_uri;
    served_folder own; /* The schema's folder; `path` is NULL if it has none. */
    ff_text schema;    /* Until its $id has been looked for */
    ff_text id_prefix; /* The schema's folder as its $id has it, or absent */
    ff_file loaded;    /* The latest answer */
    ff_buffer scratch;
    bool is_out_of_memory;
};

typedef enum outcome {
    LOADED,
    NOT_FOUND,
    UNREADABLE
} outcome;

static ff_text up_to_last_slash(ff_text text) {
    while (text.length > 0 && text.data[text.length - 1] != '/') {
        text.length--;
    }
    return text;
}

/* Empty if memory has run out. */
static ff_text keep(ff_loader *loader, ff_text text) {
    ff_text kept = text.data ? ff_arena_copy(&loader->arena, text) : FF_NO_TEXT;
    loader->is_out_of_memory |= !kept.data;
    return kept.data ? kept : FF_TEXT("");
}

static ff_text keep_scratch(ff_loader *loader) {
    return keep(loader, ff_buffer_text(&loader->scratch));
}

static formfit_status finish(formfit_context *context, const ff_loader *loader) {
    return loader->is_out_of_memory ? formfit_fail(context, FORMFIT_NO_MEMORY, NULL)
                                    : FORMFIT_VALID;
}

/* The URI as the compiler will ask for it. */
static ff_text resolve(ff_loader *loader, ff_text reference) {
    ff_text fragment;
    ff_uri_resolve(&loader->scratch, loader->base_uri, ff_uri_split(reference, &fragment));
    return keep_scratch(loader);
}

/* A relative reference is resolved against the schema's $id, if it has one, and its author still
 * means the file beside it. */
static ff_text id_prefix(ff_loader *loader) {
    if (loader->schema.data) {
        formfit_document *document;
        formfit_document_parse(loader->context, &document, loader->schema.data,
                               loader->schema.length);
        const formfit_json *root = formfit_document_json(document);
        const formfit_json *id = formfit_json_get(root, "$id");
        ff_text uri = formfit_json_string(id ? id : formfit_json_get(root, "id"));
        if (uri.data) {
            loader->id_prefix = up_to_last_slash(resolve(loader, uri));
        }
        formfit_document_free(document);
        loader->schema = FF_NO_TEXT;
    }
    return loader->id_prefix;
}

static bool serves(ff_text prefix, const char *uri) {
    return prefix.length > 0 && strncmp(uri, prefix.data, prefix.length) == 0;
}

/* The registered folder with the longest prefix of the URI. Its `path` is NULL if there is none. */
static served_folder registered_folder(const ff_loader *loader, const char *uri) {
    served_folder best = {0};
    for (size_t i = 0; i < loader->folder_count; i++) {
        if (serves(loader->folders[i].prefix, uri) &&
            loader->folders[i].prefix.length > best.prefix.length) {
            best = loader->folders[i];
        }
    }
    return best;
}

/* Sets `*text` to the file's JSON, or to why it cannot be had. */
static outcome read_from(ff_loader *loader, served_folder folder, const char *uri, ff_text *text) {
    const char *relative = uri + folder.prefix.length;
    const char *refusal;
    char *path = ff_find_in_folder(folder.path, relative, &refusal);
    outcome result = path ? LOADED : NOT_FOUND;
    ff_file_free(&loader->loaded);
    ff_buffer_clear(&loader->scratch);
    ff_put(&loader->scratch, relative);
    if (path &&
        ff_file_read(loader->context, &loader->loaded, path, FF_CONTENT_SCHEMA) != FORMFIT_VALID) {
        const formfit_error *error = formfit_last_result(loader->context)->errors;
        ff_file_place place = ff_file_place_start(&loader->loaded.input);
        if (ff_file_place_move(&place, error->offset)) {
            ff_put_format(&loader->scratch, ":%zu:%zu", place.line, place.column);
        }
        refusal = error->message.data;
        result = UNREADABLE;
    }
    free(path);
    if (result != LOADED) {
        ff_put_format(&loader->scratch, " in %s: %s", folder.path, refusal);
    }
    *text = result == LOADED ? loader->loaded.input.text : keep_scratch(loader);
    return result;
}

static bool load(void *user, const char *uri, formfit_text *text) {
    ff_loader *loader = user;
    if (!loader->context) {
        loader->context = formfit_context_new(&loader->options);
    }
    if (!loader->context) {
        *text = FF_TEXT("out of memory");
        return false;
    }
    served_folder registered = registered_folder(loader, uri);
    if (registered.path) {
        return read_from(loader, registered, uri, text) == LOADED;
    }
    if (!loader->own.path) {
        return false;
    }
    outcome result = NOT_FOUND;
    if (serves(loader->own.prefix, uri)) {
        result = read_from(loader, loader->own, uri, text);
    } else if (ff_text_starts(ff_text_of(uri), "file:")) {
        *text = FF_TEXT("only files in or below the schema's own folder are read");
    }
    if (result == NOT_FOUND && serves(id_prefix(loader), uri)) {
        result = read_from(loader, (served_folder){loader->id_prefix, loader->own.path}, uri, text);
    }
    return result == LOADED;
}

static const char *keep_real_path(ff_loader *loader, const char *path) {
    char *real = realpath(path, NULL);
    const char *kept = real ? keep(loader, ff_text_of(real)).data : NULL;
    free(real);
    return kept;
}

ff_loader *ff_loader_new(const formfit_options *options) {
    ff_loader *loader = calloc(1, sizeof *loader);
    if (loader) {
        loader->options = *options;
        loader->base_uri = FF_TEXT("");
        loader->arena.allocator = loader->scratch.allocator = &ff_system_allocator;
        loader->loaded.bytes.allocator = &ff_system_allocator;
    }
    return loader;
}

void ff_loader_free(ff_loader *loader) {
    if (loader) {
        formfit_context_free(loader->context);
        ff_file_free(&loader->loaded);
        ff_buffer_free(&loader->scratch);
        ff_arena_free(&loader->arena);
        ff_release(&ff_system_allocator, loader->files);
        ff_release(&ff_system_allocator, loader->folders);
        free(loader);
    }
}

formfit_status ff_loader_add_schema(formfit_context *context, ff_loader *loader,
                                    const ff_input *schema) {
    const char *real = keep_real_path(loader, schema->name);
    if (real) {
        ff_put_file_uri(&loader->scratch, ff_text_of(real));
        loader->base_uri = keep_scratch(loader);
        ff_text folder = up_to_last_slash(ff_text_of(real));
        folder.length -= folder.length > 1;
        loader->own =
            (served_folder){up_to_last_slash(loader->base_uri), keep(loader, folder).data};
        loader->schema = schema->text;
    }
    return finish(context, loader);
}

formfit_status ff_loader_add_json(formfit_context *context, ff_loader *loader, ff_text uri,
                                  ff_text json) {
    if (!FF_RESERVE(&ff_system_allocator, loader->files, loader->file_capacity,
                    loader->file_count + 1)) {
        return formfit_fail(context, FORMFIT_NO_MEMORY, NULL);
    }
    loader->files[loader->file_count++] =
        (formfit_resource){resolve(loader, uri).data, keep(loader, json)};
    return finish(context, loader);
}

formfit_status ff_loader_add_folder(formfit_context *context, ff_loader *loader, ff_text uri,
                                    const char *path) {
    const char *real = keep_real_path(loader, path);
    if (!real) {
        return ff_fail_call(context, FORMFIT_UNREADABLE, "cannot read %s: %s", path,
                            strerror(errno));
    }
    if (!FF_RESERVE(&ff_system_allocator, loader->folders, loader->folder_capacity,
                    loader->folder_count + 1)) {
        return formfit_fail(context, FORMFIT_NO_MEMORY, NULL);
    }
    uri = resolve(loader, uri);
    bool is_closed = uri.length == 0 || strchr("/:", uri.data[uri.length - 1]);
    ff_buffer_clear(&loader->scratch);
    ff_put_text(&loader->scratch, uri);
    ff_put(&loader->scratch, is_closed ? "" : "/");
    loader->folders[loader->folder_count++] = (served_folder){keep_scratch(loader), real};
    return finish(context, loader);
}

bool ff_is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

void ff_loader_attach(ff_loader *loader, formfit_schema_options *options) {
    options->resources = loader->files;
    options->resource_count = loader->file_count;
    options->load = load;
    options->load_user = loader;
    if (!options->base_uri && loader->own.path) {
        options->base_uri = loader->base_uri.data;
    }
}
