#include "cases.h"

#include <dirent.h>
#include <stdio.h>

void visit_files(const char *folder, bool descends, file_visitor *visit, void *user) {
    DIR *listing = opendir(folder);
    if (!listing) {
        fail_msg("cannot list %s", folder);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        const char *extension = strrchr(entry->d_name, '.');
        if (extension && strcmp(extension, ".json") == 0) {
            ff_buffer file = read_file(path);
            visit(user, path, ff_buffer_text(&file));
            ff_buffer_free(&file);
        } else if (descends && !extension && strcmp(entry->d_name, "LICENSE") != 0) {
            visit_files(path, true, visit, user);
        }
    }
    closedir(listing);
}

formfit_status status_of(formfit_context *context, ff_text schema, ff_text instance,
                         const formfit_schema_options *options) {
    formfit_schema *compiled;
    formfit_status status =
        formfit_schema_compile(context, &compiled, schema.data, schema.length, options);
    if (status == FORMFIT_VALID) {
        status = formfit_verdict(context, compiled, instance.data, instance.length);
        assert_int_equal(formfit_validate(context, compiled, instance.data, instance.length),
                         status);
    }
    formfit_schema_free(compiled);
    assert_int_equal(formfit_last_result(context)->error_count == 0, status == FORMFIT_VALID);
    return status;
}

void assert_cases(formfit_context *context, const verdict_case *cases, size_t count,
                  const formfit_schema_options *options) {
    size_t wrong = 0;
    for (const verdict_case *c = cases; c < cases + count; c++) {
        formfit_status status =
            status_of(context, ff_text_of(c->schema), ff_text_of(c->instance), options);
        const char *feedback = formfit_feedback(context).data;
        if (status != c->status || (c->message && !strstr(feedback, c->message))) {
            print_error("%s against %s is %s: %s\n", c->instance, c->schema,
                        formfit_status_name(status), feedback);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}
