/* Outlines as tools write them: with holes that have collapsed, and touches that rounding has made into crossings. */
#include "random_geometry.h"
#include "scene.h"

#include <stdlib.h>
#include <string.h>

enum { TEETH = 4000, MAX_POINTS = 3 * TEETH + 4 };

typedef struct {
    p2_vec2_t points[MAX_POINTS];
    int32_t hole_starts[TEETH];
    int32_t count, hole_count;
} drawing_t;

static drawing_t drawing;

static void add(double x, double y) { drawing.points[drawing.count++] = p2_vec2(x, y); }
static void begin_hole(void) { drawing.hole_starts[drawing.hole_count++] = drawing.count; }

/* Pairs of numbers, with a bar before each hole. */
static void draw(const char *text) {
    drawing.count = drawing.hole_count = 0;
    for (char *rest = (char *)text; *rest; rest += strspn(rest, " ,")) {
        if (*rest == '|') {
            begin_hole(), rest++;
            continue;
        }
        double x = strtod(rest, &rest);
        add(x, strtod(rest, &rest));
    }
}

static p2_geometry_t drawn(void) {
    p2_geometry_t outline = p2_outline(drawing.points, drawing.count);
    outline.hole_starts = drawing.hole_starts, outline.hole_count = drawing.hole_count;
    return outline;
}

/* In floats, as an importer would: into a sheet, to metres, back to the origin, turned, and to its place. */
static double import_at_random(random_t *random) {
    float scale = random_between(random, 0.01f, 3);
    p2_vec2_t in_sheet = random_vec2(random, random_below(random, 2) ? 100 : 0);
    p2_vec2_t place = random_vec2(random, random_below(random, 2) ? 100 * scale : 0);
    p2_rot_t rotation = p2_rot(random_below(random, 2) ? random_between(random, -3, 3) : 0);
    for (int i = 0; i < drawing.count; i++) {
        p2_vec2_t point = p2_sub(p2_scale(p2_add(drawing.points[i], in_sheet), scale), p2_scale(in_sheet, scale));
        drawing.points[i] = p2_add(p2_rotate(rotation, point), place);
    }
    return scale;
}

static void assert_area(const char *name, double area) {
    p2_geometry_t outline = drawn();
    char reason[256];
    if (p2_geometry_check(&outline, reason, sizeof reason)) fail_msg("%s: %s", name, reason);
    p2_mass_t mass;
    assert_ok(p2_geometry_mass(&outline, 1, &mass, sizeof mass));
    assert_percent(mass.mass, area, 0.05);
}

static const struct {
    const char *points;
    double area;
} SOUND[] = {
    {"0 0, 9 0, 0 9 | | 2 2 | 1 1, 3 2 |", 40.5},                          /* under 3 points */
    {"0 0, 9 0, 0 9 | 2 2, 2 2, 2 2, 2 2 | 1 4, 2 4, 1 5", 40},            /* a point, and a true hole */
    {"0 0, 9 0, 0 9 | 1 1, 3 2, 5 3", 40.5},                               /* a line */
    {"0 0, 19 0, 0 19 | 1 1, 7 4, 3 2, 9 5, 5 3", 180.5},                  /* a line, in no order */
    {"0 0, 9 0, 0 9 | 1 1, 3 2, 3 4, 3 2 | 20 20, 21 21, 20 20", 40.5},    /* bent, and outside */
    {"0 0, 9 0, 0 9 | 1 1, 9 5, 3 2, 11 6, 5 3", 40.5},                    /* a line through the rim */
    {"0 0, 9 0, 0 9 | 1 1, 9 5, 3 2, 1 2", 39.5},                          /* a hole's spike through the rim */
    {"0 0, 12 0, 0 9 | 4 6, 1 2, 3 2", 50},                                /* a hole touches the rim */
    {"0 0, 12 0, 0 9 | 4 6, 8 3, 4 3", 48},                                /* along an edge */
    {"0 0, 12 0, 0 9 | 4 6, 0 3, 6 0", 39},                                /* on all sides */
    {"0 0, 9 0, 9 9, 0 9 | 1 1, 7 4, 1 4 | 3 2, 4 1, 7 1", 70.5},          /* a hole touches a hole */
    {"0 0, 9 0, 9 9, 0 9 | 1 1, 7 4, 1 4 | 3 2, 5 1, 5 3", 70},            /* along an edge */
    {"0 0, 9 3, 9 9, 3 1, 0 9", 31.5},                                     /* the rim touches itself */
    {"0 0, 9 0, 9 9, 0 9, 0 0, 4 2, 4 5, 6 5, 6 3, 2 1", 76},              /* a hole on a sloping bridge */
    {"0 0, 9 0, 9 3, 15 6, 11 4, 13 5, 9 3, 9 9, 0 9 | 3 3, 9 6, 3 6", 72} /* a spike that doubles back */
};

