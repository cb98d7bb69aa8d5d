#include "narrowphase/surface.h"

#include "narrowphase/distance.h"

/* P2_MAX_MARGIN, the widest speculative margin, in units of P2_FLUSH. A hull that is deeper did not slide in. */
#define MAX_DEPTH 20
/* The sine of 3 degrees: the tilt of a body that rocks or settles. With less, two surfaces that lie on each other lose
 * their contact; with more, a hidden corner makes a ghost collision. */
#define NEARLY_FLAT 0.05f
#define ON_FACE 1e-4f /* the sine between a face and a normal that was made from it, with room for rounding */

/* Most points are well outside one face, or inside all, and need no distance. */
static bool touches(const p2_hull_t *hull, p2_vec2_t point, float tolerance) {
    float reach = 2 * tolerance + hull->radius;
    bool is_inside = hull->count > 2;
    for (uint32_t i = 0; hull->count > 1 && i < hull->count; i++) {
        p2_vec2_t edge = p2_sub(hull->points[p2_after(i, hull->count)], hull->points[i]);
        float outside = p2_cross(p2_sub(point, hull->points[i]), edge);
        if (outside > 0 && outside * outside > reach * reach * p2_dot(edge, edge)) return false;
        is_inside &= outside < 0;
    }
    if (is_inside) return true;
    p2_hull_t probe;
    p2_hull_set_circle(&probe, point, 0);
    return p2_separation(&probe, hull).distance <= tolerance;
}

/* How steeply the neighbours at a point of the hull reach past the hull: the sine of their angle with its supporting
 * plane, or 0. A step within the tolerance is never steep. */
static float overhang(const p2_surface_t *surface, p2_vec2_t point, p2_vec2_t outward) {
    p2_vec2_t core = surface->hull->points[p2_support_vertex(surface->hull, outward)];
    float steepest = 0;
    for (uint32_t i = 0; i < surface->neighbor_count; i++) {
        const p2_hull_t *other = &surface->neighbors[i];
        p2_vec2_t reach = p2_sub(other->points[p2_support_vertex(other, outward)], core);
        float beyond = p2_dot(reach, outward) + (other->radius - surface->hull->radius);
        if (beyond > 0 && touches(other, point, surface->flush))
            steepest = p2_max(steepest, beyond / p2_max(p2_norm(reach), p2_max(beyond, surface->flush / NEARLY_FLAT)));
    }
    return steepest;
}

/* At the point of a contact, or at the corner that leads there: clipping and rounding can put the two apart. */
static float overhang_at_contact(const p2_surface_t *surface, p2_vec2_t point, p2_vec2_t outward) {
    const p2_hull_t *hull = surface->hull;
    p2_vec2_t corner = p2_mul_add(hull->points[p2_support_vertex(hull, outward)], outward, hull->radius);
    float sine = overhang(surface, corner, outward);
    return p2_norm(p2_sub(point, corner)) > surface->flush ? p2_max(sine, overhang(surface, point, outward)) : sine;
}

/* A face's own axes: x runs along it from its first corner, and y out of it. */
typedef struct {
    p2_vec2_t start, normal;
    float length;
} face_t;

static face_t face_of(const p2_hull_t *hull, uint32_t index) {
    p2_vec2_t start = hull->points[index], end = hull->points[p2_after(index, hull->count)];
    p2_vec2_t normal = p2_outward(start, end);
    return (face_t){start, normal, p2_cross(normal, p2_sub(end, start))};
}

static p2_vec2_t to_face(const face_t *face, p2_vec2_t point) {
    p2_vec2_t offset = p2_sub(point, face->start);
    return p2_vec2(p2_cross(face->normal, offset), p2_dot(face->normal, offset));
}

static p2_vec2_t from_face(const face_t *face, float x, float y) {
    return p2_mul_add(p2_mul_add(face->start, p2_perp(face->normal), x), face->normal, y);
}

