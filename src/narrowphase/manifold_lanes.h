/* Contact manifolds, one pair a lane: separating axes, then clipping. */
#ifndef P2_NARROWPHASE_MANIFOLD_LANES_H
#define P2_NARROWPHASE_MANIFOLD_LANES_H

#include "math/vector.h"
#include "narrowphase/hull_lanes.h"

/* The first point is the deeper. A lone point has a span of 0 and a second separation of P2_HUGE. */
typedef struct {
    vec normal; /* from a to b */
    vec point;  /* on a's surface */
    vf span;    /* from there to the second point, along perp(normal) */
    vf separation, second_separation;
    vf room; /* how far the first point can surely slide before it leaves a face */
} manifold_lanes;

/* A pair's hulls, and room for their faces' normals. */
typedef struct {
    hull_lanes a, b;
    vec normals_a[P2_MAX_POLYGON_POINTS], normals_b[P2_MAX_POLYGON_POINTS];
} hull_pair_lanes;

P2_INLINE manifold_lanes flipped(manifold_lanes m) {
    return (manifold_lanes){vec_neg(m.normal),   vec_mul_add(m.point, m.normal, m.separation),
                            neg(m.span),         m.separation,
                            m.second_separation, m.room};
}

P2_INLINE manifold_lanes one_point(vec normal, vec core, vf distance, vf radius_a, vf radius_b) {
    return (manifold_lanes){normal,         vec_mul_add(core, normal, radius_a),
                            zero(),         sub(distance, add(radius_a, radius_b)),
                            splat(P2_HUGE), zero()};
}

P2_INLINE manifold_lanes collide_circles(vec a, vf radius_a, vec b, vf radius_b) {
    vec between = vec_sub(b, a);
    vf distance = length(between);
    return one_point(direction(between, distance, (vec){zero(), splat(1)}), a, distance, radius_a, radius_b);
}

typedef struct {
    vec from, to, normal;
    vf separation;
} face_lanes;

P2_INLINE face_lanes face_select(vm mask, face_lanes yes, face_lanes no) {
    return (face_lanes){vec_select(mask, yes.from, no.from), vec_select(mask, yes.to, no.to),
                        vec_select(mask, yes.normal, no.normal), vselect(mask, yes.separation, no.separation)};
}

P2_INLINE vec face_normal(const hull_lanes *hull, uint32_t index) {
    vec edge = vec_sub(hull->points[index + 1], hull->points[index]);
    return vec_scale((vec){edge.y, neg(edge.x)}, vdiv(splat(1), vmax(length(edge), splat(1e-20f))));
}

P2_INLINE vm has_face(const hull_lanes *hull, uint32_t index) { return less(splat((float)index), hull->count); }

/* The face that the other points are farthest in front of. Leaves every face's normal in `normals`. */
P2_INLINE face_lanes best_face(const hull_lanes *hull, const vec *others, uint32_t other_count, vec *normals) {
    face_lanes best = {hull->points[0], hull->points[1], {zero(), splat(1)}, splat(-P2_HUGE)};
    for (uint32_t i = 0; i < hull->max_count; i++) {
        face_lanes face = {hull->points[i], hull->points[i + 1], face_normal(hull, i), splat(P2_HUGE)};
        for (uint32_t j = 0; j < other_count; j++) face.separation = vmin(dot(others[j], face.normal), face.separation);
        face.separation = sub(face.separation, dot(face.from, face.normal));
        best = face_select(mask_and(greater(face.separation, best.separation), has_face(hull, i)), face, best);
        normals[i] = face.normal;
    }
    return best;
}

/* The face that most nearly opposes `normal`. */
P2_INLINE face_lanes opposing_face(const hull_lanes *hull, const vec *normals, vec normal) {
    face_lanes best = {hull->points[0], hull->points[1], normal, dot(normals[0], normal)};
    for (uint32_t i = 1; i < hull->max_count; i++) {
        face_lanes face = {hull->points[i], hull->points[i + 1], normal, dot(normals[i], normal)};
        best = face_select(mask_and(less(face.separation, best.separation), has_face(hull, i)), face, best);
    }
    return best;
}

/* A centre inside the hull leaves by the nearest face. */
static inline manifold_lanes collide_hull_circle(const hull_lanes *hull, vec *normals, vec center, vf radius) {
    face_lanes face = best_face(hull, &center, 1, normals);
    vec edge = vec_sub(face.to, face.from);
    vm before = less(dot(vec_sub(center, face.from), edge), zero());
    vm past_end = mask_or(before, greater(dot(vec_sub(center, face.to), edge), zero()));
    vm at_corner = mask_and(past_end, mask_or(greater(face.separation, zero()), less(hull->count, splat(3))));
    vec corner = vec_select(before, face.from, face.to), away = vec_sub(center, corner);
    vf distance = vselect(at_corner, length(away), face.separation);
    vec normal = vec_select(at_corner, direction(away, distance, face.normal), face.normal);
    return one_point(normal, vec_mul_add(center, normal, neg(distance)), distance, hull->radius, radius);
}

