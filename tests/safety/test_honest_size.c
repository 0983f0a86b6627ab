/* Honest input is decided however large it is, at a cost in proportion to its size. */
#include <stdlib.h>

#include "safety/trial.h"

/* Each name starts with the full size, which ~ stands for. */
static const trial trials[] = {
    {"1000000 unique objects", VALID, "{`uniqueItems`:true}", "[<~,{`id`:@,`on`:true}>]"},
    {"200000 objects, of which the last is a repeat", INVALID, "{`uniqueItems`:true}",
     "[<~,{`id`:@,`on`:true}>,{`on`:true,`id`:7.0}]"},
    {"200000 declared and required properties", VALID,
     "{`properties`:{<~,`p@`:{`minimum`:@}>},`required`:[<~,`p@`>],`additionalProperties`:false}",
     "{<~,`p@`:@>}"},
    {"200000 properties that are all missing", INVALID, "{`required`:[<~,`p@`>]}", "{}"},
    {"200000 properties by pattern, with none unevaluated", VALID,
     "{`allOf`:[{`patternProperties`:{`^p`:{`minimum`:0}}}],`unevaluatedProperties`:false}",
     "{<~,`p@`:@>}"},
    {"200000 properties in a constant", VALID, "{`const`:{<~,`p@`:@>,`z`:0}}",
     "{`z`:0,<~,`p@`:@>}"},
    {"100000 strings in an enum", VALID, "{`items`:{`enum`:[<~,`v@`>]}}", "[<~,`v@`>]"},
    {"100000 numbers in an enum", VALID, "{`items`:{`enum`:[<~,@.5>]}}", "[<~,@.50>]"},
    {"100000 objects in an enum, and one that is not", INVALID, "{`items`:{`enum`:[<~,{`v`:@}>]}}",
     "[<~,{`v`:@}>,{`v`:-1}]"},
    {"100000 dependencies", VALID, "{`dependentRequired`:{<~,`p&`:[`p@`]>}}", "{<~,`p@`:1>}"},
    {"200000 items that contains evaluates", VALID,
     "{`contains`:{`minimum`:0},`unevaluatedItems`:false}", "[<~,@>]"},
    {"20000 items, each tried on a hundred branches", VALID,
     "{`items`:{`oneOf`:[<100,{`const`:@}>]}}", "[<~,7>]"},
    {"1000000 times ten bytes under a plain pattern", VALID, "{`pattern`:`^(?:[a-z]+ ?)*$`}",
     "`<~:abcd fghi >`"},
    {"1000000 times ten bytes under lookahead", VALID,
     "{`pattern`:`^(?!.*x)(?=.*é)[\\\\p{L} ]+$`,`minLength`:1}", "`<~:abcd éhi >`"},
    {"1000000 times ten bytes under a format", VALID, "{`format`:`uri`}", "`data:,<~:abcd%20fgh>`"},
    {"5000 references in a chain", VALID,
     "{`$ref`:`#/$defs/0`,`$defs`:{<~,`@`:{`$ref`:`#/$defs/&`}>,`~`:{`minimum`:0}}}", "1"},
    {"5000 references that each add a rule, and the last fails", INVALID,
     "{`$ref`:`#/$defs/0`,`$defs`:{<~,`@`:{`$ref`:`#/$defs/&`,`maximum`:&}>,`~`:{`minimum`:2}}}",
     "1"},
};

/* Quadratic work would cost a hundred times as much. The margins are for caches, for tables that
 * double, and for the clock's grain. */
static void ten_times_the_size_costs_about_ten_times_as_much(void **state) {
    const trial *t = *state;
    size_t size = strtoul(t->name, NULL, 10);
    cost small = run_trial(t, size / 10);
    cost full = run_trial(t, size);
    assert_true(full.bytes <= 25 * small.bytes);
    assert_true(full.seconds <= 40 * small.seconds + 0.5);
}

int main(void) {
    return run_for_each_trial(ten_times_the_size_costs_about_ten_times_as_much, trials,
                              FF_COUNT(trials));
}
