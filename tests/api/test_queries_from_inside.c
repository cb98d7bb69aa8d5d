/* A shape of many pieces is one solid to a query that is in it. The reference knows only the rings that were drawn. */
#include "reference.h"
#include "scene.h"

enum { MAX_POINTS = 64, FORMS = 4, SET_UPS = 4 };

typedef struct {
    p2_vec2_t points[MAX_POINTS];
    int32_t count, hole_start; /* the latter is `count` if there is no hole */
} form_t;

typedef struct {
    p2_world_t *world;
    form_t form;
    p2_transform_t transform;
    float metre;
    random_t random;
} site_t;

/* All lie within 4 of the origin. In the last three, a piece's face is only partly against its neighbour. */
static form_t form_numbered(int number, random_t *random) {
    static const form_t DRAWN[] = {
        {{{-4, 3}, {-4, 1}, {-1, 1}, {-1, -3}, {1, -3}, {1, 1}, {4, 1}, {4, 3}}, 8, 8},
        {{{-4, -1}, {2, -1}, {2, 0}, {4, 0}, {4, 1}, {-2, 1}, {-2, 0}, {-4, 0}}, 8, 8},
        {{{-4, -4}, {4, -4}, {4, 4}, {0.01f, 4}, {0, 1}, {-0.01f, 4}, {-4, 4}, {-2, -2}, {2, -2}, {2, 0}, {-2, 0}},
         11,
         7}};
    if (number) return DRAWN[number - 1];
    form_t star = {.count = 47, .hole_start = 40};
    for (int i = 0; i < star.count; i++) {
        double angle = 2 * PI * i / (i < 40 ? 40 : 7), radius = random_between(random, 2.5f, 4) / (i < 40 ? 1 : 3);
        star.points[i] = p2_vec2(radius * cos(angle), radius * sin(angle));
    }
    return star;
}

/* Set-ups: plain; turned and far away; that, and moving; that, and in pixels. */
static site_t open_site(int variant) {
    int set_up = variant / FORMS;
    site_t site = {.metre = set_up == 3 ? 50 : 1, .random = {variant}};
    p2_world_def_t def = test_world_def();
    def.length_unit = site.metre, def.broadphase = variant % 2 ? P2_BROADPHASE_QUADTREE : P2_BROADPHASE_GRID;
    site.world = open_world_with(def);
    site.form = form_numbered(variant % FORMS, &site.random);
    for (int i = 0; i < site.form.count; i++) site.form.points[i] = p2_scale(site.form.points[i], site.metre);
    p2_geometry_t outline = p2_outline(site.form.points, site.form.count);
    outline.hole_starts = &site.form.hole_start, outline.hole_count = 1;
    p2_body_id body = add_body(site.world, set_up < 2 ? P2_BODY_STATIC : P2_BODY_DYNAMIC, set_up * 1e5, 0);
    add_shape(site.world, body, outline);
    if (set_up) EDIT_BODY(site.world, body, edited.angle = 0.7f, edited.angular_velocity = set_up > 1);
    step(site.world, 5);
    site.transform = p2_body_transform(site.world, body);
    return site;
}

static solid_t edge_of(const site_t *site, int i) {
    const form_t *form = &site->form;
    int next = i + 1 == form->hole_start ? 0 : i + 1 == form->count ? form->hole_start : i + 1;
    return (solid_t){.points = {p2_transform_to_world(site->transform, form->points[i]),
                                p2_transform_to_world(site->transform, form->points[next])},
                     .count = 2};
}

/* Negative inside. */
static double signed_distance(const site_t *site, p2_point_t point) {
    double nearest = HUGE_VAL, sign = 1;
    for (int i = 0; i < site->form.count; i++) {
        solid_t edge = edge_of(site, i);
        p2_point_t a = edge.points[0], b = edge.points[1];
        nearest = fmin(nearest, distance_to_point(&edge, point));
        if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
            sign = -sign;
    }
    return sign * nearest;
}

