/* Distances, casts and manifolds of random hulls, against a reference that tries every axis in doubles. */
#include "hulls.h"

#include "narrowphase/distance.h"
#include "narrowphase/manifold.h"
#include "narrowphase/time_of_impact.h"

static const double ROUNDING = 2e-5;

static double distance_to_point(const p2_hull_t *hull, p2_vec2_t point) {
    p2_hull_t dot = point_hull(point);
    return reference_distance(hull, &dot);
}

TEST(gaps_match_the_reference) {
    random_t random = {1};
    for (int32_t i = 0; i < 10000; i++) {
        p2_hull_t probe = random_hull(&random, 1);
        p2_hull_t target = random_hull(&random, 1);
        p2_separation_t separation = p2_separation(&probe, &target);
        assert_near(separation.distance, reference_distance(&target, &probe), ROUNDING);
        assert_near(p2_norm(separation.normal), 1, ROUNDING);
        assert_near(gap_along(&target, &probe, separation.normal.x, separation.normal.y), separation.distance,
                    5 * ROUNDING);
        if (separation.distance < 0) continue;
        assert_near(distance_to_point(&target, separation.point), 0, ROUNDING);
        assert_near(distance_to_point(&probe, separation.point), separation.distance, ROUNDING);
    }
}

/* Each end of a contact lies on its own hull, half the depth from the point that is reported. A normal that is
 * 0.1 radians off moves an end sideways by that share of the radii. */
static void check_contact_point(const p2_hull_t *a, const p2_hull_t *b, p2_point_t point, p2_vec2_t normal, float depth,
                                double tolerance) {
    p2_vec2_t middle = p2_point_sub(point, p2_point(0, 0));
    tolerance += 0.1 * (a->radius + b->radius);
    assert_near(distance_to_point(a, p2_mul_add(middle, normal, depth / 2)), 0, tolerance);
    assert_near(distance_to_point(b, p2_mul_add(middle, normal, -depth / 2)), 0, tolerance);
}

/* Hulls are brought to a small overlap, as a step finds them. Near a corner the manifold keeps a face's
 * normal until the true one is 0.1 radians off, which costs half a percent of the radii. */
TEST(shallow_manifolds_match_the_reference) {
    random_t random = {2};
    int32_t two_points = 0;
    for (int32_t i = 0; i < 10000; i++) {
        p2_hull_t a = random_hull(&random, 0);
        p2_hull_t b = random_hull(&random, 3);
        p2_separation_t separation = p2_separation(&b, &a);
        b = moved_hull(&b, p2_scale(separation.normal, -separation.distance - random_between(&random, -0.005f, 0.02f)));
        double distance = reference_distance(&a, &b);
        double tolerance = ROUNDING + 0.006 * (a.radius + b.radius);

        p2_manifold_t manifold = p2_manifold(&a, &b, p2_point(0, 0));
        if (fabs(distance) > ROUNDING) assert_int_equal(manifold.point_count > 0, distance < 0);
        assert_near(manifold.penetration, -distance, tolerance);
        assert_near(p2_norm(manifold.normal), 1, ROUNDING);
        assert_near(gap_along(&a, &b, manifold.normal.x, manifold.normal.y), distance, tolerance + fabs(distance));
        check_contact_point(&a, &b, manifold.point, manifold.normal, manifold.penetration, tolerance + fabs(distance));
        if (manifold.point_count < 2) continue;
        two_points++;
        assert_true(manifold.second_penetration <= manifold.penetration + ROUNDING);
        check_contact_point(&a, &b, manifold.second_point, manifold.normal, manifold.second_penetration,
                            tolerance + fabs(distance));
    }
    assert_true(two_points > 50);
}

/* However deep the overlap, the normal and the depth are the shortest way out. */
TEST(deep_manifolds_point_the_way_out) {
    random_t random = {3};
    for (int32_t i = 0; i < 10000; i++) {
        p2_hull_t a = random_hull(&random, 0);
        p2_hull_t b = random_hull(&random, 0.5f);
        double distance = reference_distance(&a, &b);
        double tolerance = ROUNDING + 0.006 * (a.radius + b.radius);
        p2_manifold_t manifold = p2_manifold(&a, &b, p2_point(0, 0));
        assert_near(manifold.penetration, -distance, tolerance);
        assert_near(gap_along(&a, &b, manifold.normal.x, manifold.normal.y), distance, tolerance);
    }
}

TEST(a_box_on_a_box_touches_at_both_ends) {
    p2_hull_t ground, crate;
    p2_hull_set_box(&ground, p2_vec2(-5, -1), p2_vec2(5, 0));
    p2_hull_set_box(&crate, p2_vec2(4, -0.25f), p2_vec2(6, 1));
    p2_manifold_t manifold = p2_manifold(&ground, &crate, p2_point(1e7, 0));
    assert_int_equal(manifold.point_count, 2);
    assert_near(manifold.normal.y, 1, 0);
    assert_near(min_or_nan(manifold.point.x, manifold.second_point.x), 1e7 + 4, 1e-6);
    assert_near(max_or_nan(manifold.point.x, manifold.second_point.x), 1e7 + 5, 1e-6);
    assert_near(manifold.second_penetration, 0.25, 1e-6);
}