/* Whether a segment lies between the point and `viewer`, and beside the point. */
static bool screens(const p2_hull_t *segment, p2_vec2_t point, p2_vec2_t viewer) {
    face_t line = face_of(segment, 0);
    p2_vec2_t at = to_face(&line, point);
    return at.x > 0 && at.x < line.length && at.y * to_face(&line, viewer).y < 0;
}

/* The test is twice the tolerance in from the face's ends and out from the face, so as to be clear of a neighbour that
 * only meets it at an angle. A solid one holds that point or, however sharp a wedge it is, lies against the face there.
 * A segment has no inside, but screens what is behind it. */
static bool is_covered_at(const p2_surface_t *surface, const face_t *face, float x, p2_vec2_t viewer) {
    float flush = surface->flush, radius = surface->hull->radius, inset = p2_min(2 * flush, face->length / 2);
    x = p2_clamp(x, inset, face->length - inset);
    p2_vec2_t on = from_face(face, x, radius), outside = from_face(face, x, radius + 2 * flush);
    float level = p2_dot(on, face->normal);
    for (const p2_hull_t *other = surface->neighbors; other < surface->neighbors + surface->neighbor_count; other++) {
        if (p2_hull_support(other, face->normal) <= level + flush) continue;
        bool is_in_front = other->count > 2 && -p2_hull_support(other, p2_neg(face->normal)) > level - flush;
        if ((is_in_front && touches(other, on, flush)) || touches(other, outside, flush) ||
            (other->count == 2 && screens(other, outside, viewer)))
            return true;
    }
    return false;
}

/* At the ends and the middle of the stretch that `other` and `point` lie over, and a little past it: a point in a
 * concave corner meets each face just where the other hides it. A one-way shape's faces stay, so that each of a stack
 * can be stood on. */
static bool is_covered(const p2_surface_t *surface, const face_t *face, p2_vec2_t point, const p2_hull_t *other) {
    if (!surface->neighbor_count || !p2_is_zero(surface->sidedness.one_way)) return false;
    float low = to_face(face, point).x, high = low;
    for (uint32_t i = 0; i < other->count; i++) {
        float x = to_face(face, other->points[i]).x;
        low = p2_min(low, x), high = p2_max(high, x);
    }
    low = p2_clamp(low - 3 * surface->flush, 0, face->length),
    high = p2_clamp(high + 3 * surface->flush, 0, face->length);
    p2_vec2_t viewer = p2_hull_middle(other);
    return is_covered_at(surface, face, (low + high) / 2, viewer) &&
           (high - low < surface->flush ||
            (is_covered_at(surface, face, low, viewer) && is_covered_at(surface, face, high, viewer)));
}

bool p2_surface_hides(const p2_surface_t *surface, p2_vec2_t outward, p2_vec2_t point, const p2_hull_t *other) {
    const p2_hull_t *hull = surface->hull;
    if (!surface->neighbor_count) return false;
    for (uint32_t i = 0; hull->count > 1 && i < hull->count; i++) {
        p2_vec2_t edge = p2_sub(hull->points[p2_after(i, hull->count)], hull->points[i]);
        if (fabsf(p2_dot(edge, outward)) >= ON_FACE * p2_cross(outward, edge)) continue;
        face_t face = face_of(hull, i);
        return is_covered(surface, &face, point, other);
    }
    return overhang_at_contact(surface, point, outward) > 0;
}

bool p2_is_on_far_side(const p2_surface_t *surface, p2_vec2_t outward, const p2_surface_t *other) {
    bool goes_by_middle =
        surface->hull->count == 2 && (!other->neighbor_count || !p2_is_zero(surface->sidedness.front));
    return goes_by_middle && p2_dot(p2_sub(p2_hull_middle(other->hull), p2_hull_middle(surface->hull)), outward) < 0;
}

