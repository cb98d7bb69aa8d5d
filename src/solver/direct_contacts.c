/* Contacts into the direct solver's rows, and back. A contact follows the face or the corners that made its manifold as
 * the bodies turn, so that its normal and arms are right in each sub-step. */
#include "solver/direct_island.h"

#define ON_FACE 1e-4f   /* the sine between a face and a normal that was made from it, with room for rounding */
#define ON_CORNER 1e-3f /* likewise, between a normal and the line from corner to corner */

/* The sine of the smallest angle between `outward` and a face's normal. */
static float off_face(const p2_hull_t *hull, p2_vec2_t outward) {
    float min_sine = 1;
    for (uint32_t i = 0; hull->count > 1 && i < hull->count; i++) {
        p2_vec2_t edge = p2_sub(hull->points[p2_after(i, hull->count)], hull->points[i]);
        float along = p2_cross(outward, edge), off = fabsf(p2_dot(edge, outward));
        if (off < min_sine * along) min_sine = off / along;
    }
    return min_sine;
}

static p2_feature_t feature_of(const p2_contact_manifold_t *manifold, const p2_hull_t *a, const p2_hull_t *b) {
    /* It was collided at another time, so its points are not where the bodies are now. */
    if (manifold->slide != 0 || manifold->turn_a != 0 || manifold->turn_b != 0) return P2_FROZEN;
    p2_vec2_t n = manifold->normal;
    float off_a = off_face(a, n), off_b = off_face(b, p2_neg(n));
    if (p2_min(off_a, off_b) < ON_FACE) return off_a < off_b ? P2_FACE_OF_A : P2_FACE_OF_B;
    p2_vec2_t between = p2_sub(b->points[p2_support_vertex(b, p2_neg(n))], a->points[p2_support_vertex(a, n)]);
    bool is_round = a->radius + b->radius > 0 && fabsf(p2_cross(n, between)) < ON_CORNER * p2_dot(n, between);
    return is_round && manifold->span == 0 ? P2_BETWEEN_CORNERS : P2_FROZEN;
}

static void load_points(p2_direct_contact_t *contact, const p2_contact_manifold_t *m) {
    p2_wide_t n = p2_widened(m->normal), t = p2_wide_perp(n);
    contact->normal = n;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        double span = i ? (double)m->span : 0;
        contact->r_a[i] =
            p2_wide_mul_add(p2_wide_scale(n, (double)m->rt_a - contact->radius_a), t, span - (double)m->rn_a);
        contact->r_b[i] =
            p2_wide_mul_add(p2_wide_scale(n, (double)m->rt_b + contact->radius_b), t, span - (double)m->rn_b);
    }
}

/* A circle's contact is found again in each sub-step, unless the other side may have internal edges or be one-way, or
 * the two pass so fast that only the manifold made for the time of impact tells a hit from a miss. */
static void follow_circle(const p2_direct_t *island, p2_direct_contact_t *contact, const p2_pair_t *pair,
                          const p2_hull_t *a, const p2_hull_t *b) {
    p2_wide_t velocity =
        p2_wide_sub(p2_linear(island->velocity[contact->rows.b]), p2_linear(island->velocity[contact->rows.a]));
    if (2 * p2_wide_length(velocity) * island->h > contact->radius_a + contact->radius_b || pair->cell != P2_NONE)
        return;
    if (a->count > 1 && b->count > 1) return;
    bool on_b = b->count > 1;
    const p2_collider_t *hull = p2_collider_at(island->scene, on_b ? pair->b : pair->a),
                        *circle = p2_collider_at(island->scene, on_b ? pair->a : pair->b);
    if ((pair->flags & P2_PAIR_SURFACE_RULES) || (hull->count > 1 && p2_may_lie_flush(hull))) return;
    contact->corners_are_b = on_b;
    contact->corners = p2_collider_points(island->scene->shapes, hull), contact->corner_count = hull->count;
    contact->circle_arm =
        p2_arm_to(p2_body_at(island->scene, circle->body), *p2_collider_points(island->scene->shapes, circle));
}

