/* What ends a compile early, or makes it do without speed-ups: its budgets and a lack of memory. */
#include "schema/compiler/compiler.h"
#include "json/equality.h"

void ff_halt(ff_compiler *c, formfit_status status) {
    c->status = c->status == FORMFIT_NO_MEMORY ? c->status : status;
    c->halted = true;
}

bool ff_spend_compiling(ff_compiler *c, size_t steps) {
    c->steps -= (int64_t)steps;
    if (c->steps < 0 && !c->halted) {
        ff_halt(c,
                ff_fail_for(c->context, FORMFIT_UNDECIDED, FF_CAUSE("too_much_work", "limits.work"),
                            "compiling the schema needs more than the work budget allows; raise "
                            "the limit from %zu",
                            c->context->limits.work));
    }
    return !c->halted;
}

bool ff_are_same(ff_compiler *c, const ff_value *a, const ff_value *b) {
    ff_sameness sameness = ff_compare(a, b, &c->context->allocator);
    ff_halt_if_out_of_memory(c, sameness == FF_SAMENESS_NO_MEMORY);
    return sameness == FF_SAME;
}

bool ff_can_afford(ff_compiler *c, size_t bytes) {
    const size_t allowance = (1U << 22) + c->schema->source_bytes;
    bool is_wanted =
        c->status == FORMFIT_VALID && c->mode != FF_COMPILE_SALVAGE && !c->is_in_unused;
    if (!is_wanted || bytes > allowance - c->speedup_bytes) {
        return false;
    }
    c->speedup_bytes += bytes;
    return true;
}
