/* libyaml's events, with their offsets in bytes. */
#ifndef CLI_YAML_EVENTS_H
#define CLI_YAML_EVENTS_H

#include <yaml.h>

#include "base/text.h"

typedef struct cli_events {
    ff_text source;
    yaml_parser_t parser;
    yaml_event_t event; /* Of type YAML_NO_EVENT after a fault, */
    const char *fault;  /* which this words */
    size_t offset;      /* Where the event starts, or the fault is */
    size_t characters;  /* Before `offset`, since libyaml counts those */
} cli_events;

/* `source` has no byte-order mark, and must outlast the events. */
void cli_events_open(cli_events *events, ff_text source);
void cli_events_advance(cli_events *events);
void cli_events_close(cli_events *events);

#endif
