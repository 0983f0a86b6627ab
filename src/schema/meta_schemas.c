#include "schema/meta_schemas.h"

/* The documents are written as tokens, so that drafts can share their parts, and are turned into
 * text last. JSON's two words must come through that unexpanded. */
#undef true
#undef false
#define SPELL(...) #__VA_ARGS__
#define JSON(...)                                                                                  \
    { SPELL(__VA_ARGS__), sizeof SPELL(__VA_ARGS__) - 1 }

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of JSON. */
/* clang-format off */

#define STRING {"type":"string"}
#define NUMBER {"type":"number"}
#define FLAG {"type":"boolean","default":false}
#define FORMATTED(name) {"type":"string","format":name}
#define MAP_OF(value) "type":"object","additionalProperties":value
#define LIST_OF(item) "type":"array","items":item
#define OBJECT_OR_BOOLEAN "type":["object","boolean"]
#define TYPE_NAMES {"enum":["array","boolean","integer","null","number","object","string"]}
#define COUNT {"type":"integer","minimum":0}
#define DISTINCT_STRINGS LIST_OF(STRING),"uniqueItems":true

#define TYPE_KEYWORD(name) "type":{"anyOf":[name,{LIST_OF(name),"minItems":1,"uniqueItems":true}]}

#define SIZE_KEYWORDS(most, least) \
    "maxLength":most,"minLength":least,"maxItems":most,"minItems":least, \
    "maxProperties":most,"minProperties":least

#define VALUE_KEYWORDS \
    "maximum":NUMBER,"minimum":NUMBER,"pattern":FORMATTED("regex"),"uniqueItems":FLAG

#define NUMBER_KEYWORDS \
    "multipleOf":{"type":"number","exclusiveMinimum":0}, \
    "exclusiveMaximum":NUMBER,"exclusiveMinimum":NUMBER

#define LOGIC_KEYWORDS(self, list) "allOf":list,"anyOf":list,"oneOf":list,"not":self
#define CONDITION_KEYWORDS(self) "if":self,"then":self,"else":self

#define CHILD_KEYWORDS(self) \
    "contains":self,"additionalProperties":self,"propertyNames":self, \
    "patternProperties":{MAP_OF(self),"propertyNames":{"format":"regex"},"default":{}}

#define CONTENT_KEYWORDS "contentEncoding":STRING,"contentMediaType":STRING

/* Drafts 4 to 7 */

#define ROOT {"$ref":"#"}
#define OLD_LIST {"$ref":"#/definitions/schemaArray"}
#define OLD_NAMES {"$ref":"#/definitions/stringArray"}
#define OLD_COUNT {"$ref":"#/definitions/nonNegativeInteger"}
#define DRAFT4_COUNT {"$ref":"#/definitions/positiveInteger"}

#define OLD_DEFINITIONS "schemaArray":{LIST_OF(ROOT),"minItems":1},"simpleTypes":TYPE_NAMES

#define OLD_KEYWORDS(anything) \
    "title":STRING,"description":STRING,"default":anything,"format":STRING,"required":OLD_NAMES, \
    "definitions":{MAP_OF(ROOT),"default":{}},"properties":{MAP_OF(ROOT),"default":{}}, \
    "items":{"anyOf":[ROOT,OLD_LIST],"default":anything}, \
    "dependencies":{"type":"object","additionalProperties":{"anyOf":[ROOT,OLD_NAMES]}}, \
    TYPE_KEYWORD({"$ref":"#/definitions/simpleTypes"}),VALUE_KEYWORDS,LOGIC_KEYWORDS(ROOT, OLD_LIST)