/* A hull that is wholly behind a face has come from another side, unless its middle is in that very part. */
static bool may_leave_by(const p2_surface_t *owner, const face_t *face, const p2_surface_t *other) {
    float level = p2_dot(face->start, face->normal) + owner->hull->radius;
    if (touches(owner->hull, p2_hull_middle(other->hull), owner->flush) && owner->hull->count > 2) return true;
    return p2_hull_support(other->hull, face->normal) > level && !p2_is_on_far_side(owner, face->normal, other);
}

/* The hull's lowest corner, and the far end of the flatter edge from it, in the face's axes. */
static void find_incident_edge(const face_t *face, const p2_hull_t *hull, p2_vec2_t *low, p2_vec2_t *high) {
    uint32_t lowest = p2_support_vertex(hull, p2_neg(face->normal));
    *low = to_face(face, hull->points[lowest]);
    p2_vec2_t before = p2_sub(to_face(face, hull->points[p2_before(lowest, hull->count)]), *low),
              after = p2_sub(to_face(face, hull->points[p2_after(lowest, hull->count)]), *low);
    *high = p2_add(*low, before.y * fabsf(after.x) < after.y * fabsf(before.x) ? before : after);
}

/* Whether the face, past its end, is under a neighbour as far as `x`. Beyond a solid one it would come out into the air
 * again. A segment has no inside, and hides all that is behind it. */
static bool goes_under_neighbor(const p2_surface_t *owner, const face_t *face, float end, float x) {
    float radius = owner->hull->radius;
    if (!(overhang(owner, from_face(face, end, radius), face->normal) > 0)) return false;
    for (const p2_hull_t *other = owner->neighbors; other < owner->neighbors + owner->neighbor_count; other++)
        if (other->count == 2 || touches(other, from_face(face, x, radius), owner->flush)) return true;
    return false;
}

/* From the face's owner to the other side. In a concave corner the face goes on under the neighbour, and so can be met
 * in good time by what is in front of it. False if the other side is past an end; the point is then under its lowest
 * corner. */
static bool clip_to_face(const p2_surface_t *owner, const face_t *face, const p2_hull_t *other,
                         p2_hull_manifold_t *manifold) {
    p2_vec2_t low, high;
    find_incident_edge(face, other, &low, &high);
    float radius = owner->hull->radius, begin = 0, end = face->length;
    float left = p2_min(low.x, high.x), right = p2_max(low.x, high.x);
    /* What is sunk but wholly past an end did not slide in over this face: it may be in a notch beside it. */
    bool is_over = right >= begin && left <= end;
    bool is_in_front = low.y - radius - other->radius > (is_over ? -MAX_DEPTH * owner->flush : -owner->flush);
    if (is_in_front && left < begin && goes_under_neighbor(owner, face, begin, p2_min(low.x, begin))) begin = -P2_HUGE;
    if (is_in_front && right > end && goes_under_neighbor(owner, face, end, p2_max(low.x, end))) end = P2_HUGE;
    bool meets = right >= begin && left <= end;
    float first = meets ? p2_clamp(low.x, begin, end) : low.x, span = meets ? p2_clamp(high.x, begin, end) - first : 0;
    bool is_perpendicular = right - left <= ON_FACE * (high.y - low.y);
    float slope = is_perpendicular ? 0 : (high.y - low.y) / (high.x - low.x);
    float separation = low.y + slope * (first - low.x) - radius - other->radius;
    bool is_lone = is_perpendicular || fabsf(span) <= ON_FACE * (right - left);
    *manifold = (p2_hull_manifold_t){face->normal, from_face(face, first, radius), is_lone ? 0 : span, separation,
                                     is_lone ? P2_HUGE : separation + slope * span};
    return meets;
}

/* Whether a corner that is past the face's end comes down on the face. A speculative contact at a join can be a ghost
 * on both sides of it, and must be found again on one. */
