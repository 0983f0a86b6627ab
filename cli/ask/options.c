#include "ask/options.h"

#include <stdio.h>

enum {
    MOST_OPTIONS = 64,
    NAME_BYTES = 32
};

/* Any other option is its own name with dashes, and a switch is that after "no-". */
static const struct {
    const char *name;
    const char *spelling; /* NULL if the command gets it in another way */
} exceptions[] = {
    {"target", "for"},
    {"stall", "stall-timeout"},
    /* Other users could read a key in the list of processes. */
    {"api_key", NULL},
    {"prompt", NULL},
    {"messages", NULL},
    {"reply", NULL},
    {"task", NULL},
    {"timeout", NULL},
};

/* False if the command has no such option. */
static bool spell(const formfit_ask_option *option, char spelling[NAME_BYTES]) {
    const char *name = option->name;
    for (size_t i = 0; i < FF_COUNT(exceptions); i++) {
        name = strcmp(exceptions[i].name, option->name) == 0 ? exceptions[i].spelling : name;
    }
    if (!name) {
        return false;
    }
    snprintf(spelling, NAME_BYTES, "%s%s", option->kind == FORMFIT_OPTION_SWITCH ? "no-" : "",
             name);
    for (char *mark; (mark = strchr(spelling, '_'));) {
        *mark = '-';
    }
    return true;
}

const cli_option *ask_library_options(void) {
    static const cli_kind kinds[] = {
        [FORMFIT_OPTION_TEXT] = CLI_TEXT,       [FORMFIT_OPTION_CHOICE] = CLI_CHOICE,
        [FORMFIT_OPTION_JSON] = CLI_TEXT,       [FORMFIT_OPTION_NUMBER] = CLI_TEXT,
        [FORMFIT_OPTION_COUNT] = CLI_COUNT,     [FORMFIT_OPTION_POSITIVE] = CLI_POSITIVE,
        [FORMFIT_OPTION_SECONDS] = CLI_SECONDS, [FORMFIT_OPTION_SWITCH] = CLI_FLAG,
    };
    static cli_option table[MOST_OPTIONS + 1];
    static char names[MOST_OPTIONS][NAME_BYTES];
    if (table[0].name) {
        return table;
    }
    const formfit_ask_option *option;
    for (size_t i = 0, count = 0; count < MOST_OPTIONS && (option = formfit_ask_option_at(i));
         i++) {
        if (spell(option, names[count])) {
            table[count] = (cli_option){names[count], kinds[option->kind], option->value,
                                        option->help, .choice = option->choice};
            count++;
        }
    }
    return table;
}

void ask_set_library_options(const cli_call *call, formfit_ask_options *options) {
    const formfit_ask_option *option;
    for (size_t i = 0; (option = formfit_ask_option_at(i)); i++) {
        char name[NAME_BYTES];
        if (!spell(option, name) || !cli_has(call, name)) {
            continue;
        }
        if (option->kind == FORMFIT_OPTION_SWITCH) {
            formfit_ask_option_set(options, option, FF_NO_TEXT, false);
        } else {
            formfit_ask_option_set(options, option, ff_text_of(cli_value(call, name)),
                                   cli_seconds(call, name, 0));
        }
    }
}
