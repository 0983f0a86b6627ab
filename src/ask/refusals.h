/* The memory of refused modes: a fixed table of hashes, in which a new one may replace an old. */
#ifndef FF_ASK_REFUSALS_H
#define FF_ASK_REFUSALS_H

#include <formfit/ask.h>

/* `refusals` may be NULL. */
bool ff_refusals_have(formfit_refusals *refusals, uint64_t key);
void ff_refusals_add(formfit_refusals *refusals, uint64_t key);

#endif
