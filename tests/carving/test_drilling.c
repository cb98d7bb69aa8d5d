/* Many cuts in one body, and what is left of it. */
#include "../determinism/random.h"
#include "cuts.h"

static int32_t point_count(const p2_world_t *world, p2_body_id body) {
    p2_geometry_t geometry;
    assert_ok(p2_shape_get_geometry(world, shape_of(world, body), &geometry, sizeof geometry, NULL, 0, NULL));
    return geometry.point_count;
}

static void a_drill_that_turns_on_one_spot_adds_no_corners(p2_world_t *world) {
    p2_body_id rock = add_box(world, P2_BODY_DYNAMIC, 0, 0, 8, 8);
    p2_geometry_t bit = p2_circle(p2_vec2(0, 0), 0.5f);
    crater(world, rock, -4, 0, 0.5f);
    int32_t first = point_count(world, rock);
    for (int i = 1; i < 100; i++)
        assert_ok(p2_body_carve(world, rock, &bit, p2_transform(p2_point(-4, 0), 0.003f * (float)i), NULL, 0, NULL));
    assert_int_equal(point_count(world, rock), first);
}

/* A wall lies between two of the lattice's directions, and so crosses the nearer one's lines at under pi / 32. They are
 * at least r / 512 apart, and each makes two corners in each of two walls: 200 for each radius travelled, at the most.
 */
static void a_shaft_has_corners_by_its_length_and_not_by_its_cuts(p2_world_t *world, int variant) {
    enum { CUTS = 1000 };
    const double radius = 0.5, length = 1, slope = 0.03 * variant;
    p2_body_id rock = add_box(world, P2_BODY_STATIC, 0, 0, 8, 8);
    p2_geometry_t bit = p2_capsule(p2_vec2(variant % 2 ? -0.002f : -0.01f, 0), p2_vec2(0, 0), (float)radius);
    for (int i = 0; i <= CUTS; i++) {
        p2_point_t at = p2_point(length * i / CUTS * cos(slope), length * i / CUTS * sin(slope));
        assert_ok(p2_body_carve(world, rock, &bit, p2_transform(at, (float)slope), NULL, 0, NULL));
    }
    assert_ok(p2_world_validate(world));
    assert_below(point_count(world, rock), 4 + 32 + 200 * length / radius);
    assert_percent(64 - area_of(world, shape_of(world, rock)), PI * radius * radius + 2 * radius * length, 1.5);
}

/* A slice leaves sharp corners a few micrometres apart, among the many pieces of two outlines. */
static void the_halves_of_a_cratered_rock_part_quietly(p2_world_t *world, int variant) {
    random_t random = {(uint64_t)variant};
    no_gravity(world);
    p2_body_id rock = add_box(world, P2_BODY_DYNAMIC, 0, 0, 6, 6);
    for (int i = 0; i < 15; i++) {
        p2_vec2_t at = random_vec2(&random, 3);
        pieces_t chips = crater(world, rock, at.x, at.y, random_between(&random, 0.2f, 1));
        for (int k = 0; k < chips.count; k++) assert_ok(p2_body_destroy(world, chips.at[k]));
    }
    p2_vec2_t from = p2_vec2(-9, random_between(&random, -9, 9));
    pieces_t pieces = slice(world, rock, from, p2_scale(from, -1));
    for (int k = 0; k < pieces.count; k++)
        assert_ok(p2_body_set_velocity(world, pieces.at[k], random_vec2(&random, 0.02f)));
    step(world, 30);
    for (int k = 0; k < pieces.count; k++) {
        p2_vec2_t center = mass_of(world, pieces.at[k]).center;
        p2_point_t now = p2_transform_to_world(p2_body_transform(world, pieces.at[k]), center);
        assert_point(now, center.x, center.y, 0.03); /* twice what its own speed could give */
    }
}

/* Each stroke starts where the last ended. The halves of y = a sin(k x) over -2 to 2 are equal. */
static void a_saw_follows_a_curve(p2_world_t *world, int variant) {
    const int strokes = 20 << variant % 4;
    const double height = 0.1 + 0.04 * variant, waves = 1 + 0.23 * variant;
    p2_body_id plank = add_box(world, P2_BODY_DYNAMIC, 0, 0, 4, 2);
    p2_vec2_t last = p2_vec2(-2.2f, (float)(height * sin(-2.2 * waves)));
    int pieces = 0;
    for (int i = 1; i <= strokes && !pieces; i++) {
        double x = 4.4 * i / strokes - 2.2;
        p2_vec2_t next = p2_vec2((float)x, (float)(height * sin(waves * x)));
        pieces = slice(world, plank, last, next).count, last = next;
    }
    assert_int_equal(pieces, 1);
    assert_percent(mass_of(world, plank).mass, 4, 0.01);
}

/* Two pieces have each corner's edges, so two corners on the ground and two on corners make 4 + 8 contacts at most. */
static void holes_add_no_contacts_to_faces_that_they_miss(p2_world_t *world, int variant) {
    add_ground(world);
    p2_body_id boxes[2];
    for (int k = 0; k < 2; k++) {
        boxes[k] = add_box(world, P2_BODY_DYNAMIC, 0, 1 + 2 * k, 4, 2);
        for (int i = 0; i <= 30 * variant; i++)
            crater(world, boxes[k], -1.5 + 0.05 * i, 1 + 2 * k + 0.4 * sin(i * 0.1 + k), 0.2f);
    }
    step_until_asleep(world);
    int32_t count;
    assert_ok(p2_body_contacts(world, boxes[0], NULL, sizeof(p2_contact_t), 0, &count));
    assert_in_range(count, 2, 12);
    assert_point(p2_body_position(world, boxes[1]), 0, 3, 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_drill_that_turns_on_one_spot_adds_no_corners),
        VARIANT_TEST(a_shaft_has_corners_by_its_length_and_not_by_its_cuts, 5),
        VARIANT_TEST(the_halves_of_a_cratered_rock_part_quietly, 100),
        VARIANT_TEST(holes_add_no_contacts_to_faces_that_they_miss, 3),
        VARIANT_TEST(a_saw_follows_a_curve, 12),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