static bool lands_on(const p2_surface_t *owner, const face_t *face, const p2_surface_t *other,
                     const p2_hull_manifold_t *m) {
    p2_vec2_t travel = p2_sub(other->travel, owner->travel);
    float descent = -p2_dot(travel, face->normal);
    if (!(m->separation > 0 && m->separation < descent)) return false;
    float x = to_face(face, p2_mul_add(m->point, travel, m->separation / descent)).x;
    return x > -owner->flush && x < face->length + owner->flush;
}

static bool is_segment(const p2_hull_t *hull) { return hull->count == 2 && hull->radius == 0; }

static bool is_pierced(const p2_surface_t *owner, const face_t *face, const p2_hull_t *other) {
    p2_hull_t edge;
    p2_hull_set_circle(&edge, face->start, owner->hull->radius);
    edge.points[edge.count++] = from_face(face, face->length, 0);
    return p2_separation(&edge, other).distance < 0;
}

/* Of a face and the corner that is deep behind it. Each side's neighbours are known only within the other's bounds, so
 * a face or corner that is elsewhere may be hidden. That does no harm for a corner that is still inside the solid. */
static bool is_known_to_be_exposed(const p2_surface_t *owner, const face_t *face, const p2_surface_t *other,
                                   p2_vec2_t corner) {
    bool is_inside = !other->neighbor_count || touches(owner->hull, corner, owner->flush);
    for (uint32_t i = 0; !is_inside && i < owner->neighbor_count; i++)
        is_inside = touches(&owner->neighbors[i], corner, owner->flush);
    if (!is_inside || !owner->neighbor_count) return is_inside;
    p2_bounds_t bounds = p2_hull_bounds(other->hull, p2_point(0, 0));
    p2_hull_t box;
    p2_hull_set_box(&box, p2_narrowed(bounds.lower), p2_narrowed(bounds.upper));
    return is_pierced(owner, face, &box);
}

/* As a stake is into the ground, which may go on for any distance past the neighbours that are known. */
static bool is_driven_into(const p2_surface_t *owner, const face_t *face, const p2_surface_t *other) {
    return owner->is_ground && !other->neighbor_count &&
           to_face(face, p2_hull_middle(other->hull)).y > -MAX_DEPTH * owner->flush;
}

typedef struct {
    float separation;
    const p2_surface_t *owner;
    bool meets;
    bool is_entry; /* the face is the one that the other side came in by */
    p2_hull_manifold_t manifold;
} axis_t;

/* From the face to the deepest of them, or 0 if none is behind it. */
static float separation_with_neighbors(const p2_surface_t *surface, const face_t *face, float radius) {
    float level = p2_dot(face->start, face->normal) + radius, separation = 0;
    for (uint32_t i = 0; i < surface->neighbor_count; i++)
        separation = p2_min(separation, -p2_hull_support(&surface->neighbors[i], p2_neg(face->normal)) - level);
    return separation;
}

/* The separating axis test, over the exposed faces. One must beat `best` by `bias`. A face that the other side's
 * neighbours reach further through is theirs to meet, and only raises `*left_to_neighbors`. */
