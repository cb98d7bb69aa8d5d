#include "body/mass.h"

#define MIN_SIZE 0.004f /* metres: the least thickness, so that a segment has tolerances above 0 */
/* Of a running sum's greatest value: below this share it is summed anew. A double then keeps a float's digits through a
 * million edits. */
#define MIN_SHARE 1e-4
/* Of the extent: how far the centre of mass may drift before the body is summed anew. More overstates the extent; less
 * sums more often. */
#define MAX_TRAVEL 0.125f
enum { MANY_COLLIDERS = 32 }; /* fewer are summed in about the time that making a shape takes */

_Static_assert(sizeof(p2_running_mass_t) == 16 * (size_t)P2_RUNNING_MASS_UNITS, "room is reserved for it");

const p2_running_mass_t *p2_running_mass(const p2_bodies_t *bodies, const p2_shapes_t *shapes, uint32_t body) {
    uint32_t block = bodies->details.at[body].running_mass;
    return block ? p2_pool_read(&shapes->pool, block - 1) : NULL;
}

p2_running_mass_t *p2_edit_running_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body) {
    uint32_t *block = &bodies->details.at[body].running_mass;
    if (!*block) p2_bodies_edit(bodies, body), *block = p2_pool_take(&shapes->pool, sizeof(p2_running_mass_t)) + 1;
    return p2_pool_edit(&shapes->pool, *block - 1, 0, sizeof(p2_running_mass_t));
}

void p2_consider_running_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body) {
    if (p2_running_mass(bodies, shapes, body)) return;
    uint32_t count = 0;
    P2_EACH_SHAPE(shape, bodies, shapes, body) {
        count += p2_count_colliders(shapes, shape);
        if (count < MANY_COLLIDERS) continue;
        p2_edit_running_mass(bodies, shapes, body);
        return;
    }
}

void p2_free_running_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body) {
    uint32_t *block = &bodies->details.at[body].running_mass;
    if (*block) p2_pool_free(&shapes->pool, *block - 1, sizeof(p2_running_mass_t));
    *block = 0;
}

static bool is_up_to_date(const p2_running_mass_t *running) { return running && running->edits_left; }

static bool has_mass_from_shapes(const p2_bodies_t *bodies, uint32_t body) {
    return (bodies->all.at[body].state & P2_IS_DYNAMIC) && bodies->details.at[body].character_mass == 0;
}

p2_mass_sum_t p2_bodies_sum_mass(const p2_bodies_t *bodies, const p2_shapes_t *shapes, uint32_t body, bool uniform) {
    p2_mass_sum_t sum = {0};
    P2_EACH_SHAPE(shape, bodies, shapes, body)
        p2_shapes_add_mass(shapes, shape, uniform ? 1 : shapes->all.at[shape].density, &sum);
    return sum;
}

/* Widens the body's extent and narrows its thickness to take in the shape. One of several pieces is as thick as its
 * thickest: slivers between them are not exposed. Returns the count of its colliders. */
static uint32_t measure(p2_body_t *body, const p2_shapes_t *shapes, const p2_units_t *units, uint32_t shape) {
    float thickness = MIN_SIZE * units->metre;
    uint32_t count = 0;
    P2_EACH_COLLIDER(collider, shapes, shape) {
        p2_hull_t hull;
        p2_collider_hull(shapes, &shapes->colliders.at[collider], &hull);
        body->max_extent = p2_max(body->max_extent, p2_hull_max_extent(&hull, body->local_center) + hull.radius);
        thickness = p2_max(thickness, shapes->colliders.at[collider].thickness), count++;
    }
    if (!(p2_first_collider(shapes, shape)->traits & P2_COLLIDER_SENSOR))
        body->thickness = p2_min(body->thickness, thickness);
    return count;
}

static void follow_center(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, p2_point_t center) {
    if (!(bodies->details.at[index].flags & P2_BODY_CUSTOM_CENTER))
        p2_bodies_move_center(bodies, units, index, p2_narrowed(center));
}

/* Inertia is the mass times the shapes' squared radius of gyration, within what floats can solve. */
static void set_mass(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, p2_mass_sum_t sum, bool is_uniform) {
    p2_body_t *body = &bodies->all.at[index];
    p2_body_details_t *details = &bodies->details.at[index];
    bool dynamic = has_mass_from_shapes(bodies, index);
    double mass = details->given_mass > 0 ? (double)details->given_mass : is_uniform ? 1 : sum.mass;
    mass = dynamic ? p2_clamp_d(mass, P2_MIN_MASS, P2_MAX_MASS) : (double)details->character_mass;
    double reach = (double)body->max_extent, min_radius = P2_MIN_EXTENT * (double)units->metre / 4;
    /* With no area, it is a rod of that half length. */
    double gyration = sum.mass > 0 ? sum.inertia / sum.mass : reach * reach / 3;
    double inertia = details->given_inertia > 0 ? (double)details->given_inertia : mass * gyration;
    details->mass = (float)mass, details->lent = (p2_lent_t){0, 0};
    details->inertia =
        dynamic && inertia > 0 ? (float)p2_clamp_d(inertia, mass * min_radius * min_radius, P2_MAX_INERTIA) : 0;
    p2_body_set_inverses(body, details->mass, details->inertia);
}

