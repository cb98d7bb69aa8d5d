#include "solver/riders.h"

#include "field/fields.h"

/* Each carries the move one body higher. Those above are left to position correction. */
enum { MAX_ROUNDS = 64 };

/* The arrays are by solver body, and are ones that the step has done with. */
typedef struct {
    const p2_solver_context_t *context;
    uint32_t count;
    const uint8_t *zones;
    p2_vec2_t up;
    p2_padded_t *poses;    /* the padding holds the force with which a rider is held up */
    p2_padded_t *outgoing; /* the part of its move that it has yet to pass on */
    p2_padded_t *incoming; /* the part that is reaching it */
} heap_t;

void p2_note_places(const p2_solver_context_t *context, uint32_t count) {
    memcpy(context->solver_bodies.delta_velocity, context->solver_bodies.delta_pose, count * sizeof(p2_padded_t));
}

static bool is_rider(const heap_t *heap, uint32_t place) {
    return place < heap->count && !(heap->zones[place] & P2_JOINTS_ZONE);
}

/* The lower body passes its move to the upper one; or, at first, only its support is summed. */
static void pass_up(const heap_t *heap, const p2_constraint_t *c, uint32_t manifold, bool sums_support) {
    const p2_contact_manifold_t *m = &heap->context->manifolds[manifold];
    float lift = p2_dot(p2_force_on_b(m), heap->up);
    uint32_t lower = lift > 0 ? c->body_a : c->body_b, upper = lift > 0 ? c->body_b : c->body_a;
    if (lift == 0 || !is_rider(heap, upper)) return;
    if (sums_support) heap->poses[upper].padding += fabsf(lift);
    if (sums_support || lower >= heap->count) return;
    /* The centres are r_a - r_b apart, and the lower body's turn swings the upper one about it. */
    p2_vec2_t a_to_b = p2_mul_add(p2_scale(m->normal, m->rt_a - m->rt_b), p2_perp(m->normal), m->rn_b - m->rn_a);
    p2_spatial_t move = heap->outgoing[lower].value, *incoming = &heap->incoming[upper].value;
    move.linear = p2_mul_add(move.linear, p2_perp(a_to_b), lift > 0 ? move.angular : -move.angular);
    *incoming = p2_spatial_mul_add(*incoming, move, fabsf(lift) / heap->poses[upper].padding);
}

static void over_contacts(const heap_t *heap, const p2_direct_input_t *direct, const p2_batches_t *lanes,
                          bool sums_support) {
    for (const p2_constraint_t *c = direct->contacts.at; c < direct->contacts.at + direct->contacts.count; c++)
        pass_up(heap, c, direct->manifold_of[c->index], sums_support);
    for (const p2_constraint_t *c = lanes->constraints; c < lanes->constraints + lanes->count; c++)
        pass_up(heap, c, c->index, sums_support);
}

/* Returns whether any move was worth passing on. */
static bool move_riders(const heap_t *heap) {
    bool any = false;
    for (uint32_t place = 0; place < heap->count; place++) {
        p2_spatial_t move = heap->outgoing[place].value = heap->incoming[place].value;
        heap->poses[place].value = p2_spatial_mul_add(heap->poses[place].value, move, 1);
        heap->incoming[place].value = (p2_spatial_t){{0, 0}, 0};
        any |= p2_norm(move.linear) > P2_TOUCHING * heap->context->settings->units.metre;
    }
    return any;
}

void p2_carry_riders(const p2_solver_context_t *context, uint32_t count, const p2_direct_input_t *direct,
                     const p2_batches_t *contacts) {
    p2_vec2_t down = p2_direction(p2_gravity_at(context->settings, context->solver_bodies.body[0]), p2_vec2(0, 0));
    const p2_solver_bodies_t *bodies = &context->solver_bodies;
    heap_t heap = {context,
                   count,
                   direct->patch->selection.zones,
                   p2_neg(down),
                   bodies->delta_pose,
                   bodies->delta_velocity,
                   (p2_padded_t *)(void *)bodies->crowding};
    memset(heap.incoming, 0, count * sizeof *heap.incoming);
    for (uint32_t place = 0; place < count; place++) heap.poses[place].padding = 0;
    over_contacts(&heap, direct, contacts, true);
    for (uint32_t place = 0; place < count; place++) {
        p2_spatial_t *pose = &heap.poses[place].value, *noted = &heap.outgoing[place].value;
        /* A rider that the patch has pushed is carried in place of that. */
        if (heap.poses[place].padding > 0) *pose = *noted;
        *noted = p2_spatial_mul_add(*pose, *noted, -1);
    }
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        over_contacts(&heap, direct, contacts, false);
        if (!move_riders(&heap)) break;
    }
}
