#include "math/wide.h"

float p2_tidied(double x) { return fabs(x) > 1e-18 ? (float)p2_clamp_d(x, -(double)P2_HUGE, (double)P2_HUGE) : 0; }
