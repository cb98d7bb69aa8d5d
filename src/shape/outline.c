/* Convex decomposition: the sweep's thin triangles are flipped to Delaunay, and then merged into convex pieces. */
#include "core/sort.h"
#include "shape/outline_parts.h"

#include <float.h>

/* Flipping can take quadratic time, and only improves shapes, so it may stop short. */
enum { FLIPS_PER_HALF_EDGE = 32 };

static bool is_inner(const p2_mesh_t *mesh, uint32_t side) {
    return mesh->sides[side].inside && mesh->sides[side ^ 1].inside;
}

/* Whether `d` is, beyond any doubt from rounding, in the circle through an anticlockwise triangle. */
static bool is_in_circle(const p2_vec2_t corners[3], p2_vec2_t d) {
    double x[3], y[3], sum = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        x[i] = (double)corners[i].x - d.x;
        y[i] = (double)corners[i].y - d.y;
    }
    for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        double lift = x[i] * x[i] + y[i] * y[i], left = x[j] * y[k], right = y[j] * x[k];
        sum += lift * (left - right);
        size += lift * (fabs(left) + fabs(right));
    }
    return sum > 16 * DBL_EPSILON * size;
}

static bool should_flip(const p2_mesh_t *mesh, uint32_t side) {
    p2_vec2_t corners[] = {p2_mesh_origin(mesh, side), p2_mesh_origin(mesh, side ^ 1),
                           p2_mesh_origin(mesh, mesh->sides[side].previous)};
    return is_in_circle(corners, p2_mesh_origin(mesh, mesh->sides[side ^ 1].previous));
}

/* `around` is the quadrilateral's sides, from the one after `side`. */
static void flip(p2_mesh_t *mesh, uint32_t side, const uint32_t around[4]) {
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t diagonal = side ^ half, first = around[2 * half + 1], second = around[(2 * half + 2) % 4];
        mesh->sides[diagonal].origin = mesh->sides[second ^ 1].origin;
        p2_mesh_link(mesh, diagonal, first);
        p2_mesh_link(mesh, first, second);
        p2_mesh_link(mesh, second, diagonal);
    }
}

/* Lawson's flips, to the constrained Delaunay triangulation: the one whose smallest angles are largest. */
static bool make_delaunay(p2_mesh_t *mesh, p2_arena_t *arena) {
    uint32_t *stack = P2_TAKE(arena, uint32_t, mesh->count / 2), depth = 0;
    bool *waiting = P2_TAKE(arena, bool, mesh->count / 2);
    if (!stack || !waiting) return false;
    for (uint32_t side = 0; side < mesh->count; side += 2) {
        waiting[side / 2] = is_inner(mesh, side);
        if (waiting[side / 2]) stack[depth++] = side;
    }
    for (uint32_t budget = FLIPS_PER_HALF_EDGE * mesh->count; depth && budget;) {
        uint32_t side = stack[--depth];
        waiting[side / 2] = false;
        if (!should_flip(mesh, side)) continue;
        const p2_half_edge_t *left = &mesh->sides[side], *right = &mesh->sides[side ^ 1];
        uint32_t around[] = {left->next, left->previous, right->next, right->previous};
        flip(mesh, side, around);
        budget--;
        for (int i = 0; i < 4; i++) {
            if (waiting[around[i] / 2] || !is_inner(mesh, around[i])) continue;
            waiting[around[i] / 2] = true;
            stack[depth++] = around[i];
        }
    }
    return true;
}

/* Faces as disjoint sets of sides. */
typedef struct {
    uint32_t parent;
    uint32_t corners; /* at the root; points along a straight edge are not counted */
} face_t;

static uint32_t find_face(face_t *faces, uint32_t side) {
    while (faces[side].parent != side) side = faces[side].parent = faces[faces[side].parent].parent;
    return side;
}

static int turn_between(const p2_mesh_t *mesh, uint32_t side, uint32_t next) {
    return p2_outline_turn(p2_mesh_origin(mesh, side), p2_mesh_origin(mesh, next), p2_mesh_origin(mesh, next ^ 1));
}

/* The turn that would be left at the origin of `side` without its edge. */
static int turn_without(const p2_mesh_t *mesh, uint32_t side) {
    uint32_t before = mesh->sides[side].previous, after = mesh->sides[side ^ 1].next;
    return before == (after ^ 1) ? -1 : turn_between(mesh, before, after);
}

/* Removes the edge if the face that is left is convex and has few enough corners. Returns whether it did. */
static bool join_across(p2_mesh_t *mesh, face_t *faces, uint32_t side) {
    int start = turn_without(mesh, side), end = turn_without(mesh, side ^ 1);
    uint32_t left = find_face(faces, side), right = find_face(faces, side ^ 1);
    if (start < 0 || end < 0) return false;
    uint32_t corners = faces[left].corners + faces[right].corners + (uint32_t)(start + end) - 4;
    if (corners > P2_PIECE_POINTS) return false;
    faces[right].parent = left;
    faces[left].corners = corners;
    for (uint32_t half = 0; half < 2; half++) {
        p2_mesh_link(mesh, mesh->sides[side ^ half].previous, mesh->sides[side ^ half ^ 1].next);
        mesh->sides[side ^ half].inside = false;
    }
    return true;
}

