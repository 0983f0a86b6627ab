#include "inputs/schema.h"

#include "output/report.h"
#include "output/terminal.h"

/* Both the URI and the path may hold an equals sign, so the path is the first one that exists. */
static const char *find_path(const char *setting) {
    for (const char *sign = strchr(setting, '='); sign; sign = strchr(sign + 1, '=')) {
        if (access(sign + 1, F_OK) == 0) {
            return sign + 1;
        }
    }
    const char *last = strrchr(setting, '=');
    return last ? last + 1 : NULL;
}

static int add_resource(const cli_call *call, ff_loader *loader, const char *setting) {
    const char *path = find_path(setting);
    if (!path || !*path || path == setting + 1) {
        return cli_usage_error(call, "--resource must be URI=PATH, got \"%s\"", setting);
    }
    ff_text uri = {setting, (size_t)(path - 1 - setting)};
    if (ff_is_folder(path)) {
        formfit_status status = ff_loader_add_folder(call->context, loader, uri, path);
        return status == FORMFIT_VALID ? 0 : cli_report_schema(call, NULL);
    }
    ff_file file;
    bool ok = cli_file_read(call->context, &file, path, FF_CONTENT_SCHEMA) == FORMFIT_VALID &&
              ff_loader_add_json(call->context, loader, uri, file.input.text) == FORMFIT_VALID;
    int exit_status = ok ? 0 : cli_report_schema(call, &file.input);
    ff_file_free(&file);
    return exit_status;
}

static int open_resources(const cli_call *call, cli_schema *schema) {
    const ff_input *input = &schema->file.input;
    schema->loader = cli_allocated(ff_loader_new(&call->options));
    if (input->name && !cli_is_standard_input(input->name) &&
        ff_loader_add_schema(call->context, schema->loader, input) != FORMFIT_VALID) {
        return cli_report_schema(call, input);
    }
    int exit_status = 0;
    size_t cursor = 0;
    const char *setting;
    while (exit_status == 0 && (setting = cli_next_value(call, "resource", &cursor)) != NULL) {
        exit_status = add_resource(call, schema->loader, setting);
    }
    ff_loader_attach(schema->loader, &schema->options);
    return exit_status;
}

/* Splits FILE#/pointer. A file's name may hold "#/" too, so one that exists is taken whole. */
static const char *split_pointer(cli_schema *schema, const char *operand) {
    const char *mark = access(operand, F_OK) == 0 ? NULL : strstr(operand, "#/");
    if (!mark) {
        return operand;
    }
    schema->options.pointer = mark;
    ff_put_bytes(&schema->path, operand, (size_t)(mark - operand));
    return cli_text(&schema->path).data;
}

int cli_schema_open(const cli_call *call, cli_schema *schema, const char *path) {
    static const formfit_formats formats[] = {FORMFIT_FORMATS_DEFAULT, FORMFIT_FORMATS_ASSERT,
                                              FORMFIT_FORMATS_ANNOTATE};
    *schema = (cli_schema){
        .file.bytes.allocator = &ff_system_allocator,
        .path.allocator = &ff_system_allocator,
        .options.formats = formats[cli_choice(call, "formats", -1) + 1],
        .options.dialect = (formfit_dialect)cli_choice(call, "dialect", FORMFIT_DIALECT_2020_12),
        .options.dialect_chosen = cli_has(call, "dialect"),
    };
    path = path ? split_pointer(schema, path) : NULL;
    if (path &&
        cli_file_read(call->context, &schema->file, path, FF_CONTENT_SCHEMA) != FORMFIT_VALID) {
        return cli_report_schema(call, &schema->file.input);
    }
    return open_resources(call, schema);
}

int cli_schema_compile(const cli_call *call, cli_schema *schema, const char *path) {
    int exit_status = cli_schema_open(call, schema, path);
    ff_text text = schema->file.input.text;
    if (exit_status == 0 &&
        formfit_schema_compile(call->context, &schema->compiled, text.data, text.length,
                               &schema->options) != FORMFIT_VALID) {
        exit_status = cli_report_schema(call, &schema->file.input);
    }
    return exit_status;
}

void cli_schema_close(cli_schema *schema) {
    formfit_schema_free(schema->compiled);
    ff_loader_free(schema->loader);
    ff_file_free(&schema->file);
    ff_buffer_free(&schema->path);
}
