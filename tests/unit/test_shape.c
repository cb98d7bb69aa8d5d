/* shape/hull, shape/mass, shape/pool and shape/tiles. */
#include "hulls.h"

#include "shape/mass.h"
#include "shape/part.h"

/* Lists the hull's corners from any start, in either winding, with repeats and points along its edges. */
static uint32_t disguise(const p2_hull_t *hull, random_t *random, p2_vec2_t *points) {
    uint32_t count = 0, corner = (uint32_t)random_below(random, (int32_t)hull->count);
    uint32_t stride = random_below(random, 2) ? 1 : hull->count - 1;
    for (uint32_t i = 0; i < hull->count; i++) {
        p2_vec2_t from = hull->points[corner];
        corner = (corner + stride) % hull->count;
        points[count++] = from;
        if (random_below(random, 3) == 0) points[count++] = from;
        if (random_below(random, 3) == 0) points[count++] = p2_scale(p2_add(from, hull->points[corner]), 0.5f);
    }
    return count;
}

static p2_hull_t random_polygon(random_t *random, float reach) {
    p2_hull_t hull = random_hull(random, reach);
    while (hull.count < 3) hull = random_hull(random, reach);
    return hull;
}

TEST(a_polygon_cleans_to_the_same_corners_however_it_is_listed) {
    random_t random = {1};
    for (int32_t i = 0; i < 5000; i++) {
        p2_hull_t original = random_polygon(&random, 5), plain, cleaned;
        p2_vec2_t points[3 * P2_MAX_POLYGON_POINTS];
        p2_error_t error = {0};
        assert_true(p2_hull_from_polygon(&plain, original.points, original.count, &error));
        assert_true(p2_hull_from_polygon(&cleaned, points, disguise(&original, &random, points), &error));
        assert_int_equal(plain.count, original.count);
        assert_int_equal(cleaned.count, original.count);
        assert_memory_equal(cleaned.points, plain.points, plain.count * sizeof *plain.points);
        assert_true(p2_cross(p2_sub(plain.points[1], plain.points[0]), p2_sub(plain.points[2], plain.points[0])) > 0);
    }
}

TEST(a_dent_or_a_twist_is_concave) {
    random_t random = {2};
    for (int32_t i = 0; i < 2000; i++) {
        p2_hull_t bent = random_polygon(&random, 5), hull;
        p2_vec2_t *points = bent.points, first = points[0];
        if (i % 2 == 0 && bent.count > 3) points[0] = points[1], points[1] = first;
        else
            points[bent.count] = p2_scale(p2_add(p2_add(first, points[1]), points[bent.count - 1]), 1.0f / 3),
            bent.count++;
        p2_error_t error = {0};
        assert_false(p2_hull_from_polygon(&hull, points, bent.count, &error));
        assert_status(error.status, P2_ERROR_CONCAVE);
    }
}

/* Whole numbers make exact ties: repeats, and runs of points along an edge. */
TEST(wrapping_keeps_every_point_inside_strict_corners) {
    random_t random = {3};
    for (int32_t round = 0; round < 5000; round++) {
        p2_vec2_t points[30], corners[30];
        uint32_t count = 3 + (uint32_t)round % 28;
        for (uint32_t i = 0; i < count; i++) {
            points[i].x = (float)random_below(&random, 5);
            points[i].y = (float)random_below(&random, 5);
        }
        uint32_t found = p2_quickhull(points, count, corners, count, count);
        for (uint32_t i = 0; i < found; i++) {
            p2_vec2_t edge = p2_sub(corners[(i + 1) % found], corners[i]);
            if (found > 2) assert_true(p2_cross(edge, p2_sub(corners[(i + 2) % found], corners[i])) > 0);
            for (uint32_t j = 0; j < count; j++) assert_true(p2_cross(edge, p2_sub(points[j], corners[i])) >= 0);
        }
    }
}

typedef struct moments_t {
    double area, x, y, square;
} moments_t;

/* Walks round the surface in small turns of its normal, and sums the triangles that it sweeps. */
static void integrate(const p2_hull_t *hull, moments_t *sum) {
    enum { TURNS = 4000 };
    p2_point_t last = {0};
    for (int32_t turn = 0; turn <= TURNS; turn++) {
        p2_vec2_t normal = {cosf(2 * P2_PI * (float)turn / TURNS), sinf(2 * P2_PI * (float)turn / TURNS)};
        p2_vec2_t corner = hull->points[0];
        for (uint32_t i = 1; i < hull->count; i++)
            if (p2_dot(hull->points[i], normal) > p2_dot(corner, normal)) corner = hull->points[i];
        p2_point_t next = p2_point_add(p2_point(corner.x, corner.y), p2_scale(normal, hull->radius));
        double area = (last.x * next.y - last.y * next.x) / 2;
        sum->area += area;
        sum->x += area * (last.x + next.x) / 3;
        sum->y += area * (last.y + next.y) / 3;
        sum->square +=
            area * (last.x * (last.x + next.x) + last.y * (last.y + next.y) + next.x * next.x + next.y * next.y) / 6;
        last = next;
    }
}