static p2_wide_t turned_back(const p2_direct_body_t *body, p2_wide_t v) {
    return p2_wide_rotate((p2_wide_t){body->turn.x, -body->turn.y}, v);
}

/* What turns with a body is kept as the step found it. */
static void turn_back(const p2_direct_t *island, p2_direct_contact_t *contact) {
    const p2_direct_body_t *a = &island->bodies[contact->rows.a], *b = &island->bodies[contact->rows.b];
    for (uint32_t i = 0; i < contact->point_count; i++)
        contact->r_a[i] = turned_back(a, contact->r_a[i]), contact->r_b[i] = turned_back(b, contact->r_b[i]);
    if (contact->feature != P2_BETWEEN_CORNERS)
        contact->normal = turned_back(contact->feature == P2_FACE_OF_A ? a : b, contact->normal);
}

void p2_load_contact_rows(p2_direct_t *island, p2_direct_contact_t *contact, const p2_contact_manifold_t *m,
                          const p2_hull_t hulls[2]) {
    contact->feature = feature_of(m, &hulls[0], &hulls[1]);
    contact->radius_a = (double)hulls[0].radius, contact->radius_b = (double)hulls[1].radius;
    contact->point_count = m->span != 0 ? 2 : 1;
    contact->restitution = (double)m->restitution;
    island->any_elastic |= m->restitution > 0;
    load_points(contact, m);
    if (contact->feature != P2_FROZEN) turn_back(island, contact);

    p2_add_row(island, &contact->rows, P2_ROW_CONTACT, (double)m->force);
    if (contact->point_count > 1) p2_add_row(island, &contact->rows, P2_ROW_CONTACT, (double)m->second_force);
    p2_add_row(island, &contact->rows, P2_ROW_FRICTION, (double)m->friction_force);
    p2_row_role_t *friction = &island->roles[contact->rows.first + contact->point_count];
    friction->speed = -(double)m->surface_speed, friction->max_force = (double)m->friction;
    if (m->rolling_coefficient > 0) {
        p2_add_row(island, &contact->rows, P2_ROW_FRICTION, (double)m->rolling_torque);
        friction[1].max_force = (double)m->rolling_coefficient;
    }
    p2_place_contact(island, contact);
    for (uint32_t i = 0; i < contact->point_count; i++) {
        double *value = &island->system.rows[contact->rows.first + i].c.value;
        contact->offsets[i] = (double)(i ? m->second_separation : m->separation) - *value;
        *value += contact->offsets[i];
    }
}

void p2_load_direct_contact(p2_direct_t *island, p2_direct_contact_t *contact, const p2_pair_t *pair) {
    p2_point_t origin = p2_center_of(island->scene, pair->body_a);
    p2_hull_t hulls[2];
    p2_hull_of(island->scene, p2_part_a(pair), origin, &hulls[0]);
    p2_hull_of(island->scene, p2_part_b(pair), origin, &hulls[1]);
    p2_load_contact_rows(island, contact, &island->context->manifolds[contact->manifold], hulls);
    follow_circle(island, contact, pair, &hulls[0], &hulls[1]);
    if (contact->corners) p2_place_contact(island, contact);
    if (island->context->blows) contact->blow = island->context->blows[contact->manifold];
    island->any_breakable |= contact->blow.limit > 0;
}

/* Linear in the bodies' motion, as in the lane solver. */
static p2_scalar_t frozen_along(const p2_direct_t *island, const p2_direct_contact_t *contact, p2_wide_t r_a,
                                p2_wide_t r_b, p2_wide_t n) {
    p2_scalar_t c = {{-n.x, -n.y, -p2_wide_cross(r_a, n)}, {n.x, n.y, p2_wide_cross(r_b, n)}, .value = 0};
    c.value = p2_triple_dot(c.a, island->bodies[contact->rows.a].delta) +
              p2_triple_dot(c.b, island->bodies[contact->rows.b].delta);
    return c;
}

