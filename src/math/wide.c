#include "math/wide.h"

float p2_sanitized(double x) { return p2_sanitize(x); }