/* A share of the incident edge under which its extent along the face is rounding, and gives no slope or second point.
 */
#define P2_MIN_CLIP_SHARE 1e-4f

/* Clips the incident edge to the reference face. Measured from its start, x is along that face and y is out of it.
 * The result is from the reference hull to the incident one. */
P2_INLINE manifold_lanes clip_to_face(face_lanes face, face_lanes incident, vf face_radius, vf incident_radius,
                                      vm has_area) {
    vec normal = face.normal, along = perp(normal);
    vec from = vec_sub(incident.from, face.from), to = vec_sub(incident.to, face.from);
    vec p = {dot(from, along), dot(from, normal)}, q = {dot(to, along), dot(to, normal)};
    vm p_is_lower = less_equal(p.y, q.y);
    vec low = vec_select(p_is_lower, p, q), high = vec_select(p_is_lower, q, p), rise = vec_sub(high, low);
    vf side = dot(vec_sub(face.to, face.from), along), radius = add(face_radius, incident_radius);
    vf first = clamp(low.x, zero(), side), second = clamp(high.x, zero(), side);
    vm has_run = greater(vabs(rise.x), mul_by(rise.y, P2_MIN_CLIP_SHARE));
    vf slope = select_or_zero(has_run, vdiv(rise.y, vselect(has_run, rise.x, splat(1))));

    /* The lower end is nearest to a corner if it is clear of the face's end, and the edge leads away. Within a tangent
     * of 0.1 the face's normal is kept, as the distances along the two differ by under 0.5%. */
    vec beyond = {sub(low.x, first), low.y};
    vm clear = mask_and(greater(vabs(beyond.x), mul_by(low.y, 0.1f)), greater(low.y, zero()));
    vm no_overlap = mask_or(less(vmax(low.x, high.x), zero()), greater(vmin(low.x, high.x), side));
    vm at_corner = mask_or(no_overlap, mask_and(clear, less_equal(zero(), dot(beyond, rise))));
    vec nearest = vec_mul_add(beyond, rise,
                              clamp(mul(neg(dot(beyond, rise)), inverse_or_zero(dot(rise, rise))), zero(), splat(1)));
    /* Separating axes prove any separation beside a hull with area, so a corner behind the face is as good as touching
     * it. */
    at_corner = mask_and_not(at_corner, mask_and(has_area, less_equal(nearest.y, zero())));
    vf distance = length(nearest);
    vec local = direction(nearest, distance, (vec){zero(), splat(1)});

    vf span = sub(second, first);
    vm is_single = mask_or(at_corner, less_equal(vabs(span), mul_by(vabs(rise.x), P2_MIN_CLIP_SHARE)));
    manifold_lanes m;
    m.normal = vec_select(at_corner, vec_mul_add(vec_scale(along, local.x), normal, local.y), normal);
    m.point = vec_mul_add(vec_mul_add(face.from, along, first), m.normal, face_radius);
    m.span = vselect(is_single, zero(), span);
    /* A steep edge is higher where it is clipped than at its end, which a radius may already have reached. */
    vf clipped = mul_sub(low.y, slope, beyond.x);
    vm end_is_nearer = mask_and(greater(low.y, zero()), less(distance, clipped));
    m.separation = sub(vselect(mask_or(at_corner, end_is_nearer), distance, clipped), radius);
    m.second_separation = vselect(is_single, splat(P2_HUGE), mul_add(sub(clipped, radius), slope, span));
    m.room = vselect(at_corner, zero(), vmin(vabs(low.x), vabs(sub(low.x, side))));
    return m;
}

/* A face of b is the reference unless one of a is better by `bias`, so that ground gives its own normal. */
P2_INLINE manifold_lanes collide_hulls(hull_pair_lanes *hulls, vf bias) {
    const hull_lanes *a = &hulls->a, *b = &hulls->b;
    vec *normals_a = hulls->normals_a, *normals_b = hulls->normals_b;
    face_lanes face_a = best_face(a, b->points, b->max_count, normals_a),
               face_b = best_face(b, a->points, a->max_count, normals_b);
    vm on_a = greater(face_a.separation, add(face_b.separation, bias));
    face_lanes incident =
        face_select(on_a, opposing_face(b, normals_b, face_a.normal), opposing_face(a, normals_a, face_b.normal));
    manifold_lanes m = clip_to_face(face_select(on_a, face_a, face_b), incident, vselect(on_a, a->radius, b->radius),
                                    vselect(on_a, b->radius, a->radius), greater(vmax(a->count, b->count), splat(2)));
    manifold_lanes back = flipped(m);
    m.normal = vec_select(on_a, m.normal, back.normal);
    m.point = vec_select(on_a, m.point, back.point);
    m.span = vselect(on_a, m.span, back.span);
    return m;
}

#endif
