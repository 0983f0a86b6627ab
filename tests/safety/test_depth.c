/* A document nested 500 deep, with twenty mixins at each level, needs only a small stack. */
#include "safety/trial.h"

#define SELF "{`$ref`:`#`}"

/* Ten times an allOf and a reference, and then `last`. */
#define MIXED(beside, last)                                                                        \
    "{`$ref`:`#/$defs/0`," beside ",`$defs`:{<10:`@`:{`maxProperties`:9,`maxItems`:9,`allOf`:["    \
    "{`$ref`:`#/$defs/&`,`minLength`:0},{`not`:{`const`:@}}]},>`10`:" last "}}"

#define OBJECTS(innermost) "<500:{`a`:>" innermost "<500:}>"
#define ARRAYS(innermost) "<500:[>" innermost "<500:]>"

/* Each schema allows an empty container at the bottom, and no string. */
#define BOTH_WAYS(name, schema, nested, empty)                                                     \
    {name, VALID, schema, nested(empty)}, {                                                        \
        name ", invalid", INVALID, schema, nested("`x`")                                           \
    }
#define IN_OBJECTS(name, last) BOTH_WAYS(name, MIXED("`type`:`object`", last), OBJECTS, "{}")
#define IN_ARRAYS(name, last) BOTH_WAYS(name, MIXED("`type`:`array`", last), ARRAYS, "[]")

static const trial trials[] = {
    IN_OBJECTS("properties", "{`properties`:{`a`:" SELF "}}"),
    IN_OBJECTS("additionalProperties", "{`additionalProperties`:" SELF "}"),
    IN_OBJECTS("patternProperties", "{`patternProperties`:{`^a`:" SELF "}}"),
    IN_OBJECTS("unevaluatedProperties", "{`unevaluatedProperties`:" SELF "}"),
    IN_OBJECTS("patterns with every costly neighbour",
               "{`patternProperties`:{`^(?=(a))\\\\1`:" SELF "},`propertyNames`:{`maxLength`:1},"
               "`unevaluatedProperties`:false}"),
    IN_OBJECTS("unions and conditions",
               "{`oneOf`:[{`required`:[`b`]},{`if`:{`required`:[`a`]},`then`:{`dependentSchemas`:"
               "{`a`:{`not`:{`not`:{`properties`:{`a`:" SELF "}}}}}}}]}"),
    IN_OBJECTS("a condition that declares",
               "{`if`:{`properties`:{`a`:" SELF "}},`unevaluatedProperties`:false}"),
    IN_ARRAYS("items", "{`items`:" SELF ",`uniqueItems`:true}"),
    IN_ARRAYS("prefixItems", "{`prefixItems`:[" SELF "]}"),
    IN_ARRAYS("unevaluatedItems", "{`unevaluatedItems`:" SELF "}"),
    IN_ARRAYS("contains", "{`anyOf`:[{`maxItems`:0},{`contains`:" SELF "}]}"),
    IN_ARRAYS("contains that evaluates",
              "{`contains`:" SELF ",`minContains`:0,`unevaluatedItems`:false}"),
    BOTH_WAYS("a dynamic reference",
              "{`$ref`:`a`,`properties`:{`p`:{`$ref`:`b`}},"
              "`$defs`:{`a`:{`$id`:`a`,`$dynamicAnchor`:`x`,`type`:`object`,`$ref`:`b`},"
              "`b`:{`$id`:`b`,`$dynamicAnchor`:`x`,`properties`:{`a`:{`$dynamicRef`:`#x`}}}}}",
              OBJECTS, "{}"),
    BOTH_WAYS("a constant", "{`enum`:[1,2,3,4," OBJECTS("{}") "]}", OBJECTS, "{}"),
    {"a schema as deep as its instance", INVALID, "<500:{`items`:>false<500:}>", ARRAYS("1")},
    {"a schema as deep, with identifiers", INVALID, "<500:{`$id`:`@`,`items`:>false<500:}>",
     ARRAYS("1")},
};

int main(void) {
    return run_bounded_trials(trials, FF_COUNT(trials));
}
