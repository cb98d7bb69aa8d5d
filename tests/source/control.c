/* Breaks the rules of rounding.cmake, which must notice. */
#include <math.h>

float fused_and_platform_dependent(float a, float b) { return __builtin_fmaf(a, b, sinf(a)); }
