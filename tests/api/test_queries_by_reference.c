/* Every query against brute force, in random scenes. Within TOLERANCE of touching, either answer is right. */
#include "reference.h"
#include "scene.h"

#define TOLERANCE 1e-3
#define REACH 12

enum { SHAPES = 60, QUERIES = 100 };
enum { FAR = 1, QUADTREE = 2, STEPPED = 4, VARIANTS = 8 };

typedef struct crowd_t {
    p2_world_t *world;
    random_t random;
    p2_point_t center;
    p2_shape_id shapes[SHAPES];
    solid_t solids[SHAPES];
    p2_hit_t hits[SHAPES];
    int32_t hit_count;
    int found; /* Over all queries, to show that the scene tests something. */
} crowd_t;

static void scatter_shape(crowd_t *crowd, int index) {
    p2_vec2_t points[RANDOM_POLYGON_POINTS];
    p2_body_id body = add_body(crowd->world, index % 3, 0, 0);
    crowd->shapes[index] = add_shape(crowd->world, body, random_geometry(&crowd->random, points));
    EDIT_SHAPE(crowd->world, crowd->shapes[index], edited.user_data = index, edited.group = -1);
    p2_transform_t pose = random_transform(&crowd->random, crowd->center, REACH);
    assert_ok(p2_body_set_pose(crowd->world, body, pose.position, p2_rot_angle(pose.rotation)));
    if (index % 2) assert_ok(p2_body_set_velocity(crowd->world, body, random_vec2(&crowd->random, 5)));
}

static solid_t solid_of_shape(const p2_world_t *world, p2_shape_id shape) {
    _Alignas(max_align_t) p2_vec2_t points[RANDOM_POLYGON_POINTS];
    p2_geometry_t geometry;
    assert_ok(p2_shape_get_geometry(world, shape, &geometry, sizeof geometry, points, sizeof points, NULL));
    return solid_of(&geometry, p2_body_transform(world, p2_shape_body(world, shape)));
}

/* A stepped crowd has static, sleeping and moving shapes, and some that were replaced since the last step. */
static crowd_t gather_crowd(p2_world_t *world, int variant) {
    crowd_t crowd = {.world = world, .random = {variant}, .center = (variant & FAR) ? p2_point(-1.5e7, 9e6) : ORIGIN};
    no_gravity(world);
    if (variant & QUADTREE) EDIT_WORLD(world, edited.broadphase = P2_BROADPHASE_QUADTREE);
    for (int i = 0; i < SHAPES; i++) scatter_shape(&crowd, i);
    if (variant & STEPPED) step(world, 45);
    for (int i = 0; i < SHAPES; i += 7) {
        assert_ok(p2_body_destroy(world, p2_shape_body(world, crowd.shapes[i])));
        scatter_shape(&crowd, i);
    }
    for (int i = 0; i < SHAPES; i++) crowd.solids[i] = solid_of_shape(world, crowd.shapes[i]);
    return crowd;
}

/* A random point or convex geometry, and a way for it to go. */
typedef struct probe_t {
    p2_vec2_t points[RANDOM_POLYGON_POINTS];
    p2_geometry_t geometry;
    p2_transform_t transform;
    p2_vec2_t translation;
    solid_t solid;
} probe_t;

static void aim(crowd_t *crowd, probe_t *probe, bool is_point) {
    probe->geometry = random_geometry(&crowd->random, probe->points);
    probe->transform = random_transform(&crowd->random, crowd->center, REACH);
    probe->translation = random_vec2(&crowd->random, random_below(&crowd->random, 2) ? 2 * REACH : 2);
    if (random_below(&crowd->random, 8) == 0) probe->translation.y = 0;
    probe->solid = is_point ? solid_point(probe->transform.position) : solid_of(&probe->geometry, probe->transform);
}

/* Returns the shape's one entry in the list of hits, or null. */
static const p2_hit_t *listed(const crowd_t *crowd, int index) {
    const p2_hit_t *entry = NULL;
    for (int i = 0; i < crowd->hit_count; i++) {
        if (crowd->hits[i].shape.bits != crowd->shapes[index].bits) continue;
        assert_null(entry);
        entry = &crowd->hits[i];
    }
    return entry;
}

static void check_overlaps(crowd_t *crowd, const solid_t *region) {
    int known = 0;
    for (int i = 0; i < SHAPES; i++) {
        double distance = separation_between(&crowd->solids[i], region).distance;
        if (listed(crowd, i)) assert_below(distance, TOLERANCE);
        else assert_above(distance, -TOLERANCE);
        known += listed(crowd, i) != NULL;
    }
    assert_int_equal(known, crowd->hit_count);
    crowd->found += known;
}

