#include "json/syntax_error.h"

#include "json/writer.h"

bool ff_looks_like_utf16(ff_text source) {
    return ff_text_starts(source, "\xFF\xFE") || ff_text_starts(source, "\xFE\xFF") ||
           (source.length >= 2 && source.length % 2 == 0 && !source.data[0] != !source.data[1]);
}

static char last_solid_before(ff_text source, size_t offset) {
    while (offset > 0 && ff_is_space(source.data[offset - 1])) {
        offset--;
    }
    return (char)(offset > 0 ? source.data[offset - 1] : '\0');
}

static bool starts_value(ff_text rest) {
    char first = rest.data[0];
    return first == '{' || first == '[' || first == '"' || first == '-' || ff_is_digit(first) ||
           ff_text_starts(rest, "true") || ff_text_starts(rest, "false") ||
           ff_text_starts(rest, "null");
}

/* The slips that people and other languages make, which say more than what the grammar wanted. */
static const char *known_slip(ff_syntax syntax, ff_text source, size_t offset) {
    ff_text rest = ff_text_from(source, offset);
    if (ff_text_starts(rest, "//") || ff_text_starts(rest, "/*") || ff_text_starts(rest, "#")) {
        return "JSON has no comments: remove this one, or let `formfit extract` read the text";
    }
    if ((rest.data[0] == '}' || rest.data[0] == ']') && last_solid_before(source, offset) == ',') {
        return "JSON allows no trailing comma: remove the one before this bracket, or let "
               "`formfit extract` read the text";
    }
    if (rest.data[0] == '\'' || ff_text_starts(rest, "\xE2\x80\x9C")) {
        return "strings and keys need straight double quotes";
    }
    if (ff_text_starts(rest, "NaN") || ff_text_starts(rest, "Infinity") ||
        ff_text_starts(rest, "-Infinity")) {
        return "JSON has no NaN or Infinity: use a number, a string or null";
    }
    if (ff_text_starts(rest, "```")) {
        return "this is a Markdown fence, not JSON: remove it, or let `formfit extract` read the "
               "text";
    }
    if (syntax == FF_SYNTAX_TRAILING_TEXT && starts_value(rest)) {
        return "a second value starts here: if this is JSON Lines, pass --lines or name the file "
               ".jsonl";
    }
    return NULL;
}

/* The word or the character at the start of `rest`, which is UTF-8. */
static void put_found(ff_buffer *out, ff_text rest) {
    size_t length = 0;
    while (length < FF_MIN(rest.length, 24) &&
           (ff_is_letter(rest.data[length]) || ff_is_digit(rest.data[length]))) {
        length++;
    }
    ff_put(out, ", got ");
    if ((unsigned char)rest.data[0] >= 0x80) {
        ff_put_format(out, "U+%04X", (unsigned)ff_utf8_next(&rest.data));
    } else {
        ff_write_string(out, (ff_text){rest.data, FF_MAX(length, 1)});
    }
}

static void put_grammar_fault(ff_buffer *out, ff_syntax syntax, ff_text source, size_t offset) {
    static const char *const wanted[] = {
        [FF_SYNTAX_EXPECTED_VALUE] = "expected a value",
        [FF_SYNTAX_EXPECTED_KEY] = "expected a key in double quotes",
        [FF_SYNTAX_EXPECTED_COLON] = "expected a colon after the key",
        [FF_SYNTAX_UNCLOSED_OBJECT] = "expected a comma or }",
        [FF_SYNTAX_UNCLOSED_ARRAY] = "expected a comma or ]",
        [FF_SYNTAX_TRAILING_TEXT] = "expected nothing after the value",
        [FF_SYNTAX_BAD_NUMBER] = ("malformed number: JSON has no leading zeros, and needs digits "
                                  "after a sign, a point or an exponent"),
    };
    const char *slip = known_slip(syntax, source, offset);
    ff_put(out, slip ? slip : wanted[syntax]);
    if (!slip && syntax != FF_SYNTAX_BAD_NUMBER) {
        put_found(out, ff_text_from(source, offset));
    }
}

static void put_repeated_key(ff_buffer *out, const ff_document *document, size_t characters) {
    const ff_value *key = document->root;
    while (ff_offset_of(document, key) != document->offset) {
        key++;
    }
    ff_put(out, "the key ");
    ff_write_excerpt(out, key, characters);
    ff_put(out, " is repeated in one object, and parsers differ on which value counts");
}

static void put_cause(ff_buffer *out, const ff_document *document, ff_text source,
                      const formfit_limits *limits) {
    size_t offset = document->offset;
    switch (document->syntax) {
    case FF_SYNTAX_ENDS_EARLY:
        ff_put(out, last_solid_before(source, offset) ? "the text ends before the value is complete"
                                                      : "expected a value, got no text");
        break;
    case FF_SYNTAX_BAD_ESCAPE:
        ff_put(out, "illegal escape: a backslash must be doubled, or be followed by one of "
                    "\" / b f n r t, or by u and four hex digits");
        break;
    case FF_SYNTAX_CONTROL_CHARACTER:
        ff_put(out, source.data[offset] == '\n' || source.data[offset] == '\r'
                        ? "a string runs past the end of its line: close it, or write the break "
                          "as \\n"
                        : "a control character in a string must be escaped, as \\t or \\u0001");
        break;
    case FF_SYNTAX_BAD_UTF8:
        ff_put_format(out, "byte 0x%02X is not UTF-8: save the text as UTF-8",
                      (unsigned char)source.data[offset]);
        break;
    case FF_SYNTAX_REPEATED_KEY:
        put_repeated_key(out, document, limits->quoted_chars);
        break;
    case FF_SYNTAX_TOO_DEEP:
        ff_put_format(out, "nested more than %zu deep; raise the depth limit (--max-depth)",
                      limits->depth);
        break;
    default:
        put_grammar_fault(out, document->syntax, source, offset);
    }
}

formfit_status ff_report_syntax(formfit_context *context, const ff_document *document,
                                ff_text source) {
    if (document->syntax == FF_SYNTAX_NO_MEMORY) {
        return ff_no_memory(context);
    }
    if (document->syntax == FF_SYNTAX_TOO_LARGE) {
        return document->offset > 0
                   ? ff_fail(context, FORMFIT_UNDECIDED,
                             "the document holds too many values; split it into JSON Lines")
                   : ff_fail(context, FORMFIT_UNDECIDED,
                             "the document is larger than %zu bytes; raise the size limit "
                             "(--max-document-bytes)",
                             context->limits.document_bytes);
    }
    formfit_error error = {.offset = document->offset};
    ff_buffer *message = &context->buffer;
    ff_buffer_clear(message);
    if (ff_looks_like_utf16(source)) {
        error.offset = 0;
        ff_put(message, "the text is UTF-16: save it as UTF-8, or convert it with iconv");
    } else {
        put_cause(message, document, source, &context->limits);
    }
    error.message = ff_buffer_text(message);
    ff_text_position(source, error.offset, &error.line, &error.column);
    ff_add_error(context, error);
    return document->syntax == FF_SYNTAX_TOO_DEEP ? FORMFIT_UNDECIDED : FORMFIT_MALFORMED;
}
