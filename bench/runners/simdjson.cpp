// simdjson, parsing only: one reused parser, on padded text that it need not copy.
#include "common/runner.h"

#include <simdjson.h>

static_assert(BENCH_PADDING >= simdjson::SIMDJSON_PADDING);

static simdjson::dom::parser parser;

static char parse(const bench_item *item) {
    return parser.parse(item->text, item->length, false).error() ? '?' : '1';
}

int main(int argc, char **argv) {
    const bench_workload workload = bench_load(argc, argv);
    const bench_mode mode = {"text", false, nullptr, parse};
    return bench_serve(&workload, &mode, 1);
}