#define DRAFT4 { \
    "id":"http://json-schema.org/draft-04/schema#", \
    "$schema":"http://json-schema.org/draft-04/schema#", \
    "type":"object","default":{}, \
    "dependencies":{"exclusiveMaximum":["maximum"],"exclusiveMinimum":["minimum"]}, \
    "definitions":{OLD_DEFINITIONS,"stringArray":{DISTINCT_STRINGS,"minItems":1}, \
        "positiveInteger":COUNT, \
        "positiveIntegerDefault0":{"allOf":[DRAFT4_COUNT,{"default":0}]}}, \
    "properties":{"id":STRING,"$schema":STRING,OLD_KEYWORDS({}), \
        SIZE_KEYWORDS(DRAFT4_COUNT, {"$ref":"#/definitions/positiveIntegerDefault0"}), \
        "multipleOf":{"type":"number","minimum":0,"exclusiveMinimum":true}, \
        "exclusiveMaximum":FLAG,"exclusiveMinimum":FLAG, \
        "additionalItems":{"anyOf":[{"type":"boolean"},ROOT],"default":{}}, \
        "additionalProperties":{"anyOf":[{"type":"boolean"},ROOT],"default":{}}, \
        "patternProperties":{MAP_OF(ROOT),"default":{}}, \
        "enum":{"type":"array","minItems":1,"uniqueItems":true}}}

#define DRAFT6_OR_7(uri, anything, ...) { \
    "$id":uri,"$schema":uri,OBJECT_OR_BOOLEAN,"default":anything, \
    "definitions":{OLD_DEFINITIONS,"stringArray":{DISTINCT_STRINGS,"default":[]}, \
        "nonNegativeInteger":COUNT, \
        "nonNegativeIntegerDefault0":{"allOf":[OLD_COUNT,{"default":0}]}}, \
    "properties":{"$id":FORMATTED("uri-reference"),"$ref":FORMATTED("uri-reference"), \
        "$schema":FORMATTED("uri"),OLD_KEYWORDS(anything),NUMBER_KEYWORDS,CHILD_KEYWORDS(ROOT), \
        SIZE_KEYWORDS(OLD_COUNT, {"$ref":"#/definitions/nonNegativeIntegerDefault0"}), \
        "additionalItems":ROOT,"const":anything,"examples":{LIST_OF(anything)},__VA_ARGS__}}

#define DRAFT6 DRAFT6_OR_7("http://json-schema.org/draft-06/schema#", {}, "enum":{"type":"array"})

#define DRAFT7 DRAFT6_OR_7("http://json-schema.org/draft-07/schema#", true, \
    "enum":{LIST_OF(true)},"$comment":STRING,"readOnly":FLAG,CONTENT_KEYWORDS, \
    CONDITION_KEYWORDS(ROOT))

/* The vocabularies that 2019-09 and 2020-12 share */

#define NEW_LIST {"$ref":"#/$defs/schemaArray"}
#define NEW_NAMES {"$ref":"#/$defs/stringArray"}
#define NEW_COUNT {"$ref":"#/$defs/nonNegativeInteger"}

#define APPLICATOR(self, ...) \
    "$defs":{"schemaArray":{LIST_OF(self),"minItems":1}}, \
    "properties":{"properties":{MAP_OF(self),"default":{}},CHILD_KEYWORDS(self), \
        LOGIC_KEYWORDS(self, NEW_LIST),CONDITION_KEYWORDS(self),__VA_ARGS__}

#define VALIDATION \
    "$defs":{"simpleTypes":TYPE_NAMES,"stringArray":{DISTINCT_STRINGS,"default":[]}, \
        "nonNegativeInteger":COUNT, \
        "nonNegativeIntegerDefault0":{"$ref":"#/$defs/nonNegativeInteger","default":0}}, \
    "properties":{TYPE_KEYWORD({"$ref":"#/$defs/simpleTypes"}),VALUE_KEYWORDS,NUMBER_KEYWORDS, \
        SIZE_KEYWORDS(NEW_COUNT, {"$ref":"#/$defs/nonNegativeIntegerDefault0"}), \
        "const":true,"enum":{LIST_OF(true)},"required":NEW_NAMES, \
        "dependentRequired":{MAP_OF(NEW_NAMES)},"maxContains":NEW_COUNT, \
        "minContains":{"$ref":"#/$defs/nonNegativeInteger","default":1}}

#define META_DATA \
    "properties":{"title":STRING,"description":STRING,"default":true,"examples":{LIST_OF(true)}, \
        "deprecated":FLAG,"readOnly":FLAG,"writeOnly":FLAG}

#define FORMAT "properties":{"format":STRING}
#define CONTENT(self) "properties":{CONTENT_KEYWORDS,"contentSchema":self}
#define UNEVALUATED_KEYWORDS(self) "unevaluatedItems":self,"unevaluatedProperties":self

