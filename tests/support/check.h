/* cmocka, and assertions on statuses and measured numbers. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <p2d/p2d.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PI 3.14159265358979323846

/* Where an assertion stands, and the expression that it judges. */
typedef struct site_t {
    const char *text;
    const char *file;
    int line;
} site_t;

#define SITE(text) ((site_t){text, __FILE__, __LINE__})

void check_status(p2_status_t actual, p2_status_t expected, site_t site);
void check_between(double actual, double low, double high, site_t site);
void check_near(double actual, double expected, double tolerance, site_t site);
void check_share(double actual, double expected, double share, site_t site);
void check_point(p2_point_t actual, double x, double y, double tolerance, site_t site);
void check_vec(p2_vec2_t actual, double x, double y, double tolerance, site_t site);

#define assert_status(call, expected) check_status(call, expected, SITE(#call))
#define assert_ok(call) check_status(call, P2_OK, SITE(#call))
#define assert_between(actual, low, high) check_between(actual, low, high, SITE(#actual))
#define assert_above(actual, low) check_between(actual, low, INFINITY, SITE(#actual))
#define assert_below(actual, high) check_between(actual, -INFINITY, high, SITE(#actual))
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, SITE(#actual))
#define assert_percent(actual, expected, percent) check_share(actual, expected, (percent) / 100.0, SITE(#actual))
#define assert_point(actual, x, y, tolerance) check_point(actual, x, y, tolerance, SITE(#actual))
#define assert_vec(actual, x, y, tolerance) check_vec(actual, x, y, tolerance, SITE(#actual))
#define assert_same_id(a, b) assert_int_equal((a).bits, (b).bits)

#endif