static void try_faces(const p2_surface_t *owner, const p2_surface_t *other, float bias, axis_t *best,
                      float *left_to_neighbors) {
    const p2_hull_t *hull = other->hull;
    float to_beat = best->separation + bias;
    for (uint32_t i = 0; owner->hull->count > 1 && i < owner->hull->count; i++) {
        face_t face = face_of(owner->hull, i);
        p2_vec2_t inward = p2_neg(face.normal), deepest = hull->points[p2_support_vertex(hull, inward)];
        float separation = to_face(&face, deepest).y - hull->radius - owner->hull->radius;
        if (separation <= to_beat || !p2_is_solid_toward(owner->sidedness, face.normal) ||
            !p2_is_solid_toward(other->sidedness, inward) || !may_leave_by(owner, &face, other) ||
            is_covered(owner, &face, deepest, hull))
            continue;
        p2_hull_manifold_t m;
        bool meets = clip_to_face(owner, &face, hull, &m) || lands_on(owner, &face, other, &m);
        p2_vec2_t point = p2_mul_add(m.point, m.normal, m.separation);
        bool is_stuck = false;
        if (m.separation < -MAX_DEPTH * owner->flush && !is_segment(owner->hull) && !is_segment(hull)) {
            if (!is_known_to_be_exposed(owner, &face, other, point)) continue;
            is_stuck = owner->neighbor_count && is_pierced(owner, &face, hull);
        }
        meets |= is_stuck; /* a slanted plank has its lowest corner under a neighbour */
        bool is_entry = is_stuck && is_driven_into(owner, &face, other);
        /* Two surfaces that lie nearly flat on each other hide all of each other's corners, and must meet somewhere. */
        float sine = overhang_at_contact(other, point, inward);
        if (sine > NEARLY_FLAT)
            *left_to_neighbors =
                p2_max(*left_to_neighbors, separation_with_neighbors(other, &face, owner->hull->radius));
        if (sine > 0)
            separation = p2_min(separation, 0) - sine * p2_min(face.length, p2_hull_max_extent(hull, deepest));
        if (sine <= NEARLY_FLAT && separation > to_beat)
            *best = (axis_t){separation, owner, meets, is_entry, m}, to_beat = separation;
    }
}

bool p2_collide_surfaces(const p2_surface_t *a, const p2_surface_t *b, p2_hull_manifold_t *manifold) {
    axis_t best = {.separation = -P2_HUGE};
    float left_to_neighbors = -P2_HUGE;
    try_faces(b, a, 0, &best, &left_to_neighbors);
    try_faces(a, b, a->flush, &best, &left_to_neighbors);
    /* Else a piece that is sunk beside a deeper one would be sent out by the far side. More may lie past the
     * neighbours, so they are taken for twice as deep. */
    if (!best.is_entry && best.separation < 2 * left_to_neighbors - MAX_DEPTH * a->flush) return false;
    p2_hull_manifold_t m = best.manifold;
    *manifold = best.owner == a ? m
                                : (p2_hull_manifold_t){p2_neg(m.normal), p2_mul_add(m.point, m.normal, m.separation),
                                                       -m.span, m.separation, m.second_separation};
    /* Two parts that barely overlap came in through the neighbours of one, which hold the contact, or only touch at
     * hidden corners. A face that is far behind them is no way out. */
    float deep = -MAX_DEPTH * a->flush;
    return best.meets && (best.separation > deep || p2_separation(a->hull, b->hull).distance < deep / 2);
}

/* The least overlap will not do: beside a join it is sideways, however deep the hull is. */
static float depth_under_top(const p2_hull_t *part, p2_vec2_t up, const p2_hull_t *other) {
    face_t top = face_of(part, 0);
    for (uint32_t i = 1; i < part->count; i++) {
        face_t face = face_of(part, i);
        if (p2_dot(face.normal, up) > p2_dot(top.normal, up)) top = face;
    }
    p2_surface_t alone = {.hull = part};
    p2_hull_manifold_t manifold;
    return clip_to_face(&alone, &top, other, &manifold) ? -manifold.separation : 0;
}

float p2_depth_in_neighbors(const p2_surface_t *surface, const p2_hull_t *other) {
    p2_vec2_t up = surface->sidedness.one_way;
    float top = p2_hull_support(surface->hull, up), depth = 0;
    for (const p2_hull_t *next = surface->neighbors; next < surface->neighbors + surface->neighbor_count; next++) {
        bool is_stacked = next->count > 2 && -p2_hull_support(next, p2_neg(up)) > top - surface->flush;
        float overlap = is_stacked ? 0 : -p2_separation(other, next).distance;
        bool is_level = next->count > 1 && fabsf(p2_hull_support(next, up) - top) <= surface->flush;
        depth = p2_max(depth, overlap > 0 && is_level ? depth_under_top(next, up, other) : overlap);
    }
    return depth;
}