#define CORE_KEYWORDS(uri, reference, anchor) \
    "$schema":uri,"$ref":reference,"$anchor":anchor,"$comment":STRING, \
    "$vocabulary":{MAP_OF({"type":"boolean"}),"propertyNames":uri}

#define DEPENDENCIES(self) "type":"object", \
    "additionalProperties":{"anyOf":[self,{"$ref":"meta/validation#/$defs/stringArray"}]}

/* 2019-09 */

#define SELF_2019 {"$recursiveRef":"#"}
#define HEAD_2019(id) "$schema":"https://json-schema.org/draft/2019-09/schema","$id":id, \
    "$recursiveAnchor":true,OBJECT_OR_BOOLEAN

#define SCHEMA_2019 {HEAD_2019("https://json-schema.org/draft/2019-09/schema"), \
    "$vocabulary":{ \
        "https://json-schema.org/draft/2019-09/vocab/core":true, \
        "https://json-schema.org/draft/2019-09/vocab/applicator":true, \
        "https://json-schema.org/draft/2019-09/vocab/validation":true, \
        "https://json-schema.org/draft/2019-09/vocab/meta-data":true, \
        "https://json-schema.org/draft/2019-09/vocab/format":false, \
        "https://json-schema.org/draft/2019-09/vocab/content":true}, \
    "allOf":[{"$ref":"meta/core"},{"$ref":"meta/applicator"},{"$ref":"meta/validation"}, \
        {"$ref":"meta/meta-data"},{"$ref":"meta/format"},{"$ref":"meta/content"}], \
    "properties":{"definitions":{MAP_OF(SELF_2019),"default":{}}, \
        "dependencies":{DEPENDENCIES(SELF_2019)}}}

#define ANCHOR_2019 {"type":"string","pattern":"^[A-Za-z][-A-Za-z0-9.:_]*$"}

#define CORE_2019 "properties":{ \
    CORE_KEYWORDS(FORMATTED("uri"), FORMATTED("uri-reference"), ANCHOR_2019), \
    "$id":{"type":"string","format":"uri-reference","pattern":"^[^#]*#?$"}, \
    "$recursiveRef":FORMATTED("uri-reference"),"$recursiveAnchor":FLAG, \
    "$defs":{MAP_OF(SELF_2019),"default":{}}}

#define APPLICATOR_2019 APPLICATOR(SELF_2019, UNEVALUATED_KEYWORDS(SELF_2019), \
    "items":{"anyOf":[SELF_2019,NEW_LIST]},"additionalItems":SELF_2019, \
    "dependentSchemas":{MAP_OF(SELF_2019)})

/* 2020-12 */

#define SELF_2020 {"$dynamicRef":"#meta"}
#define HEAD_2020(id) "$schema":"https://json-schema.org/draft/2020-12/schema","$id":id, \
    "$dynamicAnchor":"meta",OBJECT_OR_BOOLEAN

#define SCHEMA_2020 {HEAD_2020("https://json-schema.org/draft/2020-12/schema"), \
    "$vocabulary":{ \
        "https://json-schema.org/draft/2020-12/vocab/core":true, \
        "https://json-schema.org/draft/2020-12/vocab/applicator":true, \
        "https://json-schema.org/draft/2020-12/vocab/unevaluated":true, \
        "https://json-schema.org/draft/2020-12/vocab/validation":true, \
        "https://json-schema.org/draft/2020-12/vocab/meta-data":true, \
        "https://json-schema.org/draft/2020-12/vocab/format-annotation":true, \
        "https://json-schema.org/draft/2020-12/vocab/content":true}, \
    "allOf":[{"$ref":"meta/core"},{"$ref":"meta/applicator"},{"$ref":"meta/unevaluated"}, \
        {"$ref":"meta/validation"},{"$ref":"meta/meta-data"},{"$ref":"meta/format-annotation"}, \
        {"$ref":"meta/content"}], \
    "properties":{"definitions":{MAP_OF(SELF_2020),"deprecated":true,"default":{}}, \
        "dependencies":{DEPENDENCIES(SELF_2020),"deprecated":true,"default":{}}, \
        "$recursiveAnchor":{"$ref":"meta/core#/$defs/anchorString","deprecated":true}, \
        "$recursiveRef":{"$ref":"meta/core#/$defs/uriReferenceString","deprecated":true}}}

