/* What a character touches where its move ends, and where its forces act on that. */
#include "character/obstacle.h"
#include "narrowphase/manifold.h"

typedef struct {
    const p2_mover_t *mover;
    p2_hull_t hull;
    p2_part_t ground;
    bool has_mass;
    p2_character_move_t *move;
} lister_t;

static bool is_nearer(const p2_character_contact_t *a, const p2_character_contact_t *b) {
    if ((a->kind == P2_CONTACT_GROUND) != (b->kind == P2_CONTACT_GROUND)) return a->kind == P2_CONTACT_GROUND;
    return a->distance != b->distance ? a->distance < b->distance : p2_part_before(a->part, b->part);
}

/* The solver makes the character and a support separate by as much as the move expects. A climb explains no more than
 * the character's own motion. The rest is the support flying off, and would throw the character if that were stopped.
 */
static p2_vec2_t without_flight(const p2_mover_t *mover, p2_vec2_t shift) {
    float parting = p2_dot(p2_sub(mover->at, shift), mover->up), own = p2_norm(p2_sub(mover->at, mover->carried));
    return p2_mul_add(shift, mover->up, p2_max(parting - own - mover->skin, 0));
}

/* The solver keeps its Jacobians for a step, so `shift` takes a turn for a straight line. */
static void keep(const lister_t *lister, const p2_obstacle_t *obstacle, p2_character_contact_kind_t kind,
                 p2_separation_t at) {
    p2_vec2_t r = p2_sub(at.point, obstacle->center),
              shift = p2_mul_add(obstacle->travel, p2_perp(r), obstacle->body->angular_velocity * lister->mover->dt);
    p2_character_contact_t contact = {kind,
                                      obstacle->part,
                                      obstacle->collider->body,
                                      obstacle->collider->traits & P2_COLLIDER_DYNAMIC,
                                      obstacle->strikes,
                                      at.normal,
                                      p2_sub(at.point, obstacle->travel),
                                      shift,
                                      at.distance,
                                      -p2_dot(p2_velocity_at(obstacle->body, r), at.normal)};
    if (lister->has_mass && contact.is_dynamic && p2_may_bear(&contact))
        contact.shift = without_flight(lister->mover, shift);
    p2_character_move_t *move = lister->move;
    uint32_t place = move->contact_count;
    if (place == P2_MAX_CHARACTER_CONTACTS && !is_nearer(&contact, &move->contacts[--place])) return;
    for (move->contact_count = place + 1; place && is_nearer(&contact, &move->contacts[place - 1]); place--)
        move->contacts[place] = move->contacts[place - 1];
    move->contacts[place] = contact;
}

/* Moves the point along the axis, as near to `wanted` as the hull reaches. */
static p2_separation_t slid_toward(p2_separation_t at, p2_vec2_t axis, p2_vec2_t wanted, const p2_hull_t *hull) {
    float place = p2_clamp(p2_dot(wanted, axis), -p2_hull_support(hull, p2_neg(axis)), p2_hull_support(hull, axis));
    at.point = p2_mul_add(at.point, axis, place - p2_dot(at.point, axis));
    return at;
}

/* On one broad part its weight acts under its middle, as a player expects of a seesaw. Narrower ones may share it with
 * others, and only the true points of contact then do no work as it passes from one to another. */
static void stand_on(const lister_t *lister, const p2_obstacle_t *obstacle, p2_character_contact_kind_t kind,
                     p2_separation_t at) {
    const p2_hull_t *own = &lister->hull, *other = &obstacle->hull;
    p2_vec2_t side = lister->mover->side;
    bool is_broad = p2_hull_support(other, side) >= p2_hull_support(own, side) &&
                    p2_hull_support(other, p2_neg(side)) >= p2_hull_support(own, p2_neg(side));
    bool is_dynamic = obstacle->collider->traits & P2_COLLIDER_DYNAMIC;
    if (is_broad || !lister->has_mass || !is_dynamic) {
        keep(lister, obstacle, kind, is_dynamic ? slid_toward(at, side, p2_hull_middle(own), other) : at);
        return;
    }
    /* A small ball would roll under the foot within the step, as its flank went down and its outline did not. */
    if (other->count == 1 && 2 * other->radius < lister->mover->size) {
        keep(lister, obstacle, kind, slid_toward(at, side, other->points[0], other));
        return;
    }
    p2_hull_manifold_t m = p2_collide_hulls(other, own, 0);
    keep(lister, obstacle, kind, (p2_separation_t){m.separation, at.normal, m.point});
    if (m.span != 0 && m.second_separation < P2_CHARACTER_REACH * lister->mover->size)
        keep(lister, obstacle, P2_CONTACT_SUPPORT,
             (p2_separation_t){m.second_separation, at.normal, p2_mul_add(m.point, p2_perp(m.normal), m.span)});
}

static void consider(void *context, const p2_obstacle_t *obstacle) {
    const lister_t *lister = context;
    const p2_mover_t *mover = lister->mover;
    p2_separation_t at = p2_separation(&lister->hull, &obstacle->hull);
    if (obstacle->part.collider == lister->ground.collider && obstacle->part.cell == lister->ground.cell) {
        stand_on(lister, obstacle, P2_CONTACT_GROUND, at);
        return;
    }
    bool is_dynamic = obstacle->collider->traits & P2_COLLIDER_DYNAMIC,
         is_support = is_dynamic && p2_mover_can_stand(mover, at.normal);
    float reach = lister->has_mass && (is_support || !is_dynamic) ? P2_CHARACTER_REACH * mover->size : 2 * mover->skin;
    if (is_dynamic && !is_support) reach += p2_max(-p2_dot(p2_surface_shift(mover, obstacle, at), at.normal), 0);
    if (at.distance >= reach || p2_is_rider(mover, obstacle->collider->body)) return;
    bool holds = p2_obstacle_holds(mover, obstacle, &lister->hull, P2_SEE_ALL, at.normal);
    if (!holds && !is_dynamic) return;
    if (!holds || obstacle->is_merged) keep(lister, obstacle, P2_CONTACT_PASSED, at);
    else if (is_support) stand_on(lister, obstacle, P2_CONTACT_SUPPORT, at);
    /* It pushes as nearly through the centre of mass as it can reach. A push at a corner would flip every light crate.
     */
    else if (is_dynamic)
        keep(lister, obstacle, P2_CONTACT_PUSHED, slid_toward(at, p2_perp(at.normal), obstacle->center, &lister->hull));
    else keep(lister, obstacle, P2_CONTACT_WALL, at);
}

/* Static parts are listed only for a character with a mass, since only the solver needs them. */
void p2_mover_list_contacts(const p2_mover_t *mover, p2_part_t ground, p2_character_move_t *move) {
    lister_t lister = {mover, .ground = ground, mover->world->bodies.all.at[mover->body].state & P2_IS_DYNAMIC, move};
    p2_mover_hull(mover, mover->at, &lister.hull);
    p2_visit_obstacles(mover,
                       p2_bounds_grown(p2_hull_bounds(&lister.hull, mover->origin),
                                       P2_CHARACTER_REACH * mover->size + 2 * mover->skin),
                       lister.has_mass ? P2_SEE_ALL : P2_SEE_KINEMATIC | P2_SEE_DYNAMIC, consider, &lister);
}
