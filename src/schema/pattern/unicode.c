#include "schema/pattern/unicode.h"

#include <stdio.h>

#include "schema/pattern/pcre.h"

/* Each entry is PCRE2's name, then the other names that ECMA-262 accepts. */
static const char *const categories[] = {
    "L Letter",
    "Lu Uppercase_Letter",
    "Ll Lowercase_Letter",
    "Lt Titlecase_Letter",
    "LC Cased_Letter",
    "Lm Modifier_Letter",
    "Lo Other_Letter",
    "N Number",
    "Nd Decimal_Number digit",
    "Nl Letter_Number",
    "No Other_Number",
    "M Mark Combining_Mark",
    "Mn Nonspacing_Mark",
    "Mc Spacing_Mark",
    "Me Enclosing_Mark",
    "P Punctuation punct",
    "Pc Connector_Punctuation",
    "Pd Dash_Punctuation",
    "Ps Open_Punctuation",
    "Pe Close_Punctuation",
    "Pi Initial_Punctuation",
    "Pf Final_Punctuation",
    "Po Other_Punctuation",
    "S Symbol",
    "Sm Math_Symbol",
    "Sc Currency_Symbol",
    "Sk Modifier_Symbol",
    "So Other_Symbol",
    "Z Separator",
    "Zs Space_Separator",
    "Zl Line_Separator",
    "Zp Paragraph_Separator",
    "C Other",
    "Cc Control cntrl",
    "Cf Format",
    "Cs Surrogate",
    "Co Private_Use",
    "Cn Unassigned",
    NULL,
};

static const char *const binary_properties[] = {
    "Any",
    "ASCII",
    "AHex ASCII_Hex_Digit",
    "Alpha Alphabetic",
    "Bidi_C Bidi_Control",
    "Bidi_M Bidi_Mirrored",
    "CI Case_Ignorable",
    "Cased",
    "CWCF Changes_When_Casefolded",
    "CWCM Changes_When_Casemapped",
    "CWL Changes_When_Lowercased",
    "CWKCF Changes_When_NFKC_Casefolded",
    "CWT Changes_When_Titlecased",
    "CWU Changes_When_Uppercased",
    "Dash",
    "DI Default_Ignorable_Code_Point",
    "Dep Deprecated",
    "Dia Diacritic",
    "Emoji",
    "EComp Emoji_Component",
    "EMod Emoji_Modifier",
    "EBase Emoji_Modifier_Base",
    "EPres Emoji_Presentation",
    "ExtPict Extended_Pictographic",
    "Ext Extender",
    "Gr_Base Grapheme_Base",
    "Gr_Ext Grapheme_Extend",
    "Hex Hex_Digit",
    "IDSB IDS_Binary_Operator",
    "IDST IDS_Trinary_Operator",
    "IDC ID_Continue",
    "IDS ID_Start",
    "Ideo Ideographic",
    "Join_C Join_Control",
    "LOE Logical_Order_Exception",
    "Lower Lowercase",
    "Math",
    "NChar Noncharacter_Code_Point",
    "Pat_Syn Pattern_Syntax",
    "Pat_WS Pattern_White_Space",
    "QMark Quotation_Mark",
    "Radical",
    "RI Regional_Indicator",
    "STerm Sentence_Terminal",
    "SD Soft_Dotted",
    "Term Terminal_Punctuation",
    "UIdeo Unified_Ideograph",
    "Upper Uppercase",
    "VS Variation_Selector",
    "WSpace White_Space space",
    "XIDC XID_Continue",
    "XIDS XID_Start",
    NULL,
};

static bool write_name(char *name, const char *prefix, ff_text rest) {
    size_t length = strlen(prefix);
    if (length + rest.length >= FF_PROPERTY_NAME_SIZE) {
        return false;
    }
    memcpy(name, prefix, length + 1);
    memcpy(name + length, rest.data, rest.length);
    name[length + rest.length] = '\0';
    return true;
}

static bool find_name(const char *const *table, ff_text written, char *name) {
    for (; *table; table++) {
        for (const char *word = *table; *word; word += *word == ' ') {
            size_t length = strcspn(word, " ");
            if (ff_text_equal(written, (ff_text){word, length})) {
                return write_name(name, "", (ff_text){*table, strcspn(*table, " ")});
            }
            word += length;
        }
    }
    return false;
}

/* PCRE2 ignores case, spaces and hyphens in a name, and ECMA-262 does not. */
static bool looks_like_script(ff_text value) {
    for (size_t i = 0; i < value.length; i++) {
        if (!ff_is_letter(value.data[i]) && value.data[i] != '_') {
            return false;
        }
    }
    return value.length > 1 && value.data[0] <= 'Z' && value.data[1] >= 'a';
}

bool ff_property_name(ff_text written, char name[FF_PROPERTY_NAME_SIZE]) {
    size_t equals = ff_text_find(written, FF_TEXT("="));
    if (equals == SIZE_MAX) {
        if (ff_text_is(written, "Assigned")) {
            return write_name(name, "^", FF_TEXT("Cn"));
        }
        return find_name(categories, written, name) || find_name(binary_properties, written, name);
    }
    ff_text key = {written.data, equals};
    ff_text value = ff_text_from(written, equals + 1);
    if (ff_text_is(key, "gc") || ff_text_is(key, "General_Category")) {
        return find_name(categories, value, name);
    }
    bool extended = ff_text_is(key, "scx") || ff_text_is(key, "Script_Extensions");
    return (extended || ff_text_is(key, "sc") || ff_text_is(key, "Script")) &&
           looks_like_script(value) && write_name(name, extended ? "scx=" : "sc=", value);
}

const char *ff_property_rule(char rule[FF_PROPERTY_RULE_SIZE], const char *name, char quantifier) {
    (void)snprintf(rule, FF_PROPERTY_RULE_SIZE, "\\p{%s}%c", name, quantifier);
    return rule;
}

ff_match ff_unicode_check(const formfit_allocator *allocator, const char *rule, ff_text subject) {
    pcre2_code *code = NULL;
    formfit_status status = ff_pcre_compile(&code, allocator, ff_text_of(rule), 0);
    if (status != FORMFIT_VALID) {
        return status == FORMFIT_NO_MEMORY ? FF_MATCH_NO_MEMORY : FF_MATCH_UNDECIDED;
    }
    ff_pcre_scratch scratch = {.allocator = allocator};
    ff_match match = ff_pcre_match(&scratch, code, subject, 0);
    ff_pcre_scratch_free(&scratch);
    pcre2_code_free(code);
    return match;
}
