#include "yaml/events.h"

#include "input.h"
#include "terminal.h"

/* libyaml takes these for line breaks, as YAML 1.1 did, and so would change a string with one. */
static size_t find_old_line_break(ff_text source) {
    size_t next_line = ff_text_find(source, FF_TEXT("\xC2\x85"));
    size_t line = ff_text_find(source, FF_TEXT("\xE2\x80\xA8"));
    size_t paragraph = ff_text_find(source, FF_TEXT("\xE2\x80\xA9"));
    return FF_MIN(next_line, FF_MIN(line, paragraph));
}

void cli_events_open(cli_events *events, ff_text source) {
    *events = (cli_events){.source = source};
    if (!yaml_parser_initialize(&events->parser)) {
        cli_out_of_memory();
    }
    yaml_parser_set_encoding(&events->parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&events->parser, (const unsigned char *)source.data,
                                 source.length);
    size_t valid = ff_utf8_valid_prefix(source);
    size_t old_break = find_old_line_break(source);
    if (valid < source.length) {
        events->offset = valid;
        events->fault = "this byte is not UTF-8: save the text as UTF-8";
    } else if (old_break != SIZE_MAX) {
        events->offset = old_break;
        events->fault = "YAML readers differ on this Unicode line separator: write it as an escape "
                        "such as \\u2028, in double quotes";
    }
}

static void move_to(cli_events *events, yaml_mark_t mark) {
    for (; events->characters > mark.index; events->characters--) {
        while ((events->source.data[--events->offset] & 0xC0) == 0x80) {
        }
    }
    ff_text rest = ff_text_from(events->source, events->offset);
    ff_text passed = ff_utf8_prefix(rest, mark.index - events->characters);
    events->offset += passed.length;
    events->characters += ff_utf8_count(passed);
}

/* These say more than what the grammar wanted. */
static void name_known_slip(cli_events *events) {
    ff_text rest = ff_text_from(events->source, events->offset);
    ff_text before = {events->source.data, events->offset};
    size_t colon = ff_text_find(before, FF_TEXT(":\xC2\xA0"));
    if (ff_text_starts(rest, "\t")) {
        events->fault = "YAML allows no tab here: indent with spaces";
    } else if (ff_text_starts(rest, "```")) {
        events->fault = "this is a Markdown fence, not YAML: remove it";
    } else if (colon != SIZE_MAX && cli_count_lines(ff_text_from(before, colon)) <= 1) {
        events->offset = colon + 1;
        events->fault = "a no-break space follows this colon: replace it with a plain space";
    }
}

void cli_events_advance(cli_events *events) {
    yaml_parser_t *parser = &events->parser;
    yaml_event_delete(&events->event);
    if (events->fault) {
        return;
    }
    if (yaml_parser_parse(parser, &events->event)) {
        move_to(events, events->event.start_mark);
        return;
    }
    if (parser->error == YAML_MEMORY_ERROR) {
        cli_out_of_memory();
    }
    events->fault = parser->problem;
    if (parser->error == YAML_READER_ERROR) {
        events->offset = parser->problem_offset;
        return;
    }
    move_to(events, parser->problem_mark);
    name_known_slip(events);
}

void cli_events_close(cli_events *events) {
    yaml_event_delete(&events->event);
    yaml_parser_delete(&events->parser);
}
