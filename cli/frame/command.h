/* A command, its options, and one call of it. Help, the manual page and the shell completions are
 * all written from these tables. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <formfit/formfit.h>

#include "base/buffer.h"

typedef enum cli_kind {
    CLI_FLAG,
    CLI_TEXT,
    CLI_PATH,
    CLI_CHOICE,
    CLI_COUNT,    /* A whole number from 0 */
    CLI_POSITIVE, /* A whole number from 1 */
    CLI_BYTES,    /* As CLI_POSITIVE, with K, M or G allowed after it */
    CLI_SECONDS
} cli_kind;

/* A table of these ends with `{0}`. The parser checks each value against its kind. */
typedef struct cli_option {
    const char *name; /* Without the dashes */
    cli_kind kind;
    const char *value;   /* What help calls the value, such as "FILE" */
    const char *help;    /* With no full stop; help wraps it, and adds the choices */
    const char *choices; /* For CLI_CHOICE, with a space between them */
    const char *(*choice)(size_t index); /* In their place, the library's list; NULL ends it. */
    bool repeatable;                     /* Otherwise the last one counts */
    bool required;
} cli_option;

/* The choices of --dialect and of --for. */
const char *cli_dialect_at(size_t index);
const char *cli_target_at(size_t index);

/* Shared tables, which the frame itself acts on. Every command takes the limits and --help. */
extern const cli_option cli_json_option[];    /* --json */
extern const cli_option cli_lines_options[];  /* --lines, --jobs */
extern const cli_option cli_role_option[];    /* --role */
extern const cli_option cli_schema_options[]; /* --dialect, --formats, --resource */
extern const cli_option cli_limit_options[];
extern const cli_option cli_help_option[];

typedef struct cli_call cli_call;

enum {
    CLI_MAX_TABLES = 8
};

typedef struct cli_command {
    const char *name;
    const char *summary;     /* One line, with no full stop */
    const char *usage;       /* What follows the name; a newline starts another form */
    const char *description; /* Help wraps it; a newline starts another paragraph */
    const char *examples;    /* Whole command lines, with a newline between them */
    const cli_option *(*library_options)(void); /* Makes a table that comes first; or NULL */
    const cli_option *options[CLI_MAX_TABLES];
    size_t min_operands;
    size_t max_operands;
    bool runs_program;   /* The first operand ends the options, since a program's own follow it. */
    bool without_limits; /* It reads no input. */
    /* Its errors are what it was asked for, so they go to standard output. */
    bool reports_findings;
    int (*run)(cli_call *call); /* Returns the exit status */
} cli_command;

/* Ends with NULL. */
extern const cli_command *const cli_commands[];

typedef struct cli_setting {
    const cli_option *option;
    const char *value;
    double number;
} cli_setting;

struct cli_call {
    const cli_command *command;
    char **operands; /* Ends with NULL */
    size_t operand_count;
    cli_setting *settings;
    size_t setting_count;
    bool json;
    bool findings;            /* Errors go to standard output: at first, as the command has it. */
    formfit_options options;  /* The limits and the role, as the command line has them */
    formfit_context *context; /* Made with `options`, for the command's own thread */
};

/* The command's options in turn, the shared ones too: the one at `index`, or NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, size_t index);
const cli_option *cli_find_option(const cli_command *command, ff_text name);

/* The remedies, without those that name an option which this command lacks. Call it once. */
const formfit_remedy *cli_remedies_for(const cli_command *command);

/* The option's choice at `index`. It is absent past the last. */
ff_text cli_choice_at(const cli_option *option, size_t index);

/* The place of `value` among the option's choices, from 0, or -1. */
int cli_find_choice(const cli_option *option, const char *value);

/* Options are named without their dashes. */
bool cli_has(const cli_call *call, const char *name);

/* NULL if the option was not given. */
const char *cli_value(const cli_call *call, const char *name);

/* Each value of a repeatable option in turn, then NULL. Start `*cursor` at 0. */
const char *cli_next_value(const cli_call *call, const char *name, size_t *cursor);

size_t cli_count(const cli_call *call, const char *name, size_t otherwise);
double cli_seconds(const cli_call *call, const char *name, double otherwise);

/* The place of the option's value among its choices, from 0. */
int cli_choice(const cli_call *call, const char *name, int otherwise);

/* The operand at `index`, or "-" for standard input if there are not so many. */
const char *cli_operand(const cli_call *call, size_t index);

/* Reports a fault in the command line, and returns the exit status for it. */
int cli_usage_error(const cli_call *call, const char *format, ...) FF_PRINTF(2, 3);

#endif