/* Hertel and Mehlhorn's method. Long edges go first, so that the cuts which stay are short. */
static bool join_triangles(p2_mesh_t *mesh, p2_arena_t *arena, uint32_t *face_count) {
    face_t *faces = P2_TAKE(arena, face_t, mesh->count);
    p2_keyed_t *cuts = P2_TAKE(arena, p2_keyed_t, mesh->count);
    if (!faces || !cuts) return false;
    uint32_t cut_count = 0, inside_count = 0;
    for (uint32_t side = 0; side < mesh->count; side++) {
        const p2_half_edge_t *at = &mesh->sides[side];
        faces[side] = (face_t){p2_min_u(side, p2_min_u(at->next, at->previous)), 3};
        inside_count += at->inside;
        if (side % 2 || !is_inner(mesh, side)) continue;
        float length = p2_norm(p2_sub(p2_mesh_origin(mesh, side), p2_mesh_origin(mesh, side ^ 1)));
        cuts[cut_count++] = (p2_keyed_t){~p2_float_key(length), side, 0, side};
    }
    cuts = p2_sort(cuts, cuts + cut_count, cut_count);
    *face_count = inside_count / 3;
    for (uint32_t i = 0; i < cut_count; i++) *face_count -= join_across(mesh, faces, cuts[i].value);
    return true;
}

static bool starts_at_corner(const p2_mesh_t *mesh, uint32_t side) {
    return turn_between(mesh, mesh->sides[side].previous, side) != 0;
}

/* Reads the face from a side that starts at a corner, and marks its sides as done. */
static p2_piece_t read_piece(const p2_mesh_t *mesh, uint32_t side, bool *done) {
    p2_piece_t piece = {.internal_edges = 0};
    for (uint32_t edge_bit = 0; !done[side]; side = mesh->sides[side].next) {
        if (starts_at_corner(mesh, side)) {
            edge_bit = 1u << piece.count;
            piece.internal_edges |= edge_bit;
            piece.points[piece.count++] = p2_mesh_origin(mesh, side);
        }
        if (!is_inner(mesh, side)) piece.internal_edges &= ~edge_bit;
        done[side] = true;
    }
    return piece;
}

/* The ways to read an outline, in the order that they are tried while edges cross. Smoothing can move an edge by a
 * hair, across a point that only touched it, so it has no say in what crosses. */
typedef enum { SMOOTHED, EXACT, SNAPPED, SNAPPED_WIDELY } reading_t;

/* Scaling and moving round each coordinate twice, which parts a corner from an edge by up to 2 sqrt(2) epsilons of the
 * largest coordinate, and smoothing adds 2. A sprite that was scaled in its sheet and then centred keeps the rounding
 * of its place there: the wide tolerance allows for a place 16 of its own sizes out, at 2 epsilons each. */
static float snap_tolerance(const p2_geometry_t *outline, bool wide) {
    p2_bounds_t bounds = p2_points_bounds(outline->points, (uint32_t)outline->point_count);
    p2_vec2_t lower = p2_narrowed(bounds.lower), upper = p2_narrowed(bounds.upper);
    p2_vec2_t far = p2_upper(upper, p2_neg(lower)), size = p2_sub(upper, lower);
    return FLT_EPSILON * (5 * p2_max(far.x, far.y) + (wide ? 32 * p2_max(size.x, size.y) : 0));
}

/* Leaves the error empty if the outline has no such reading. */
static bool triangulate_as(const p2_geometry_t *outline, reading_t reading, p2_arena_t *arena, p2_mesh_t *mesh,
                           p2_error_t *error) {
    p2_outline_edges_t edges;
    float tolerance = reading >= SNAPPED ? snap_tolerance(outline, reading == SNAPPED_WIDELY) : 0;
    if (!p2_outline_clean(outline, reading != EXACT, tolerance, arena, &edges, error)) return false;
    if (reading >= SNAPPED && !p2_outline_snap(&edges, (uint32_t)outline->point_count, tolerance, arena))
        return arena->failed && p2_refuse_memory(error);
    return p2_outline_triangulate(&edges, arena, mesh, error);
}

/* The last refusal is the one to report, as it names a crossing that rounding does not explain. */
static bool triangulate(const p2_geometry_t *outline, p2_arena_t *arena, p2_mesh_t *mesh, p2_error_t *error) {
    p2_arena_t mark = *arena;
    p2_error_t last = {.status = P2_ERROR_SELF_INTERSECTING};
    for (int reading = SMOOTHED; reading <= SNAPPED_WIDELY && last.status == P2_ERROR_SELF_INTERSECTING; reading++) {
        p2_error_t refusal = {.status = P2_OK};
        p2_arena_rewind(arena, &mark);
        if (triangulate_as(outline, (reading_t)reading, arena, mesh, &refusal)) return true;
        if (refusal.status) last = refusal;
    }
    p2_refuse(error, last.status, "%s", last.text);
    return false;
}

bool p2_outline_split(const p2_geometry_t *outline, p2_arena_t *arena, p2_piece_t **pieces, uint32_t *count,
                      p2_error_t *error) {
    p2_mesh_t mesh;
    uint32_t face_count = 0;
    if (!triangulate(outline, arena, &mesh, error)) return false;
    if (!make_delaunay(&mesh, arena) || !join_triangles(&mesh, arena, &face_count)) return p2_refuse_memory(error);
    if (!face_count) return p2_refuse(error, P2_ERROR_COLLINEAR, "the outline's points and holes enclose nothing");

    bool *done = P2_TAKE_ZEROED(arena, bool, mesh.count);
    *pieces = P2_TAKE(arena, p2_piece_t, face_count);
    if (!done || !*pieces) return p2_refuse_memory(error);
    *count = 0;
    for (uint32_t side = 0; side < mesh.count; side++)
        if (mesh.sides[side].inside && !done[side] && starts_at_corner(&mesh, side))
            (*pieces)[(*count)++] = read_piece(&mesh, side, done);
    P2_ASSERT(*count == face_count);
    return true;
}