static bool is_clear(const site_t *site, solid_t probe, double tolerance) {
    for (int i = 0; i < site->form.count; i++) {
        solid_t edge = edge_of(site, i);
        if (separation_between(&edge, &probe).distance < -tolerance) return false;
    }
    return signed_distance(site, probe.points[0]) > -tolerance;
}

/* Half are between two corners, and so often on a cut. */
static p2_point_t random_point(site_t *site) {
    p2_vec2_t a = site->form.points[random_below(&site->random, site->form.count)];
    p2_vec2_t b = site->form.points[random_below(&site->random, site->form.count)];
    p2_vec2_t local = p2_add(a, p2_scale(p2_sub(b, a), (float)random_below(&site->random, 9) / 8));
    if (random_below(&site->random, 2)) local = random_vec2(&site->random, 4 * site->metre);
    return p2_transform_to_world(site->transform, local);
}

static void assert_exit(const site_t *site, p2_point_t point, const p2_hit_t *hit) {
    double tolerance = 1e-4 * site->metre;
    assert_int_equal(hit->flags, P2_HIT_STARTS_INSIDE);
    assert_near(hit->distance, signed_distance(site, point), tolerance);
    assert_near(signed_distance(site, hit->point), 0, tolerance);
    assert_point(p2_point_add(point, p2_scale(hit->normal, -hit->distance)), hit->point.x, hit->point.y, tolerance);
}

TEST(every_query_of_a_point_finds_the_nearest_edge) {
    for (int variant = 0; variant < FORMS * SET_UPS; variant++) {
        site_t site = open_site(variant);
        for (int found = 0; found < 400;) {
            p2_ray_t ray = {.origin = random_point(&site)};
            if (signed_distance(&site, ray.origin) > -1e-3 * site.metre) continue;
            ray.translation = random_vec2(&site.random, 5 * site.metre), found++;
            p2_hit_t hits[5];
            int32_t counts[2];
            p2_transform_t start = {ray.origin, {1, 0}};
            assert_ok(p2_world_nearest(site.world, ray.origin, 0, NULL, &hits[0], sizeof *hits));
            assert_ok(p2_world_cast_ray(site.world, ray.origin, ray.translation, NULL, &hits[1], sizeof *hits));
            assert_ok(p2_world_cast_batch(site.world, &ray, 1, NULL, &hits[2], sizeof *hits));
            assert_ok(p2_world_overlap_point(site.world, ray.origin, NULL, &hits[3], sizeof *hits, 1, &counts[0]));
            assert_ok(p2_world_cast_all(site.world, NULL, start, ray.translation, NULL, &hits[4], sizeof *hits, 1,
                                        &counts[1]));
            assert_true(counts[0] == 1 && counts[1] == 1);
            for (int i = 0; i < COUNT_OF(hits); i++) assert_exit(&site, ray.origin, &hits[i]);
        }
        close_world(site.world);
    }
}

/* Whether any of many moves of this length clears the probe. */
static bool can_leave_within(const site_t *site, solid_t probe, double length) {
    for (int i = 0; i < 90; i++)
        if (is_clear(site, solid_moved(probe, p2_vec2(cos(i * PI / 45), sin(i * PI / 45)), length), 0)) return true;
    return false;
}

TEST(the_way_out_clears_any_probe_and_is_seldom_beaten) {
    int tried = 0, beaten = 0;
    for (int variant = 0; variant < FORMS * 3; variant++) {
        site_t site = open_site(variant);
        for (int round = 0; round < 150; round++) {
            p2_vec2_t corners[RANDOM_POLYGON_POINTS];
            p2_geometry_t geometry = random_geometry(&site.random, corners);
            p2_transform_t at = random_transform(&site.random, site.transform.position, 4);
            solid_t probe = solid_of(&geometry, at);
            if (is_clear(&site, probe, 1e-3)) continue;
            p2_hit_t hit, cast;
            int32_t count;
            assert_ok(p2_world_overlap_shape(site.world, &geometry, at, NULL, &hit, sizeof hit, 1, &count));
            assert_ok(p2_world_cast_shape(site.world, &geometry, at, p2_vec2(1, 2), NULL, &cast, sizeof cast));
            assert_true(count == 1 && hit.flags == P2_HIT_STARTS_INSIDE && cast.flags == P2_HIT_STARTS_INSIDE);
            assert_near(cast.distance, hit.distance, 1e-3);
            solid_t moved = solid_moved(probe, hit.normal, -hit.distance);
            assert_true(is_clear(&site, moved, 1e-3));
            assert_near(signed_distance(&site, hit.point), 0, 1e-3);
            assert_near(distance_to_point(&moved, hit.point), 0, 2e-3);
            tried++, beaten += can_leave_within(&site, probe, -0.95 * hit.distance);
        }
        close_world(site.world);
    }
    assert_below(beaten, 0.05 * tried);
}