void p2_bodies_stop_points(p2_bodies_t *bodies) {
    P2_EACH_WORD(word, &bodies->awake) {
        uint64_t edited = p2_bits_word(&bodies->dirty, word) | ~p2_bits_word(&bodies->was_awake, word);
        for (edited &= p2_bits_word(&bodies->awake, word); edited; edited &= edited - 1) {
            uint32_t index = 64 * word + p2_lowest_bit(edited);
            if (p2_is_jointed_point(bodies, index)) bodies->all.at[index].angular_velocity = 0;
        }
    }
}

void p2_bodies_update_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, const p2_units_t *units, uint32_t index) {
    p2_body_t *body = p2_bodies_edit(bodies, index);
    bool dynamic = has_mass_from_shapes(bodies, index);
    p2_mass_sum_t sum = dynamic ? p2_bodies_sum_mass(bodies, shapes, index, false) : (p2_mass_sum_t){0};
    bool is_uniform = dynamic && sum.mass == 0;
    if (is_uniform) sum = p2_bodies_sum_mass(bodies, shapes, index, true);
    follow_center(bodies, units, index, sum.center);
    uint32_t count = 0;
    if (body->state & P2_IS_MOBILE) {
        body->max_extent = 0, body->thickness = P2_HUGE;
        P2_EACH_SHAPE(shape, bodies, shapes, index) count += measure(body, shapes, units, shape);
        if (body->thickness == P2_HUGE) body->thickness = units->metre, count = 0;
    }
    set_mass(bodies, units, index, sum, is_uniform);
    if (!p2_running_mass(bodies, shapes, index)) return;
    *p2_edit_running_mass(bodies, shapes, index) =
        (p2_running_mass_t){sum, sum.mass, sum.inertia, .edits_left = count / 2, is_uniform};
}

/* Returns whether the sum is still good. */
static bool count_mass(p2_running_mass_t *running, const p2_shapes_t *shapes, uint32_t shape, double sign) {
    float density = shapes->all.at[shape].density;
    p2_mass_sum_t part = {0}, *sum = &running->sum;
    p2_shapes_add_mass(shapes, shape, running->is_uniform ? 1 : density, &part);
    if (part.mass == 0) return sum->mass > 0 || sign > 0; /* with no area, inertia follows the exact extent */
    if ((running->is_uniform && density > 0) || !(sum->mass + sign * part.mass > MIN_SHARE * running->max_mass))
        return false;
    p2_mass_add(sum, (p2_mass_sum_t){sign * part.mass, part.center, sign * part.inertia});
    running->max_mass = p2_max_d(running->max_mass, sum->mass);
    running->max_inertia = p2_max_d(running->max_inertia, sum->inertia);
    return sum->inertia > MIN_SHARE * running->max_inertia;
}

static void count_edit(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t shape, double sign) {
    uint32_t body = shapes->all.at[shape].body;
    if (!is_up_to_date(p2_running_mass(bodies, shapes, body))) return;
    p2_running_mass_t *running = p2_edit_running_mass(bodies, shapes, body);
    running->edits_left--;
    if (has_mass_from_shapes(bodies, body) && !count_mass(running, shapes, shape, sign)) running->edits_left = 0;
}

void p2_count_mass_in(p2_bodies_t *bodies, p2_shapes_t *shapes, const p2_units_t *units, uint32_t shape) {
    uint32_t body = shapes->all.at[shape].body;
    count_edit(bodies, shapes, shape, 1);
    if (is_up_to_date(p2_running_mass(bodies, shapes, body)))
        measure(p2_bodies_edit(bodies, body), shapes, units, shape);
}

void p2_count_mass_out(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t shape) {
    count_edit(bodies, shapes, shape, -1);
}

void p2_bodies_adjust_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, const p2_units_t *units, uint32_t index) {
    if (is_up_to_date(p2_running_mass(bodies, shapes, index))) {
        p2_running_mass_t *running = p2_edit_running_mass(bodies, shapes, index);
        p2_body_t *body = p2_bodies_edit(bodies, index);
        p2_vec2_t center = body->local_center;
        follow_center(bodies, units, index, running->sum.center);
        float travel = p2_norm(p2_sub(body->local_center, center));
        body->max_extent += travel, running->travel += travel;
        set_mass(bodies, units, index, running->sum, running->is_uniform);
        if (running->travel <= MAX_TRAVEL * body->max_extent) return;
    }
    p2_bodies_update_mass(bodies, shapes, units, index);
}
