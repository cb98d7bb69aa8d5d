/* cmocka, with a few more checks. */
#ifndef P2D_TESTS_CHECK_H
#define P2D_TESTS_CHECK_H

#include <math.h>
#include <p2d/base.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_status(call, expected) assert_string_equal(p2_status_name(call), p2_status_name(expected))
#define assert_ok(call) assert_status(call, P2_OK)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)

static inline void check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (fabs(value - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
    _fail(file, line);
}

#endif