static void place_frozen(const p2_direct_t *island, const p2_direct_contact_t *contact, p2_row_t *rows) {
    p2_wide_t n = contact->normal;
    for (uint32_t i = 0; i < contact->point_count; i++)
        rows[i].c = frozen_along(island, contact, contact->r_a[i], contact->r_b[i], n);
    rows[contact->point_count].c =
        frozen_along(island, contact, p2_wide_mul_add(contact->r_a[0], n, contact->radius_a),
                     p2_wide_mul_add(contact->r_b[0], n, -contact->radius_b), p2_wide_perp(n));
}

static p2_scalar_t separation_of(const p2_direct_t *island, const p2_direct_contact_t *contact,
                                 const p2_body_point_t *a, const p2_body_point_t *b) {
    if (contact->feature == P2_BETWEEN_CORNERS) return p2_length_between(a, b, contact->normal).along;
    bool is_a = contact->feature == P2_FACE_OF_A;
    const p2_body_point_t *face = is_a ? a : b, *corner = is_a ? b : a;
    p2_wide_t out = p2_wide_rotate(island->bodies[is_a ? contact->rows.a : contact->rows.b].turn,
                                   p2_wide_scale(contact->normal, is_a ? 1 : -1));
    p2_scalar_t c = p2_offset_along_turning(face, corner, out);
    return is_a ? c : p2_exchanged(c);
}

/* Both sides are pushed at one point, on the surface of the side that has a corner there. */
static p2_scalar_t slip_of(const p2_direct_contact_t *contact, const p2_body_point_t *a, const p2_body_point_t *b,
                           p2_wide_t n) {
    p2_wide_t point = contact->feature == P2_FACE_OF_A ? p2_wide_mul_add(p2_point_position(b), n, -contact->radius_b)
                                                       : p2_wide_mul_add(p2_point_position(a), n, contact->radius_a);
    p2_body_point_t on_a = p2_point_at(a, point), on_b = p2_point_at(b, point);
    return p2_offset_along(&on_a, &on_b, p2_wide_perp(n));
}

/* The face that the circle's centre is furthest outside of, or an end of that face which it is beyond. */
static void find_nearest_feature(const p2_direct_t *island, p2_direct_contact_t *contact) {
    bool on_b = contact->corners_are_b;
    const p2_direct_body_t *body = &island->bodies[on_b ? contact->rows.b : contact->rows.a];
    p2_body_point_t circle = p2_point_on(island, on_b ? contact->rows.a : contact->rows.b, contact->circle_arm);
    *(on_b ? contact->r_a : contact->r_b) = contact->circle_arm;
    contact->offsets[0] = -contact->radius_a - contact->radius_b;
    p2_wide_t center =
        turned_back(body, p2_wide_sub(p2_point_position(&circle), p2_wide_add(body->start, p2_linear(body->delta))));
    p2_wide_t *nearest = on_b ? contact->r_b : contact->r_a,
              from = p2_arm_to(body->record, contact->corners[contact->corner_count - 1]);
    double max_separation = -P2_UNBOUNDED;
    *nearest = from, contact->feature = P2_BETWEEN_CORNERS;
    for (uint32_t i = 0; contact->corner_count > 1 && i < contact->corner_count; i++) {
        p2_wide_t to = p2_arm_to(body->record, contact->corners[i]), edge = p2_wide_sub(to, from),
                  offset = p2_wide_sub(center, from);
        double length = p2_wide_length(edge), separation = p2_wide_cross(offset, edge) / length,
               along = p2_wide_dot(offset, edge) / length;
        if (separation > max_separation) {
            bool is_beyond = (along < 0 || along > length) && (separation > 0 || contact->corner_count == 2);
            max_separation = separation, *nearest = along > length ? to : from;
            contact->feature = is_beyond ? P2_BETWEEN_CORNERS : on_b ? P2_FACE_OF_B : P2_FACE_OF_A;
            contact->normal = p2_wide_scale(p2_wide_perp(edge), (on_b ? 1 : -1) / length);
        }
        from = to;
    }
}

