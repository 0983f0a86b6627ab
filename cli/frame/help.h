/* Help, written from the commands' tables, and the words that the manual page shares with it. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "frame/command.h"

#define CLI_PURPOSE "make a language model's JSON fit a JSON Schema"
#define CLI_CONVENTIONS                                                                            \
    "A missing FILE or PROMPT, or -, is standard input. Values go to standard output; notes, "     \
    "repairs and progress go to standard error. Options may stand before or after operands."

/* What each exit status means, from 0. Ends with NULL. */
extern const char *const cli_exit_meanings[];

/* Such as "flag, basic or detailed". */
void cli_put_choices(ff_buffer *out, const cli_option *option);

/* The option's help, with its choices and whether it is required or repeatable. */
void cli_put_option_help(ff_buffer *out, const cli_option *option);

void cli_print_overview(void);
void cli_print_help(const cli_command *command);

#endif