static void overlaps_match_brute_force(p2_world_t *world, int variant) {
    crowd_t crowd = gather_crowd(world, variant);
    for (int i = 0; i < QUERIES; i++) {
        probe_t probe;
        aim(&crowd, &probe, true);
        assert_ok(p2_world_overlap_point(world, probe.transform.position, NULL, crowd.hits, sizeof(p2_hit_t), SHAPES,
                                         &crowd.hit_count));
        check_overlaps(&crowd, &probe.solid);

        aim(&crowd, &probe, false);
        assert_ok(p2_world_overlap_shape(world, &probe.geometry, probe.transform, NULL, crowd.hits, sizeof(p2_hit_t),
                                         SHAPES, &crowd.hit_count));
        check_overlaps(&crowd, &probe.solid);

        p2_bounds_t box = solid_bounds(&probe.solid);
        box.upper.x += fabsf(probe.translation.x);
        solid_t region = {{box.lower, {box.upper.x, box.lower.y}, box.upper, {box.lower.x, box.upper.y}}, 4, 0};
        assert_ok(p2_world_overlap_bounds(world, box, NULL, crowd.hits, sizeof(p2_hit_t), SHAPES, &crowd.hit_count));
        check_overlaps(&crowd, &region);
        for (const p2_hit_t *hit = crowd.hits; hit < crowd.hits + crowd.hit_count; hit++) {
            const solid_t *solid = &crowd.solids[hit->shape_data];
            assert_near(hit->distance, separation_between(solid, &region).distance, TOLERANCE);
            assert_near(separation_along(solid, &region, p2_point(hit->normal.x, hit->normal.y)), hit->distance,
                        TOLERANCE);
            assert_near(distance_to_point(solid, hit->point), 0, TOLERANCE);
        }
    }
    assert_above(crowd.found, QUERIES);
}

static const solid_t *solid_hit(const crowd_t *crowd, const p2_hit_t *hit) {
    assert_in_range(hit->shape_data, 0, SHAPES - 1);
    assert_same_id(hit->shape, crowd->shapes[hit->shape_data]);
    return &crowd->solids[hit->shape_data];
}

/* The point is on the shape, and the normal is an axis along which the probe is `distance` from it. */
static void check_surface(const solid_t *solid, const solid_t *probe, const p2_hit_t *hit, double distance) {
    assert_near(distance_to_point(solid, hit->point), 0, TOLERANCE);
    assert_near(p2_length(hit->normal), 1, 1e-4);
    assert_near(separation_along(solid, probe, p2_point(hit->normal.x, hit->normal.y)), distance, 2 * TOLERANCE);
}

static void the_nearest_shape_matches_brute_force(p2_world_t *world, int variant) {
    crowd_t crowd = gather_crowd(world, variant);
    for (int query = 0; query < QUERIES; query++) {
        probe_t probe;
        aim(&crowd, &probe, true);
        float limit = query % 2 ? 1 : 1000;
        double min_distance = INFINITY;
        for (int i = 0; i < SHAPES; i++)
            min_distance = min_or_nan(min_distance, separation_between(&crowd.solids[i], &probe.solid).distance);
        p2_hit_t hit;
        assert_ok(p2_world_nearest(world, probe.transform.position, limit, NULL, &hit, sizeof hit));
        if (hit.shape.bits == 0) {
            assert_above(min_distance, limit - TOLERANCE);
            continue;
        }
        assert_below(hit.distance, limit);
        assert_near(hit.distance, min_distance, TOLERANCE);
        assert_near(distance_between(hit.point, probe.transform.position), fabs(min_distance), TOLERANCE);
        check_surface(solid_hit(&crowd, &hit), &probe.solid, &hit, min_distance);
    }
}

/* The fraction by which the probe has surely met the solid. A ray never gets inside a segment. */
static double surely_met(const solid_t *solid, const probe_t *probe) {
    bool flat = solid->count + probe->solid.count <= 3 && solid->radius + probe->solid.radius == 0;
    return first_approach(solid, &probe->solid, probe->translation, flat ? 0 : -TOLERANCE);
}