static p2_hit_t overlap_of(const p2_world_t *world, p2_geometry_t geometry, p2_transform_t at, int index) {
    p2_hit_t hits[2] = {0};
    int32_t count;
    assert_ok(p2_world_overlap_shape(world, &geometry, at, NULL, hits, sizeof *hits, 2, &count));
    return hits[index];
}

static void a_convex_outline_answers_as_the_polygon_does(p2_world_t *world) {
    p2_vec2_t points[30];
    for (int i = 0; i < 30; i++) points[i] = p2_vec2(3 * cos(i * PI / 15), 2 * sin(i * PI / 15));
    p2_body_id body = add_body(world, P2_BODY_STATIC, 0, 0);
    add_shape(world, body, p2_polygon(points, 30));
    add_shape(world, body, p2_outline(points, 30));
    random_t random = {5};
    for (int round = 0; round < 3000; round++) {
        p2_vec2_t corners[RANDOM_POLYGON_POINTS];
        p2_geometry_t probe = random_geometry(&random, corners);
        p2_transform_t at = random_transform(&random, ORIGIN, 3);
        assert_near(overlap_of(world, probe, at, 1).distance, overlap_of(world, probe, at, 0).distance, 1e-3);
    }
}

static const p2_vec2_t ELL[] = {{-3, -3}, {9, -3}, {9, 0}, {0, 0}, {0, 9}, {-3, 9}};

static void a_probe_in_a_corner_leaves_both_walls(p2_world_t *world, int is_chain) {
    add_shape(world, add_body(world, P2_BODY_STATIC, 0, 0), is_chain ? p2_chain(ELL + 2, 3, 0) : p2_outline(ELL, 6));
    p2_transform_t at = {{0.2, 0.1}, {1, 0}};
    p2_hit_t hits[3] = {overlap_of(world, p2_circle(p2_vec2(0, 0), 0.5f), at, 0),
                        overlap_of(world, p2_box(1, 1), at, 0)};
    int32_t count;
    assert_ok(p2_world_overlap_bounds(world, (p2_bounds_t){{-0.3, -0.4}, {0.7, 0.6}}, NULL, &hits[2], sizeof *hits, 1,
                                      &count));
    for (int i = 0; i < COUNT_OF(hits); i++) assert_vec(p2_scale(hits[i].normal, -hits[i].distance), 0.3, 0.4, 1e-3);
}

static void the_nearest_of_two_shapes_is_the_one_that_is_deeper(p2_world_t *world) {
    p2_shape_id ell = add_shape(world, add_body(world, P2_BODY_STATIC, 0, 0), p2_outline(ELL, 6));
    add_box(world, P2_BODY_STATIC, -1, -1.1, 2, 2);
    p2_hit_t hit;
    assert_ok(p2_world_nearest(world, p2_point(-1, -1.1), 5, NULL, &hit, sizeof hit));
    assert_same_id(hit.shape, ell);
    assert_near(hit.distance, -hypot(1, 1.1), 1e-5);
}