static double distance_at(const p2_hull_t *probe, p2_vec2_t move, double fraction, const p2_hull_t *target) {
    p2_hull_t moved = moved_hull(probe, p2_scale(move, (float)fraction));
    return reference_distance(target, &moved);
}

/* Distance is convex in time, so a ternary search finds its least. */
static double closest_approach(const p2_hull_t *probe, p2_vec2_t move, double end, const p2_hull_t *target) {
    double start = 0;
    for (int32_t i = 0; i < 30; i++) {
        double third = (end - start) / 3;
        if (distance_at(probe, move, start + third, target) < distance_at(probe, move, end - third, target))
            end -= third;
        else start += third;
    }
    return distance_at(probe, move, start, target);
}

TEST(casts_stop_at_the_first_touch) {
    random_t random = {4};
    int32_t hits = 0;
    for (int32_t i = 0; i < 1500; i++) {
        p2_hull_t probe = i % 3 == 0 ? point_hull(random_vec2(&random, 3)) : random_hull(&random, 3);
        p2_hull_t target = random_hull(&random, 0);
        p2_vec2_t move = p2_scale(p2_sub(random_vec2(&random, 1.5f), probe.points[0]), 1.5f);
        p2_impact_t impact;
        bool is_hit = p2_cast(&probe, move, 1, &target, &impact);
        double at_start = reference_distance(&target, &probe);
        if (at_start < 0) {
            assert_true(is_hit && impact.fraction == 0);
            assert_near(impact.separation.distance, at_start, ROUNDING);
            continue;
        }
        double nearest = closest_approach(&probe, move, is_hit ? impact.fraction : 1, &target);
        assert_true(nearest > -ROUNDING);
        if (!is_hit) continue;
        hits++;
        p2_hull_t moved = moved_hull(&probe, p2_scale(move, impact.fraction));
        assert_near(reference_distance(&target, &moved), 0, ROUNDING);
        assert_near(gap_along(&target, &moved, impact.separation.normal.x, impact.separation.normal.y), 0,
                    50 * ROUNDING);
        assert_near(distance_to_point(&target, impact.separation.point), 0, ROUNDING);
    }
    assert_in_range(hits, 300, 1200);
}

static double swept_distance(const p2_sweep_t sweeps[2], double time) {
    p2_hull_t hulls[2];
    for (int side = 0; side < 2; side++) {
        p2_triple_t pose = p2_leg_pose(&sweeps[side].leg, time);
        p2_vec2_t offset = p2_narrowed(p2_wide_add(sweeps[side].center, p2_linear(pose)));
        p2_hull_place(&hulls[side], &sweeps[side].hull, (p2_frame_t){offset, {cos(pose.angle), sin(pose.angle)}});
    }
    return reference_distance(&hulls[0], &hulls[1]);
}

static p2_triple_t random_triple(random_t *random, float linear, float angular) {
    p2_vec2_t v = random_vec2(random, linear);
    return (p2_triple_t){v.x, v.y, random_between(random, -angular, angular)};
}

/* The hulls touch at the time of impact, and no sample before it overlaps. */
TEST(the_time_of_impact_is_the_first_touch) {
    enum { SAMPLES = 150 };
    const float slop = 1e-3f;
    random_t random = {5};
    int32_t impacts = 0, undecided = 0;
    for (int32_t i = 0; i < 1000; i++) {
        p2_sweep_t sweeps[2];
        for (int32_t side = 0; side < 2; side++) {
            sweeps[side].hull = random_hull(&random, 0);
            sweeps[side].center = p2_widened(random_vec2(&random, 2));
            sweeps[side].leg = (p2_leg_t){.velocity = random_triple(&random, 3, 6)};
            sweeps[side].leg.acceleration = random_triple(&random, i % 2 * 4, i % 2 * 4);
        }
        if (swept_distance(sweeps, 0) < 3 * slop) continue;
        p2_toi_t toi = p2_time_of_impact(&sweeps[0], &sweeps[1], &(p2_toi_query_t){0, 1, slop, .on_touch = true});
        for (int32_t sample = 0; sample <= SAMPLES; sample++)
            assert_true(swept_distance(sweeps, toi.time * sample / SAMPLES) > -ROUNDING);
        if (toi.is_impact) assert_true(swept_distance(sweeps, toi.time) < slop);
        impacts += toi.is_impact, undecided += !toi.is_impact && toi.time < 1;
    }
    assert_in_range(impacts, 100, 700);
    assert_in_range(undecided, 0, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_match_the_reference),         cmocka_unit_test(shallow_manifolds_match_the_reference),
        cmocka_unit_test(deep_manifolds_point_the_way_out), cmocka_unit_test(a_box_on_a_box_touches_at_both_ends),
        cmocka_unit_test(casts_stop_at_the_first_touch),    cmocka_unit_test(the_time_of_impact_is_the_first_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