/* A manifold that was made for the time of impact stands until it bears a load: the tangent plane at an earlier time
 * cuts across the path of a circle that will miss a corner. */
void p2_place_contact(p2_direct_t *island, p2_direct_contact_t *contact) {
    if (contact->corners && (contact->feature != P2_FROZEN || island->roles[contact->rows.first].force > 0))
        find_nearest_feature(island, contact);
    p2_row_t *rows = island->system.rows + contact->rows.first;
    if (contact->feature == P2_FROZEN) place_frozen(island, contact, rows);
    for (uint32_t i = 0; contact->feature != P2_FROZEN && i < contact->point_count; i++) {
        p2_body_point_t a = p2_point_on(island, contact->rows.a, contact->r_a[i]),
                        b = p2_point_on(island, contact->rows.b, contact->r_b[i]);
        rows[i].c = separation_of(island, contact, &a, &b);
        if (!i) rows[contact->point_count].c = slip_of(contact, &a, &b, p2_linear(rows[0].c.b));
    }
    for (uint32_t i = 0; i < contact->point_count; i++) rows[i].c.value += contact->offsets[i];
    if (contact->rows.count > contact->point_count + 1) rows[contact->point_count + 1].c = p2_angle_between(0, 1);
}

static void blend(float *old, double now, double share) {
    *old = p2_sanitized((double)*old + (now - (double)*old) * share);
}

void p2_store_contact_forces(const p2_direct_t *island, const p2_direct_contact_t *contact, double share,
                             p2_contact_manifold_t *m) {
    const p2_row_role_t *roles = island->roles + contact->rows.first;
    blend(&m->force, roles[0].force, share);
    if (contact->point_count > 1) blend(&m->second_force, roles[1].force, share);
    blend(&m->friction_force, roles[contact->point_count].force, share);
    if (m->rolling_coefficient > 0) blend(&m->rolling_torque, roles[contact->point_count + 1].force, share);
}

/* The manifold is collided afresh in the next step, so only queries, events and the warm start read it. */
void p2_store_direct_contact(const p2_direct_t *island, const p2_direct_contact_t *contact, double share) {
    p2_contact_manifold_t *m = &island->context->manifolds[contact->manifold];
    const p2_row_t *rows = island->system.rows + contact->rows.first, *slip = rows + contact->point_count;
    m->normal = p2_vec2(p2_sanitized(rows->c.b.x), p2_sanitized(rows->c.b.y));
    m->separation = p2_sanitized(rows->c.value);
    m->rn_a = p2_sanitized(-rows->c.a.angle), m->rn_b = p2_sanitized(rows->c.b.angle);
    m->rt_a = p2_sanitized(-slip->c.a.angle), m->rt_b = p2_sanitized(slip->c.b.angle);
    if (contact->point_count > 1) m->second_separation = p2_sanitized(rows[1].c.value);
    p2_store_contact_forces(island, contact, share, m);
    if (island->any_breakable) island->context->blows[contact->manifold] = contact->blow;
    island->context->loads[contact->manifold] =
        (p2_contact_load_t){.force = p2_sanitized(contact->impulse / (double)island->context->settings->dt)};
}

/* A character with no mass stops anything, but does not force on what is jammed. Where it advances, it has the impulse
 * to stop all the island at once, to bear it, and to bring it up to its own speed in a step. */
double p2_max_contact_impulse(const p2_direct_t *island, const p2_row_t *row, double seconds) {
    const p2_solver_settings_t *settings = island->context->settings;
    if (row->b < island->dynamic_count || !(island->bodies[row->b].record->state & P2_IS_CHARACTER))
        return P2_UNBOUNDED;
    double advance = -p2_triple_dot(row->c.b, island->velocity[row->b]),
           approach = p2_max_d(-p2_triple_dot(row->c.a, island->velocity[row->a]), 0);
    if (advance <= (double)settings->sleep_speed) return P2_UNBOUNDED;
    return island->mass * (approach + (p2_wide_norm(settings->gravity) + advance / (double)settings->dt) * seconds);
}