TEST(a_cast_that_skips_the_inside_meets_only_true_surfaces) {
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_SKIP_INSIDE;
    int hits = 0;
    for (int variant = 0; variant < FORMS * SET_UPS; variant++) {
        site_t site = open_site(variant);
        for (int round = 0; round < 1000; round++) {
            p2_ray_t ray = {.origin = random_point(&site), .radius = round % 2 ? 0.2f * site.metre : 0};
            ray.translation = random_vec2(&site.random, 9 * site.metre);
            p2_hit_t hit, plain;
            assert_ok(p2_world_cast_batch(site.world, &ray, 1, &filter, &hit, sizeof hit));
            assert_ok(p2_world_cast_batch(site.world, &ray, 1, NULL, &plain, sizeof plain));
            if (signed_distance(&site, ray.origin) > ray.radius + 1e-3) assert_near(hit.fraction, plain.fraction, 0);
            if (!hit.shape.bits) continue;
            hits++;
            assert_near(signed_distance(&site, hit.point), 0, 1e-3 * site.metre);
            if (variant % FORMS == 3) continue; /* the next step would cross its crack */
            assert_above(signed_distance(&site, p2_point_add(hit.point, p2_scale(hit.normal, 0.002f * site.metre))),
                         -1e-3 * site.metre);
        }
        close_world(site.world);
    }
    assert_above(hits, 1000);
}

/* Ground 20 cells deep with its top at y = 0, a half cell on it at x = 5, and a cave of one cell at (30, -10). */
static void a_mass_of_tiles_is_one_solid_but_lists_its_cells(p2_world_t *world) {
    uint16_t cells[21][40] = {[20][5] = 2};
    for (int i = 0; i < 20 * 40; i++) cells[i / 40][i % 40] = i != 10 * 40 + 30;
    p2_geometry_t map = p2_tiles(40, 21, 1, 2, cells[0]), half = p2_box(0.5f, 1);
    half.center = p2_vec2(0.25f, 0.5f);
    p2_shape_id shape = add_shape(world, add_body(world, P2_BODY_STATIC, 0, -20), map);
    assert_ok(p2_tiles_set_kind(world, shape, 2, NULL, &half));
    const double cases[][4] = {
        {15.1, -6.5, 15.1, 0}, {15, -3, 15, 0}, {28.5, -12, 30, -10}, {5.3, -0.1, 5.5, 0}, {1.5, -9, 0, -9}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        p2_point_t point = {cases[i][0], cases[i][1]}, exit = {cases[i][2], cases[i][3]};
        p2_hit_t hits[2];
        assert_ok(p2_world_nearest(world, point, 1, NULL, &hits[0], sizeof *hits));
        assert_ok(p2_world_cast_ray(world, point, p2_vec2(1, 0), NULL, &hits[1], sizeof *hits));
        for (int j = 0; j < 2; j++) {
            assert_point(hits[j].point, exit.x, exit.y, 1e-4);
            assert_near(hits[j].distance, -distance_between(point, exit), 1e-4);
        }
    }
    p2_geometry_t box = p2_box(1, 2);
    p2_hit_t hit;
    assert_ok(
        p2_world_cast_shape(world, &box, (p2_transform_t){{15.5, -3}, {1, 0}}, p2_vec2(1, 0), NULL, &hit, sizeof hit));
    assert_vec(p2_scale(hit.normal, -hit.distance), 0, 4, 1e-3);
    int32_t count;
    assert_ok(p2_world_overlap_point(world, p2_point(15.1, -6.5), NULL, &hit, sizeof hit, 1, &count));
    assert_true(count == 1 && hit.column == 15 && hit.row == 13);
    assert_near(hit.distance, -0.1, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_of_a_point_finds_the_nearest_edge),
        cmocka_unit_test(the_way_out_clears_any_probe_and_is_seldom_beaten),
        WORLD_TEST(a_convex_outline_answers_as_the_polygon_does),
        VARIANT_TEST(a_probe_in_a_corner_leaves_both_walls, 2),
        WORLD_TEST(the_nearest_of_two_shapes_is_the_one_that_is_deeper),
        cmocka_unit_test(a_cast_that_skips_the_inside_meets_only_true_surfaces),
        WORLD_TEST(a_mass_of_tiles_is_one_solid_but_lists_its_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
