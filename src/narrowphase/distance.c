/* The signed distance between two hulls: separating axes, and then closest points if they are apart. */
#include "narrowphase/distance.h"

/* The face of `owner` that `other` is farthest in front of, ignoring radii. The point is other's. */
static p2_separation_t best_face(const p2_hull_t *owner, const p2_hull_t *other, uint32_t *index) {
    p2_separation_t best = {-P2_HUGE, {0, 1}, other->points[0]};
    for (uint32_t i = 0; owner->count > 1 && i < owner->count; i++) {
        p2_separation_t face = {
            P2_HUGE, p2_outward(owner->points[i], owner->points[p2_after(i, owner->count)]), {0, 0}};
        for (uint32_t j = 0; j < other->count; j++) {
            float distance = p2_dot(p2_sub(other->points[j], owner->points[i]), face.normal);
            if (distance < face.distance) face.distance = distance, face.point = other->points[j];
        }
        if (face.distance > best.distance) best = face, *index = i;
    }
    return best;
}

/* The nearest that a corner of `other` comes to an edge of `owner`, ignoring radii. The point is other's.
 * Beside an edge, the edge's own normal is far more exact than a short difference of points. */
static p2_separation_t nearest_corner(const p2_hull_t *owner, const p2_hull_t *other, p2_vec2_t fallback) {
    p2_separation_t best = {P2_HUGE, fallback, other->points[0]};
    for (uint32_t i = 0; i < (owner->count > 2 ? owner->count : 1); i++) {
        p2_vec2_t from = owner->points[i], to = owner->points[p2_after(i, owner->count)], edge = p2_sub(to, from);
        for (uint32_t j = 0; j < other->count; j++) {
            p2_vec2_t point = other->points[j], r = p2_sub(point, from), beyond = p2_sub(point, to);
            bool before = p2_dot(r, edge) <= 0, beside = !before && p2_dot(beyond, edge) < 0;
            p2_vec2_t away = beside ? p2_outward(from, to) : before ? r : beyond;
            float distance = beside ? p2_dot(r, away) : p2_norm(away);
            if (fabsf(distance) >= best.distance) continue;
            if (!beside) away = p2_direction(away, fallback);
            else if (distance < 0 && owner->count == 2) away = p2_neg(away);
            best = (p2_separation_t){fabsf(distance), away, point};
        }
    }
    return best;
}

/* Turn an answer about one hull's faces into one about the target. */
static p2_separation_t from_target_face(p2_separation_t separation) {
    return (p2_separation_t){separation.distance, separation.normal,
                             p2_mul_add(separation.point, separation.normal, -separation.distance)};
}

static p2_separation_t from_probe_face(p2_separation_t separation) {
    return (p2_separation_t){separation.distance, p2_neg(separation.normal), separation.point};
}

/* Of two corners that are as deep, as a parallel face has, the one that was found may be past the face's end. */
static p2_vec2_t kept_on_face(const p2_hull_t *hull, uint32_t face, p2_vec2_t point) {
    p2_vec2_t from = hull->points[face], to = hull->points[p2_after(face, hull->count)], edge = p2_sub(to, from);
    return p2_dot(p2_sub(point, from), edge) < 0 ? from : p2_dot(p2_sub(point, to), edge) > 0 ? to : point;
}

/* Segments in one line can seem to cross by rounding alone, and no face of theirs shows that they are apart. */
static bool are_end_to_end(const p2_hull_t *a, const p2_hull_t *b) {
    if (a->count != 2 || b->count != 2) return false;
    p2_vec2_t along = p2_sub(b->points[1], b->points[0]);
    float first = p2_dot(p2_sub(a->points[0], b->points[0]), along),
          second = p2_dot(p2_sub(a->points[1], b->points[0]), along);
    return p2_max(first, second) < 0 || p2_min(first, second) > p2_dot(along, along);
}

p2_separation_t p2_separation(const p2_hull_t *probe, const p2_hull_t *target) {
    uint32_t our_face = 0, their_face = 0;
    p2_separation_t ours = best_face(target, probe, &our_face), theirs = best_face(probe, target, &their_face);
    p2_separation_t separation = ours.distance >= theirs.distance ? from_target_face(ours) : from_probe_face(theirs);
    if (ours.distance >= theirs.distance) separation.point = kept_on_face(target, our_face, separation.point);
    bool has_area = probe->count + target->count > 3; /* a point is never inside a segment */
    if (!has_area || separation.distance >= 0 || are_end_to_end(probe, target)) {
        p2_separation_t face = separation;
        ours = nearest_corner(target, probe, face.normal);
        theirs = nearest_corner(probe, target, p2_neg(face.normal));
        separation = ours.distance <= theirs.distance ? from_target_face(ours) : from_probe_face(theirs);
        /* Where the two just meet, rounding gives the direction. A true one never opposes a separating face's. */
        bool opposes = face.distance >= 0 && p2_dot(separation.normal, face.normal) < -1e-3f;
        if (separation.distance <= face.distance || opposes) separation.normal = face.normal;
    }
    separation.distance -= probe->radius + target->radius;
    separation.point = p2_mul_add(separation.point, separation.normal, target->radius);
    return separation;
}

/* The box's side that the hull's core is least behind. The point is the hull's. */
static p2_separation_t best_side(p2_vec2_t lower, p2_vec2_t upper, const p2_hull_t *hull) {
    p2_vec2_t least = hull->points[0], most = hull->points[0];
    for (uint32_t i = 1; i < hull->count; i++)
        least = p2_lower(least, hull->points[i]), most = p2_upper(most, hull->points[i]);
    p2_vec2_t below = p2_sub(lower, most), above = p2_sub(least, upper), apart = p2_upper(below, above);
    p2_vec2_t normal =
        apart.x > apart.y ? p2_vec2(below.x > above.x ? 1 : -1, 0) : p2_vec2(0, below.y > above.y ? 1 : -1);
    return (p2_separation_t){p2_max(apart.x, apart.y), normal, hull->points[p2_support_vertex(hull, normal)]};
}

/* Separating axes. A face is tried against the one corner of the box that is deepest behind it. */
bool p2_penetration_of_box(p2_vec2_t lower, p2_vec2_t upper, const p2_hull_t *target, p2_separation_t *separation) {
    p2_separation_t best = best_side(lower, upper, target);
    if (!(best.distance < 0 && lower.x < upper.x && lower.y < upper.y)) return false;
    for (uint32_t i = 0; target->count > 1 && i < target->count; i++) {
        p2_vec2_t from = target->points[i], edge = p2_sub(target->points[p2_after(i, target->count)], from);
        p2_vec2_t corner = p2_sub(p2_vec2(edge.y > 0 ? lower.x : upper.x, edge.x < 0 ? lower.y : upper.y), from);
        float scaled = p2_cross(corner, edge); /* the distance times |edge|: most faces need no root */
        if (scaled <= 0 && scaled * scaled >= best.distance * best.distance * p2_dot(edge, edge)) continue;
        p2_vec2_t normal = p2_face_normal(target, i);
        float distance = p2_dot(corner, normal);
        if (distance <= best.distance) continue;
        best = (p2_separation_t){distance, normal,
                                 kept_on_face(target, i, p2_add(from, p2_mul_add(corner, normal, -distance)))};
    }
    *separation = (p2_separation_t){best.distance - target->radius, best.normal,
                                    p2_mul_add(best.point, best.normal, target->radius)};
    return best.distance < 0;
}
