/* Schemas that are built to make a validator loop, double or crawl. */
#include "safety/trial.h"

#define NEXT "{`$ref`:`#/$defs/&`}"
#define SELF "{`$ref`:`#`}"

/* `count` definitions of the form `link`, and then `last`. */
#define DEFINITIONS(count, link, last) "`$defs`:{<" #count ":`@`:" link ",>`" #count "`:" last "}"
#define CHAIN(count, link, last) "{`$ref`:`#/$defs/0`," DEFINITIONS(count, link, last) "}"
#define DOUBLING(keyword, last) CHAIN(40, "{`" keyword "`:[" NEXT "," NEXT "]}", last)

/* Each level goes on through one of two resources, so that no two ways have the same scope. */
#define FORKING_SCOPES(count, last)                                                                \
    "{`$ref`:`s0`,`$defs`:{<" #count ":"                                                           \
    "`s@`:{`$id`:`s@`,`allOf`:[{`$ref`:`a@`},{`$ref`:`b@`}]},"                                     \
    "`a@`:{`$id`:`a@`,`$ref`:`s&`,`$defs`:{`x`:{`$dynamicAnchor`:`x`}}},"                          \
    "`b@`:{`$id`:`b@`,`$ref`:`s&`,`$defs`:{`x`:{`$dynamicAnchor`:`x`}}},>"                         \
    "`end`:{`$id`:`s" #count "`,`$dynamicRef`:`a0#x`," last "}}}"

/* The property gives the reference a second possible target, so only judging finds the cycle. */
#define DYNAMIC_CYCLE(beside)                                                                      \
    "{`$ref`:`a`,`properties`:{`p`:{`$ref`:`b`}},"                                                 \
    "`$defs`:{`a`:{`$id`:`a`,`$dynamicAnchor`:`x`,`allOf`:[{`$dynamicRef`:`b#x`"                   \
    "}" beside "]},`b`:{`$id`:`b`,`$dynamicAnchor`:`x`}}}"

#define DEEP(innermost) "<500:{`a`:>" innermost "<500:}>"
#define WIDE "{<1000,`@`:1>}"
#define LONG "<400000:x>"

