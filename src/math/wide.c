#include "math/wide.h"

float p2_tidied(double x) { return p2_tidy(x); }
