/* What the libFuzzer targets share. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void demand(bool holds, const char *complaint) {
    if (!holds) {
        (void)fprintf(stderr, "finding: %s\n", complaint);
        abort();
    }
}

/* Takes the first line off `*rest`. */
static inline ff_text take_line(ff_text *rest) {
    ff_text line = {rest->data, FF_MIN(ff_text_find(*rest, FF_TEXT("\n")), rest->length)};
    *rest = ff_text_from(*rest, FF_MIN(line.length + 1, rest->length));
    return line;
}

#endif
