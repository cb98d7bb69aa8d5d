#include "check.h"

void check_status(p2_status_t actual, p2_status_t expected, site_t site) {
    if (actual == expected) return;
    print_error("%s gave %s, not %s\n", site.text, p2_status_name(actual), p2_status_name(expected));
    _fail(site.file, site.line);
}

void check_between(double actual, double low, double high, site_t site) {
    if (actual >= low && actual <= high) return;
    print_error("%s is %.9g, not from %.9g to %.9g\n", site.text, actual, low, high);
    _fail(site.file, site.line);
}

void check_near(double actual, double expected, double tolerance, site_t site) {
    check_between(actual, expected - tolerance, expected + tolerance, site);
}

void check_share(double actual, double expected, double share, site_t site) {
    check_near(actual, expected, fabs(expected) * share, site);
}

void check_point(p2_point_t actual, double x, double y, double tolerance, site_t site) {
    if (hypot(actual.x - x, actual.y - y) <= tolerance) return;
    print_error("%s is (%.12g, %.12g), not within %g of (%.12g, %.12g)\n", site.text, actual.x, actual.y, tolerance, x,
                y);
    _fail(site.file, site.line);
}

void check_vec(p2_vec2_t actual, double x, double y, double tolerance, site_t site) {
    check_point(p2_point(actual.x, actual.y), x, y, tolerance, site);
}
