/* Exits with 0, with 1 if libp2d gave a wrong answer, or with 2 if the run could not be made. */
#include "runner/modes.h"
#include "runner/shim.h"

int main(int argc, char **argv) {
    shim_initialize(&argc, argv, print_usage);
    options o = parse_options(argc, argv);
    bool right = o.accuracy ? measure_accuracy(&o) : measure_speed(&o);
    return right ? 0 : 1;
}