TEST(touches_and_collapsed_holes_survive_any_import) {
    random_t random = {1};
    for (int i = 0; i < COUNT_OF(SOUND); i++) {
        for (int round = 0; round < 2000; round++) {
            draw(SOUND[i].points);
            double scale = round ? import_at_random(&random) : 1;
            assert_area(SOUND[i].points, SOUND[i].area * scale * scale);
        }
    }
}

TEST(corners_that_should_be_one_may_differ_by_a_rounding) {
    random_t random = {2};
    for (int round = 0; round < 2000; round++) {
        draw("1 1, 5 1, 5 5, 9 5, 9 9, 5 9, 5 5, 1 5 | 2 2, 3 2, 3 3, 2 3 | 3 3, 4 3, 5 5, 3 4");
        for (int i = 0; i < drawing.count; i++)
            drawing.points[i] = p2_add(drawing.points[i], random_vec2(&random, 9 * FLT_EPSILON));
        assert_area("squares", 29);
    }
}

TEST(thousands_of_holes_may_touch_one_edge) {
    draw("0 0, 12003 4001, 12003 4011, 0 10");
    for (int i = 1; i <= TEETH; i++) begin_hole(), add(3 * i, i), add(3 * i + 1, i + 2), add(3 * i - 1, i + 2);
    for (int i = 0; i < drawing.count; i++) drawing.points[i] = p2_scale(drawing.points[i], 0.013f);
    assert_area("teeth", (120030 - 2 * TEETH) * 0.013 * 0.013);
}

/* The first hole touches the rim. The second goes through it, by a ten-thousandth of the size. */
TEST(a_true_crossing_is_named_and_not_a_touch_before_it) {
    random_t random = {3};
    for (int round = 0; round < 500; round++) {
        draw("0 0, 12 0, 0 9 | 4 6, 1 2, 3 2 | 8 3.0015, 6 1, 8 1");
        import_at_random(&random);
        p2_geometry_t outline = drawn();
        char reason[256];
        assert_status(p2_geometry_check(&outline, reason, sizeof reason), P2_ERROR_SELF_INTERSECTING);
        assert_non_null(strstr(reason, "points[1] to points[2] crosses the edge from points[6]"));
    }
}

TEST(holes_must_start_in_order_after_a_boundary) {
    const int32_t starts[][2] = {{2, 4}, {5, 4}, {3, 7}, {-1, 3}};
    draw("0 0, 9 0, 0 9 | 1 1 | 2 2, 3 3");
    for (int i = 0; i < COUNT_OF(starts); i++) {
        p2_geometry_t outline = drawn();
        outline.hole_starts = starts[i];
        assert_status(p2_geometry_check(&outline, NULL, 0), P2_ERROR_OUT_OF_RANGE);
    }
}

static void a_mended_outline_is_solid_where_it_was_drawn(p2_world_t *world) {
    draw("0 0, 12 0, 0 9 | 4 6.000002, 1 2, 3 2 | 6 1, 8 1 |");
    add_shape(world, add_body(world, P2_BODY_STATIC, 0, 0), drawn());
    assert_int_equal(shapes_at(world, 7, 1), 1);
    assert_int_equal(shapes_at(world, 2.5, 3), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(touches_and_collapsed_holes_survive_any_import),
        cmocka_unit_test(corners_that_should_be_one_may_differ_by_a_rounding),
        cmocka_unit_test(thousands_of_holes_may_touch_one_edge),
        cmocka_unit_test(a_true_crossing_is_named_and_not_a_touch_before_it),
        cmocka_unit_test(holes_must_start_in_order_after_a_boundary),
        WORLD_TEST(a_mended_outline_is_solid_where_it_was_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