TEST(mass_matches_numerical_integration) {
    random_t random = {4};
    for (int32_t i = 0; i < 200; i++) {
        p2_hull_t parts[] = {random_hull(&random, 2), random_polygon(&random, 2)};
        p2_mass_sum_t mass = {0};
        moments_t sum = {0};
        for (size_t part = 0; part < P2_LENGTH(parts); part++) {
            p2_mass_add_hull(&mass, &parts[part], 3);
            integrate(&parts[part], &sum);
        }
        assert_near(mass.mass / (3 * sum.area), 1, 1e-4);
        assert_near(mass.center.x, sum.x / sum.area, 1e-4);
        assert_near(mass.center.y, sum.y / sum.area, 1e-4);
        assert_near(mass.inertia / (3 * (sum.square - (sum.x * sum.x + sum.y * sum.y) / sum.area)), 1, 1e-3);
    }
}

TEST(pool_blocks_never_overlap_and_are_reused) {
    enum { BLOCKS = 40, MAX_BYTES = 300 };
    random_t random = {5};
    p2_heap_t heap = {0};
    p2_pool_t pool = {0};
    uint32_t blocks[BLOCKS] = {0}, sizes[BLOCKS] = {0};
    for (int32_t round = 0; round < 5000; round++) {
        uint8_t slot = (uint8_t)random_below(&random, BLOCKS), bytes[MAX_BYTES], zeros[MAX_BYTES] = {0};
        memset(bytes, slot + 1, sizeof bytes);
        if (sizes[slot]) assert_memory_equal(p2_pool_read(&pool, blocks[slot]), bytes, sizes[slot]);
        p2_pool_free(&pool, blocks[slot], sizes[slot]);
        sizes[slot] = (uint32_t)random_below(&random, MAX_BYTES);
        assert_true(p2_pool_reserve(&heap, &pool, p2_pool_units(sizes[slot])));
        blocks[slot] = p2_pool_take(&pool, sizes[slot]);
        if (sizes[slot]) assert_memory_equal(p2_pool_read(&pool, blocks[slot]), zeros, sizes[slot]);
        p2_pool_write(&pool, blocks[slot], 0, bytes, sizes[slot]);
    }
    assert_in_range(pool.units.count, 1, 2 * BLOCKS * p2_pool_units(MAX_BYTES));
    P2_FREE(&heap, &pool.units);
    P2_FREE(&heap, &pool.pages.stamps);
    P2_FREE(&heap, &pool.pages.edited);
}

TEST(the_cells_under_bounds_include_all_that_they_overlap) {
    const p2_map_t map = {.corner = {-3, -2}, .cell_size = {0.7f, 0.5f}, .columns = 9, .rows = 8};
    random_t random = {6};
    for (int32_t i = 0; i < 300; i++) {
        p2_frame_t frame = {random_vec2(&random, 2), p2_rotation_by(i % 2 == 0 ? 0 : (float)i)};
        p2_transform_t transform = {{frame.offset.x, frame.offset.y}, frame.rotation};
        p2_vec2_t lower = random_vec2(&random, 4);
        p2_hull_t box, tile;
        p2_hull_set_box(&box, lower, p2_add(lower, p2_vec2(1.5f, 0.3f)));
        p2_cell_range_t range = p2_cells_under(&map, transform, p2_hull_bounds(&box, p2_point(0, 0)));
        for (uint32_t cell = 0; cell < map.columns * map.rows; cell++) {
            int32_t column = (int32_t)(cell % map.columns), row = (int32_t)(cell / map.columns);
            p2_hull_set_box(&tile, p2_cell_corner(&map, cell), p2_add(p2_cell_corner(&map, cell), map.cell_size));
            p2_hull_place(&tile, &tile, frame);
            double distance = reference_distance(&box, &tile);
            bool is_listed = column >= range.first_column && column <= range.last_column && row >= range.first_row &&
                             row <= range.last_row;
            assert_in_range(is_listed, distance < 0, distance < (i % 2 == 0 ? 1e-4 : 1));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polygon_cleans_to_the_same_corners_however_it_is_listed),
        cmocka_unit_test(a_dent_or_a_twist_is_concave),
        cmocka_unit_test(wrapping_keeps_every_point_inside_strict_corners),
        cmocka_unit_test(mass_matches_numerical_integration),
        cmocka_unit_test(pool_blocks_never_overlap_and_are_reused),
        cmocka_unit_test(the_cells_under_bounds_include_all_that_they_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
