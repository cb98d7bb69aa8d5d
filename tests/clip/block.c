#include "block.h"

#include <stdlib.h>

static int32_t ring_start(const p2_geometry_t *outline, int32_t ring) {
    return ring > outline->hole_count ? outline->point_count : ring ? outline->hole_starts[ring - 1] : 0;
}

typedef struct edge_t {
    p2_vec2_t from, to;
    int32_t ring;
} edge_t;

/* Takes the last edge's ring as a hint. */
static edge_t edge_at(const p2_geometry_t *outline, int32_t index, int32_t ring) {
    while (index >= ring_start(outline, ring + 1)) ring++;
    int32_t next = index + 1 < ring_start(outline, ring + 1) ? index + 1 : ring_start(outline, ring);
    return (edge_t){outline->points[index], outline->points[next], ring};
}

static double turn(edge_t edge, p2_vec2_t point) {
    return ((double)edge.to.x - edge.from.x) * ((double)point.y - edge.from.y) -
           ((double)edge.to.y - edge.from.y) * ((double)point.x - edge.from.x);
}

double outline_area(const p2_geometry_t *outline) {
    double twice = 0;
    edge_t edge = {.ring = 0};
    for (int32_t i = 0; i < outline->point_count; i++)
        edge = edge_at(outline, i, edge.ring), twice += turn(edge, outline->points[0]);
    return twice / 2;
}

double block_area(block_t block) {
    double area = 0;
    for (int32_t i = 0; i < block.count; i++) area += outline_area(&block.at[i]);
    return area;
}

static bool ring_contains(const p2_geometry_t *outline, int32_t ring, p2_vec2_t point) {
    int32_t winding = 0;
    for (int32_t i = ring_start(outline, ring); i < ring_start(outline, ring + 1); i++) {
        edge_t edge = edge_at(outline, i, ring);
        int32_t rise = (edge.to.y > point.y) - (edge.from.y > point.y);
        if (rise * turn(edge, point) > 0) winding += rise;
    }
    return winding != 0;
}

bool outline_contains(const p2_geometry_t *outline, p2_vec2_t point) {
    for (int32_t ring = 1; ring <= outline->hole_count; ring++)
        if (ring_contains(outline, ring, point)) return false;
    return ring_contains(outline, 0, point);
}

int32_t times_covered(block_t block, p2_vec2_t point) {
    int32_t times = 0;
    for (int32_t i = 0; i < block.count; i++) times += outline_contains(&block.at[i], point);
    return times;
}

double distance_to_edges(const p2_geometry_t *outline, p2_vec2_t point) {
    double least = HUGE_VAL;
    edge_t edge = {.ring = 0};
    for (int32_t i = 0; i < outline->point_count; i++) {
        edge = edge_at(outline, i, edge.ring);
        double dx = (double)edge.to.x - edge.from.x, dy = (double)edge.to.y - edge.from.y;
        double x = (double)point.x - edge.from.x, y = (double)point.y - edge.from.y;
        double along = x * dx + y * dy, share = along <= 0 ? 0 : fmin(along / (dx * dx + dy * dy), 1);
        x -= share * dx, y -= share * dy;
        least = min_or_nan(least, x * x + y * y);
    }
    return sqrt(least);
}

bool has_corner(const p2_geometry_t *outline, p2_vec2_t point) {
    for (int32_t i = 0; i < outline->point_count; i++)
        if (outline->points[i].x == point.x && outline->points[i].y == point.y) return true;
    return false;
}

static void assert_no_crossings(const p2_geometry_t *a, const p2_geometry_t *b) {
    edge_t first = {.ring = 0};
    for (int32_t i = 0; i < a->point_count; i++) {
        first = edge_at(a, i, first.ring);
        edge_t second = {.ring = 0};
        for (int32_t j = 0; j < b->point_count; j++) {
            second = edge_at(b, j, second.ring);
            if (turn(first, second.from) * turn(first, second.to) < 0)
                assert_false(turn(second, first.from) * turn(second, first.to) < 0);
        }
    }
}

void assert_sound(block_t block) {
    enum { MAX_PAIRED_POINTS = 2000 }; /* Trying every pair of edges is quadratic. */
    for (int32_t i = 0; i < block.count; i++) {
        const p2_geometry_t *outline = &block.at[i];
        p2_mass_t mass;
        p2_bounds_t box;
        assert_ok(p2_geometry_mass(outline, 1, &mass, sizeof mass));
        assert_ok(p2_geometry_bounds(outline, IN_PLACE, &box));
        /* Reading smooths each edge by a few epsilons of the greatest coordinate. */
        double far = fmax(fmax(-box.lower.x, box.upper.x), fmax(-box.lower.y, box.upper.y));
        double side = fmax(box.upper.x - box.lower.x, box.upper.y - box.lower.y);
        assert_above(outline_area(outline), DBL_MIN);
        assert_near(mass.mass, outline_area(outline), 4 * FLT_EPSILON * far * side * outline->point_count);
        for (int32_t j = 0; j <= i && outline->point_count <= MAX_PAIRED_POINTS; j++)
            assert_no_crossings(outline, &block.at[j]);
    }
}

void assert_block(block_t block, int32_t outlines, int32_t holes, int32_t points, double area) {
    int32_t hole_count = 0, point_count = 0;
    for (int32_t i = 0; i < block.count; i++)
        hole_count += block.at[i].hole_count, point_count += block.at[i].point_count;
    assert_int_equal(block.count, outlines);
    assert_int_equal(hole_count, holes);
    assert_int_equal(point_count, points);
    assert_percent(block_area(block), area, 0.01);
    free(block.at);
}

block_t clip(p2_clip_operation_t operation, p2_geometry_t a, const p2_geometry_t *b, p2_transform_t transform) {
    block_t block = {NULL, 0};
    size_t needed = 0;
    assert_ok(p2_geometry_clip(operation, &a, b, transform, NULL, sizeof a, 0, &needed, &block.count));
    block.at = malloc(needed + 1);
    assert_ok(p2_geometry_clip(operation, &a, b, transform, block.at, sizeof a, needed, NULL, &block.count));
    assert_sound(block);
    return block;
}
