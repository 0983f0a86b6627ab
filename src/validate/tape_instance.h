/* How the evaluator's template gets at the text of a tape. A tape whose strings and numbers are
 * filled in on demand defines FF_LAZY_TAPE, and these four itself. Keys are always there. */
#ifndef FF_VALIDATE_TAPE_INSTANCE_H
#define FF_VALIDATE_TAPE_INSTANCE_H

#include "validate/evaluator.h"
#include "json/number.h"

#ifndef FF_LAZY_TAPE
/* Before the text of a string or a number is read. */
FF_INLINE void load_text(ff_evaluator *evaluator, const ff_value *value) {
    (void)evaluator;
    (void)value;
}

/* Before a value is compared with others. */
#define load_all load_text

/* The value of an FF_INTEGER. */
#define load_integer ff_small_integer

/* The integer just below an FF_FRACTION, if that is cheap to tell. */
#define load_floor ff_floor_of_fraction
#endif

#endif
