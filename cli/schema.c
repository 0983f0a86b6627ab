#include "schema.h"

#include "report.h"
#include "resources.h"

int cli_schema_open(const cli_call *call, cli_schema *schema, const char *path) {
    static const formfit_formats formats[] = {FORMFIT_FORMATS_DEFAULT, FORMFIT_FORMATS_ASSERT,
                                              FORMFIT_FORMATS_ANNOTATE};
    *schema = (cli_schema){
        .file.bytes.allocator = &ff_system_allocator,
        .options.formats = formats[cli_choice(call, "formats", -1) + 1],
    };
    schema->options.dialect_chosen = cli_has(call, "dialect");
    if (schema->options.dialect_chosen) {
        formfit_dialect_parse(cli_value(call, "dialect"), &schema->options.dialect);
    }
    if (path && cli_file_read(call->context, &schema->file, path, CLI_SCHEMA) != FORMFIT_VALID) {
        return cli_report_schema(call, &schema->file.input);
    }
    return cli_resources_open(call, schema);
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
    cli_resources_free(schema->resources);
    cli_file_free(&schema->file);
}