#define REFERENCE_2020 {"$ref":"#/$defs/uriReferenceString"}
#define ANCHOR_2020 {"$ref":"#/$defs/anchorString"}

#define CORE_2020 \
    "$defs":{"uriString":FORMATTED("uri"),"uriReferenceString":FORMATTED("uri-reference"), \
        "anchorString":{"type":"string","pattern":"^[A-Za-z_][-A-Za-z0-9._]*$"}}, \
    "properties":{CORE_KEYWORDS({"$ref":"#/$defs/uriString"}, REFERENCE_2020, ANCHOR_2020), \
        "$id":{"$ref":"#/$defs/uriReferenceString","pattern":"^[^#]*#?$"}, \
        "$dynamicRef":REFERENCE_2020,"$dynamicAnchor":ANCHOR_2020,"$defs":{MAP_OF(SELF_2020)}}

#define APPLICATOR_2020 APPLICATOR(SELF_2020, "prefixItems":NEW_LIST,"items":SELF_2020, \
    "dependentSchemas":{MAP_OF(SELF_2020),"default":{}})

/* A vocabulary's URIs are joined from text, since tokens cannot be pasted into a string. */
#define VOCABULARY_TEXT(draft, anchor, name, ...) \
    "{\"$schema\":\"https://json-schema.org/draft/" draft "/schema\"," \
    "\"$id\":\"https://json-schema.org/draft/" draft "/meta/" name "\"," \
    "\"$vocabulary\":{\"https://json-schema.org/draft/" draft "/vocab/" name "\":true}," \
    anchor "," SPELL(__VA_ARGS__) "}"

#define VOCABULARY(draft, anchor, name, ...) {"draft/" draft "/meta/" name, { \
    VOCABULARY_TEXT(draft, anchor, name, OBJECT_OR_BOOLEAN,__VA_ARGS__), \
    sizeof VOCABULARY_TEXT(draft, anchor, name, OBJECT_OR_BOOLEAN,__VA_ARGS__) - 1}}

#define OF_2019(name, ...) VOCABULARY("2019-09", SPELL("$recursiveAnchor":true), name, __VA_ARGS__)
#define OF_2020(name, ...) VOCABULARY("2020-12", SPELL("$dynamicAnchor":"meta"), name, __VA_ARGS__)

static const struct {
    const char *path;
    ff_text json;
} documents[] = {
    {"draft-04/schema", JSON(DRAFT4)},
    {"draft-06/schema", JSON(DRAFT6)},
    {"draft-07/schema", JSON(DRAFT7)},
    {"draft/2019-09/schema", JSON(SCHEMA_2019)},
    OF_2019("core", CORE_2019),
    OF_2019("applicator", APPLICATOR_2019),
    OF_2019("validation", VALIDATION),
    OF_2019("meta-data", META_DATA),
    OF_2019("format", FORMAT),
    OF_2019("content", CONTENT(SELF_2019)),
    {"draft/2020-12/schema", JSON(SCHEMA_2020)},
    OF_2020("core", CORE_2020),
    OF_2020("applicator", APPLICATOR_2020),
    OF_2020("unevaluated", "properties":{UNEVALUATED_KEYWORDS(SELF_2020)}),
    OF_2020("validation", VALIDATION),
    OF_2020("meta-data", META_DATA),
    OF_2020("format-annotation", FORMAT),
    OF_2020("format-assertion", FORMAT),
    OF_2020("content", CONTENT(SELF_2020)),
};

/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

ff_text ff_specification_path(ff_text uri) {
    static const char *const hosts[] = {"https://json-schema.org/", "http://json-schema.org/"};
    for (size_t i = 0; i < FF_COUNT(hosts); i++) {
        if (ff_text_starts(uri, hosts[i])) {
            return ff_text_from(uri, strlen(hosts[i]));
        }
    }
    return FF_TEXT("");
}

ff_text ff_meta_schema(ff_text uri) {
    ff_text path = ff_specification_path(uri);
    for (size_t i = 0; i < FF_COUNT(documents); i++) {
        if (ff_text_is(path, documents[i].path)) {
            return documents[i].json;
        }
    }
    return FF_NO_TEXT;
}
