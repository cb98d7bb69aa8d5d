/* From a solid geometry to rings. */
#include "shape/clip.h"
#include "shape/geometry.h"

/* To a full turn. A chord then sags by 1 - cos(pi / 32), or 0.48%, of the radius, and a circle loses 0.64% of its area.
 */
enum { CHORDS = 32 };

/* Writes the arc about one corner of a rounded hull, and returns its number of points. */
static uint32_t write_arc(const p2_hull_t *hull, uint32_t corner, uint32_t per_turn, p2_vec2_t *points) {
    p2_vec2_t first = {1, 0}, last = first;
    float angle = (float)P2_TURN;
    if (hull->count > 1) {
        first = p2_face_normal(hull, p2_before(corner, hull->count)), last = p2_face_normal(hull, corner);
        angle = p2_arctangent(fabsf(p2_cross(first, last)), p2_dot(first, last));
    }
    /* Rounds up, but for a hundredth of a chord, lest rounding give a right angle one more. */
    uint32_t chords = (uint32_t)(angle * (float)(per_turn / P2_TURN) + 0.99f);
    for (uint32_t i = 0; i <= chords; i++) {
        p2_vec2_t normal = i < chords ? p2_rotate(p2_rotation_by(angle * (float)i / (float)chords), first) : last;
        points[i] = p2_mul_add(hull->points[corner], normal, hull->radius);
    }
    return chords + (hull->count > 1);
}

p2_ring_t p2_hull_ring(const p2_hull_t *hull, uint32_t chords, p2_arena_t *arena) {
    /* No arc passes a full turn. Rounding can bend a hull's corners either way, so their sum has no such bound. */
    p2_vec2_t *points = P2_TAKE(arena, p2_vec2_t, (size_t)(chords + 1) * hull->count);
    uint32_t count = 0;
    for (uint32_t i = 0; points && i < hull->count; i++) {
        if (hull->radius > 0) count += write_arc(hull, i, chords, points + count);
        else points[count++] = hull->points[i];
    }
    return (p2_ring_t){points, count, 0};
}

p2_ring_t p2_outline_ring(const p2_geometry_t *outline, uint32_t index) {
    int32_t begin = index ? outline->hole_starts[index - 1] : 0;
    int32_t end = (int32_t)index < outline->hole_count ? outline->hole_starts[index] : outline->point_count;
    return (p2_ring_t){outline->points + begin, (uint32_t)(end - begin), p2_flag_if(index > 0, P2_RING_HOLE)};
}

/* Trapezoids down to the level of the first point. */
double p2_ring_area(const p2_ring_t *ring) {
    if (ring->count < 3) return 0;
    double area = 0, level = 2 * (double)ring->points[0].y;
    p2_point_t from = p2_widened(ring->points[ring->count - 1]);
    for (uint32_t i = 0; i < ring->count; i++) {
        p2_point_t to = p2_widened(ring->points[i]);
        area += (from.x - to.x) * (from.y + to.y - level);
        from = to;
    }
    return area / 2;
}

static bool add_ring(p2_clip_input_t *input, p2_ring_t ring, uint32_t role, p2_arena_t *arena, p2_error_t *error) {
    ring.role += role;
    return (ring.points && P2_PUSH(arena, &input->rings, ring)) || p2_refuse_memory(error);
}

static bool add_outline(p2_clip_input_t *input, const p2_geometry_t *outline, uint32_t role, float metre,
                        p2_arena_t *arena, p2_error_t *error) {
    if (!p2_check_path(outline, metre, error)) return false;
    for (uint32_t i = 0; i <= (uint32_t)outline->hole_count; i++)
        if (!add_ring(input, p2_outline_ring(outline, i), role, arena, error)) return false;
    return true;
}

bool p2_clip_add_operand(p2_clip_input_t *input, const p2_geometry_t *geometry, uint32_t role, float metre,
                         p2_arena_t *arena, p2_error_t *error) {
    if (geometry->type == P2_GEOMETRY_OUTLINE) return add_outline(input, geometry, role, metre, arena, error);
    if (geometry->type == P2_GEOMETRY_SEGMENT) return p2_refuse(error, P2_ERROR_WRONG_TYPE, "a segment has no area");
    p2_hull_t hull;
    return p2_geometry_to_hull(geometry, metre, &hull, error) &&
           add_ring(input, p2_hull_ring(&hull, CHORDS, arena), role, arena, error);
}
