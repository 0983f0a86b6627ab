/* What a `$schema` says: a draft, or a meta-schema with a draft and vocabularies of its own. */
#include "base/uri.h"
#include "schema/compiler/compiler.h"
#include "schema/meta_schemas.h"

enum {
    MOST_META_SCHEMAS = 8
};

bool ff_dialect_of_uri(ff_text uri, formfit_dialect *dialect) {
    static const char *const paths[] = {
        [FORMFIT_DIALECT_2020_12] = "draft/2020-12/schema",
        [FORMFIT_DIALECT_2019_09] = "draft/2019-09/schema",
        [FORMFIT_DIALECT_DRAFT7] = "draft-07/schema",
        [FORMFIT_DIALECT_DRAFT6] = "draft-06/schema",
        [FORMFIT_DIALECT_DRAFT4] = "draft-04/schema",
    };
    ff_text path = ff_specification_path(uri);
    path.length -= path.length > 0 && path.data[path.length - 1] == '#';
    for (size_t i = 0; i < FF_COUNT(paths); i++) {
        if (ff_text_is(path, paths[i])) {
            *dialect = (formfit_dialect)i;
            return true;
        }
    }
    /* OpenAPI's own vocabulary only annotates. After `dialect/` comes `base` or a date. */
    if (ff_text_starts(uri, "https://spec.openapis.org/oas/3.1/dialect/") ||
        ff_text_starts(uri, "https://spec.openapis.org/oas/3.2/dialect/")) {
        *dialect = FORMFIT_DIALECT_2020_12;
        return true;
    }
    return false;
}

bool ff_dialect_of_openapi(const ff_value *root, formfit_dialect *dialect) {
    const ff_value *version = ff_get(root, "openapi");
    version = version ? version : ff_get(root, "swagger");
    /* In YAML an unquoted 3.0 is a number. */
    if (!ff_is(version, FF_STRINGS | FF_NUMBERS) ||
        !(ff_get(root, "info") || ff_get(root, "paths") || ff_get(root, "components"))) {
        return false;
    }
    ff_text text = ff_value_text(version);
    bool is_old = ff_text_starts(text, "3.0") || ff_text_starts(text, "2.");
    *dialect = is_old ? FORMFIT_DIALECT_OPENAPI_3_0 : FORMFIT_DIALECT_2020_12;
    const ff_value *declared = ff_get(root, "jsonSchemaDialect");
    if (ff_is(declared, FF_STRINGS)) {
        ff_dialect_of_uri(ff_value_text(declared), dialect);
    }
    return true;
}

static bool names_no_version(ff_text uri) {
    ff_text path = ff_specification_path(uri);
    return ff_text_is(path, "schema") || ff_text_is(path, "schema#");
}

/* 0 for a vocabulary that formfit does not know. */
static unsigned vocabulary_of(ff_text uri) {
    static const struct {
        const char *path;
        unsigned vocabularies;
    } known[] = {
        {"draft/2020-12/vocab/core", FF_VOCABULARY_CORE},
        {"draft/2020-12/vocab/applicator", FF_VOCABULARY_APPLICATOR},
        {"draft/2020-12/vocab/unevaluated", FF_VOCABULARY_UNEVALUATED},
        {"draft/2020-12/vocab/validation", FF_VOCABULARY_VALIDATION},
        {"draft/2020-12/vocab/meta-data", FF_VOCABULARY_META_DATA},
        {"draft/2020-12/vocab/content", FF_VOCABULARY_CONTENT},
        {"draft/2020-12/vocab/format-annotation", FF_VOCABULARY_FORMAT},
        {"draft/2020-12/vocab/format-assertion",
         FF_VOCABULARY_FORMAT | FF_VOCABULARY_FORMAT_ASSERTION},
        {"draft/2019-09/vocab/core", FF_VOCABULARY_CORE},
        {"draft/2019-09/vocab/applicator", FF_VOCABULARY_APPLICATOR | FF_VOCABULARY_UNEVALUATED},
        {"draft/2019-09/vocab/validation", FF_VOCABULARY_VALIDATION},
        {"draft/2019-09/vocab/meta-data", FF_VOCABULARY_META_DATA},
        {"draft/2019-09/vocab/content", FF_VOCABULARY_CONTENT},
        {"draft/2019-09/vocab/format", FF_VOCABULARY_FORMAT},
    };
    for (size_t i = 0; i < FF_COUNT(known); i++) {
        if (ff_text_is(ff_specification_path(uri), known[i].path)) {
            return known[i].vocabularies;
        }
    }
    return 0;
}

/* Returns why the meta-schema cannot be followed, or NULL. */
static const char *follow_meta_schema(ff_compiler *c, ff_site *site, ff_text uri) {
    ff_text fragment;
    ff_uri_resolve(&c->uri, FF_TEXT(""), ff_uri_split(uri, &fragment));
    uri = ff_buffer_text(&c->uri);
    const ff_site *meta = NULL;
    if (ff_needed(c, (void *)uri.data) && uri.length && c->meta_schema_depth < MOST_META_SCHEMAS) {
        c->meta_schema_depth++;
        meta = ff_find_site(c, site, uri);
        c->meta_schema_depth--;
    }
    if (!meta || meta->unknown_schema || !ff_get(meta->resource.root, "$schema")) {
        return "is not a dialect that formfit knows";
    }
    site->resource.dialect = meta->resource.dialect;
    const ff_value *listed = ff_get(meta->resource.root, "$vocabulary");
    if (!ff_is(listed, FF_OBJECTS) || !ff_dialect_in(meta->resource.dialect, FF_SINCE_2019)) {
        return NULL;
    }
    ff_spend_compiling(c, meta->resource.root->length);
    site->resource.vocabularies = FF_VOCABULARY_CORE;
    FF_EACH_MEMBER(key, listed) {
        unsigned vocabularies = vocabulary_of(ff_value_text(key));
        bool is_required = ff_kind_of(key + 1) != FF_FALSE;
        if (!vocabularies && is_required) {
            return "requires a vocabulary that formfit does not know";
        }
        /* In 2019-09, to require the format vocabulary is to ask for assertion. */
        if (is_required && vocabularies == FF_VOCABULARY_FORMAT &&
            meta->resource.dialect == FORMFIT_DIALECT_2019_09) {
            vocabularies |= FF_VOCABULARY_FORMAT_ASSERTION;
        }
        site->resource.vocabularies |= vocabularies;
    }
    return NULL;
}

void ff_follow_schema_keyword(ff_compiler *c, ff_site *site, const ff_value *uri) {
    site->resource.vocabularies = FF_STANDARD_VOCABULARIES;
    site->unknown_schema = NULL;
    if (!ff_is(uri, FF_STRINGS)) {
        site->why_unknown = "is not the URI of a dialect";
    } else if (ff_dialect_of_uri(ff_value_text(uri), &site->resource.dialect)) {
        return;
    } else if (names_no_version(ff_value_text(uri))) {
        site->resource.dialect = c->options->dialect;
        ff_remark(c, site, uri, "names no version, so the schema is read as %s",
                  formfit_dialect_name(site->resource.dialect));
        return;
    } else {
        site->why_unknown = follow_meta_schema(c, site, ff_value_text(uri));
    }
    if (site->why_unknown && c->options->dialect_chosen) {
        site->resource.dialect = c->options->dialect;
        site->resource.vocabularies = FF_STANDARD_VOCABULARIES;
    } else if (site->why_unknown) {
        site->unknown_schema = uri;
    }
}