static const trial trials[] = {
    {"a reference to itself", BAD_SCHEMA, SELF, "1"},
    {"a cycle through each applicator", BAD_SCHEMA,
     "{`allOf`:[{`anyOf`:[{`oneOf`:[{`not`:{`if`:{`dependentSchemas`:{`a`:" SELF "}}}}]}]}]}", "1"},
    {"a cycle of 100,000 references", BAD_SCHEMA, CHAIN(100000, NEXT, SELF), "1"},
    {"a cycle that nothing uses", VALID, "{`$defs`:{`a`:{`$ref`:`#/$defs/a`}}}", "1"},
    {"a dynamic cycle", UNDECIDED, DYNAMIC_CYCLE(""), "1"},
    {"a dynamic cycle that doubles", UNDECIDED, DYNAMIC_CYCLE(",{`$dynamicRef`:`b#x`}"), "1"},
    {"a dynamic cycle beside many branches", UNDECIDED, DYNAMIC_CYCLE(",<50000,{`minimum`:0}>"),
     "1"},
    {"a dynamic cycle beside a failure", INVALID, DYNAMIC_CYCLE(",{`minimum`:2}"), "1"},

    {"allOf doubles, and passes", VALID, DOUBLING("allOf", "{`minimum`:0}"), "1"},
    {"allOf doubles, and fails", INVALID, DOUBLING("allOf", "{`minimum`:2}"), "1"},
    {"anyOf doubles", INVALID, DOUBLING("anyOf", "{`minimum`:2}"), "1"},
    {"oneOf doubles", INVALID, DOUBLING("oneOf", "{`minimum`:0}"), "1"},
    {"conditions triple", VALID,
     CHAIN(40, "{`if`:" NEXT ",`then`:" NEXT ",`else`:" NEXT "}", "{`minimum`:0}"), "1"},
    {"dependent schemas double", VALID,
     CHAIN(40, "{`dependentSchemas`:{`a`:" NEXT ",`b`:" NEXT "}}", "{`minProperties`:1}"),
     "{`a`:1,`b`:2}"},
    {"references double on each of many items", VALID,
     "{`items`:{`$ref`:`#/$defs/0`}," DEFINITIONS(40, "{`allOf`:[" NEXT "," NEXT "]}",
                                                  "{`minimum`:0}") "}",
     "[<20000,@>]"},
    {"references double under unevaluatedProperties", INVALID,
     CHAIN(40, "{`anyOf`:[" NEXT "," NEXT "],`unevaluatedProperties`:{`minimum`:2}}",
           "{`properties`:{`a`:true}}"),
     "{`a`:1,`b`:1}"},
    {"references double under propertyNames", VALID,
     "{`propertyNames`:{`$ref`:`#/$defs/0`}," DEFINITIONS(40, "{`allOf`:[" NEXT "," NEXT "]}",
                                                          "{`minLength`:1}") "}",
     "{`a`:1,`b`:1}"},
    {"references double above an undecided pattern", UNDECIDED,
     DOUBLING("allOf", "{`pattern`:`^(a+)+\\\\1$`}"), "`<60:a>!`"},
    {"dynamic scopes double", VALID | UNDECIDED, FORKING_SCOPES(40, "`minimum`:0"), "1"},
    {"dynamic scopes double, very deep", VALID | UNDECIDED, FORKING_SCOPES(5000, "`minimum`:0"),
     "1"},

    {"anyOf doubles at each level of the instance", INVALID,
     "{`type`:`object`,`anyOf`:[<2,{`properties`:{`a`:" SELF "}}>]}", DEEP("1")},
    {"oneOf doubles at each level of the instance", VALID,
     "{`oneOf`:[{`items`:" SELF ",`minItems`:2},{`items`:" SELF ",`maxItems`:1}]}",
     "<500:[><500:]>"},
    {"patterns double at each level of the instance", VALID,
     "{`patternProperties`:{`a`:" SELF ",`^a`:" SELF "},`properties`:{`a`:" SELF "}}", DEEP("1")},
    {"contains doubles at each level of the instance", VALID,
     "{`contains`:" SELF ",`items`:" SELF "}", "<500:[>1<500:]>"},
    {"unevaluatedItems doubles at each level of the instance", VALID,
     "{`anyOf`:[<2,{`prefixItems`:[" SELF "]}>],`unevaluatedItems`:false}", "<500:[>1<500:]>"},

    {"many branches wait at each level", VALID | UNDECIDED,
     "{`allOf`:[{`properties`:{`a`:" SELF "}},<100000,{`maxProperties`:9}>]}", DEEP("{}")},
    {"many dependent schemas wait on a wide object", VALID | UNDECIDED,
     CHAIN(60000, "{`dependentSchemas`:{`0`:" NEXT "}}", "{`minProperties`:1}"), WIDE},
    {"many unevaluatedProperties wait on a wide object", VALID | UNDECIDED,
     CHAIN(60000, "{`$ref`:`#/$defs/&`,`unevaluatedProperties`:{`minimum`:0}}", "true"), WIDE},
    {"many branches on many items", VALID | UNDECIDED,
     "{`items`:{`allOf`:[<20000,{`minimum`:-@}>]}}", "[<3000,1>]"},
    {"many patterns on many keys", VALID | UNDECIDED, "{`patternProperties`:{<20000,`x@`:false>}}",
     WIDE},
    {"many uniqueItems on one array", VALID | UNDECIDED, "{`allOf`:[<20000,{`uniqueItems`:true}>]}",
     "[<500,{`a`:@}>]"},
    {"many lengths of one string", VALID | UNDECIDED, "{`allOf`:[<20000,{`maxLength`:10000}>]}",
     "`<10000:é>`"},
    {"many formats of one string", INVALID | UNDECIDED, "{`anyOf`:[<5000,{`format`:`regex`}>]}",
     "`<2000:\\\\p{sc=Greek}>(`"},
    {"many constants on one wide object", INVALID | UNDECIDED,
     "{`anyOf`:[<10000,{`enum`:[{},1,2,3,4]}>]}", WIDE},

    {"100,000 branches", INVALID, "{`anyOf`:[<100000,{`const`:`@`}>]}", "`x`"},
    {"50,000 tagged branches", INVALID,
     "{`oneOf`:[<50000,{`properties`:{`k`:{`const`:`@`}},`required`:[`k`,`v`]}>]}", "{`k`:`7`}"},
    {"long tags in many branches", INVALID,
     "{`anyOf`:[<10000,{`$ref`:`#/$defs/a`},{`$ref`:`#/$defs/b`}>],`$defs`:{"
     "`a`:{`properties`:{`k`:{`const`:`" LONG "a`}}},`b`:{`properties`:{`k`:{`const`:`" LONG
     "b`}}}}}",
     "{`k`:`c`}"},
    {"a long key in many branches", VALID,
     "{`anyOf`:[<20000,{`$ref`:`#/$defs/a`},{`$ref`:`#/$defs/b`}>],`$defs`:{"
     "`a`:{`properties`:{`" LONG "`:{`const`:`a`}}},`b`:{`properties`:{`" LONG
     "`:{`const`:`b`}}}}}",
     "{}"},
    {"a long name in many mixins", VALID,
     "{`prefixItems`:[<20000,{`$ref`:`#/$defs/a`,`required`:[`b`]}>],"
     "`$defs`:{`a`:{`required`:[`" LONG "`]}}}",
     "[]"},
    {"a long base URI under many identifiers", VALID | UNDECIDED,
     "{`$id`:`http://a/" LONG "/`,`$defs`:{<20000,`@`:{`$id`:`@`}>}}", "1"},
    {"a long name above many faults", BAD_SCHEMA,
     "{`properties`:{`<4000000:x>`:{`allOf`:[<200,1>]}}}", "1"},
    {"many missing references among many names", BAD_SCHEMA,
     "{`allOf`:[<200,{`$ref`:`#/$defs/<60:a>@b`}>],`$defs`:{<10000,`<60:a>@`:true>}}", "1"},
    {"many references into a long list", VALID,
     "{`allOf`:[<50000,{`$ref`:`#/list/@`}>],`list`:[<50000,true>]}", "1"},
    {"many dynamic anchors, reached one by one", VALID | UNDECIDED,
     "{`$dynamicRef`:`0#x`,`$defs`:{<10000:`@`:{`$id`:`@`,`$defs`:{`x`:{`$dynamicAnchor`:`x`,"
     "`items`:{`$ref`:`&`}}}},>`end`:{`$id`:`10000`}}}",
     "1"},
    {"many subschemas with one anchor", VALID,
     "{`$defs`:{<20000,`@`:{`$anchor`:`a`,`title`:`@`}>}}", "1"},
    {"many meta-schemas in a row", BAD_SCHEMA | VALID,
     "{`$ref`:`0`,`$defs`:{<10000,`@`:{`$id`:`@`,`$schema`:`&`}>}}", "1"},
    {"a million subschemas", UNDECIDED, "{`allOf`:[<1000001,{}>]}", "1"},
    {"a schema nested 500 deep", VALID, "<500:{`not`:>{`minimum`:0}<500:}>", "1"},
    {"a schema of a million brackets", UNDECIDED, "<1000000:{`not`:>", "1"},
    {"the meta-schema on a deep schema", VALID,
     "{`$ref`:`https://json-schema.org/draft/2020-12/schema`}", "<500:{`not`:>{}<500:}>"},
};

int main(void) {
    return run_bounded_trials(trials, FF_COUNT(trials));
}