static void check_hit(const crowd_t *crowd, const probe_t *probe, const p2_hit_t *hit) {
    const solid_t *solid = solid_hit(crowd, hit);
    double start = separation_between(solid, &probe->solid).distance;
    if (fabs(start) > TOLERANCE) assert_int_equal(hit->flags, start < 0 ? P2_HIT_STARTS_INSIDE : 0);
    assert_between(hit->fraction, 0, min_or_nan(1, surely_met(solid, probe) + 1e-4));
    if (hit->flags & P2_HIT_STARTS_INSIDE) {
        assert_near(hit->distance, start, TOLERANCE);
        check_surface(solid, &probe->solid, hit, start);
        return;
    }
    solid_t arrived = solid_moved(probe->solid, probe->translation, hit->fraction);
    assert_near(hit->distance, hit->fraction * p2_length(probe->translation), TOLERANCE);
    assert_near(distance_to_point(&arrived, hit->point), 0, TOLERANCE);
    check_surface(solid, &arrived, hit, 0);
}

static void check_first_hit(crowd_t *crowd, const probe_t *probe, const p2_hit_t *hit) {
    if (hit->shape.bits) check_hit(crowd, probe, hit);
    for (int i = 0; i < SHAPES; i++) assert_below(hit->fraction, surely_met(&crowd->solids[i], probe) + 1e-4);
    crowd->found += hit->shape.bits != 0;
}

static p2_hit_t cast(const p2_world_t *world, const probe_t *probe, bool is_ray, uint32_t flags) {
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = flags;
    p2_hit_t hit;
    assert_ok(is_ray
                  ? p2_world_cast_ray(world, probe->transform.position, probe->translation, &filter, &hit, sizeof hit)
                  : p2_world_cast_shape(world, &probe->geometry, probe->transform, probe->translation, &filter, &hit,
                                        sizeof hit));
    return hit;
}

static void casts_for_one_hit_match_brute_force(p2_world_t *world, int variant) {
    crowd_t crowd = gather_crowd(world, variant);
    for (int query = 0; query < 2 * QUERIES; query++) {
        probe_t probe;
        aim(&crowd, &probe, query % 2);
        p2_hit_t first = cast(world, &probe, query % 2, 0);
        check_first_hit(&crowd, &probe, &first);
        p2_hit_t any = cast(world, &probe, query % 2, P2_QUERY_ANY_HIT);
        assert_int_equal(any.shape.bits != 0, first.shape.bits != 0);
        if (any.shape.bits) check_hit(&crowd, &probe, &any);
    }
    assert_between(crowd.found, 0.4 * QUERIES, 1.8 * QUERIES);
}

static void casts_for_all_hits_match_brute_force(p2_world_t *world, int variant) {
    crowd_t crowd = gather_crowd(world, variant);
    for (int query = 0; query < QUERIES; query++) {
        probe_t probe;
        aim(&crowd, &probe, query % 2);
        assert_ok(p2_world_cast_all(world, query % 2 ? NULL : &probe.geometry, probe.transform, probe.translation, NULL,
                                    crowd.hits, sizeof(p2_hit_t), SHAPES, &crowd.hit_count));
        for (int i = 0; i < SHAPES; i++) {
            if (listed(&crowd, i)) check_hit(&crowd, &probe, listed(&crowd, i));
            else assert_above(surely_met(&crowd.solids[i], &probe), 1 - 1e-4);
        }
        for (int i = 1; i < crowd.hit_count; i++) assert_above(crowd.hits[i].fraction, crowd.hits[i - 1].fraction);
        crowd.found += crowd.hit_count;
    }
    assert_above(crowd.found, 0.5 * QUERIES);
}

static void batched_casts_match_brute_force(p2_world_t *world, int variant) {
    enum { BATCH = 1100 }; /* Several blocks for threads to share. */
    static probe_t probes[BATCH];
    crowd_t crowd = gather_crowd(world, variant);
    p2_ray_t rays[BATCH];
    for (int i = 0; i < BATCH; i++) {
        aim(&crowd, &probes[i], true);
        probes[i].solid.radius = 0.25 * (i % 3);
        rays[i] = (p2_ray_t){probes[i].transform.position, probes[i].translation, (float)probes[i].solid.radius, 0};
    }
    p2_hit_t hits[BATCH];
    assert_ok(p2_world_cast_batch(world, rays, BATCH, NULL, hits, sizeof hits[0]));
    for (int i = 0; i < BATCH; i++) check_first_hit(&crowd, &probes[i], &hits[i]);
    assert_between(crowd.found, 0.2 * BATCH, 0.9 * BATCH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(overlaps_match_brute_force, VARIANTS),
        VARIANT_TEST(the_nearest_shape_matches_brute_force, VARIANTS),
        VARIANT_TEST(casts_for_one_hit_match_brute_force, VARIANTS),
        VARIANT_TEST(casts_for_all_hits_match_brute_force, VARIANTS),
        VARIANT_TEST(batched_casts_match_brute_force, VARIANTS),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
