#include "solver/riders.h"

#include "field/fields.h"

/* Each carries the move one body higher. Those above are left to position correction. */
enum { MAX_ROUNDS = 64 };

/* Of a solver body: the part of its move that it has yet to pass on, and the part that is reaching it. */
typedef struct {
    p2_vec2_t outgoing, incoming;
} move_t;

typedef struct {
    const p2_solver_context_t *context;
    uint32_t count;
    const uint8_t *zones;
    p2_vec2_t up;
    move_t *moves;
    p2_padded_t *poses; /* the padding holds the force with which a rider is held up */
} heap_t;

static move_t *moves_of(const p2_solver_context_t *context) {
    _Static_assert(sizeof(move_t) == sizeof(p2_crowding_t), "the lanes' position correction has done with that array");
    return (move_t *)(void *)context->solver_bodies.crowding;
}

void p2_note_places(const p2_solver_context_t *context, uint32_t count) {
    for (uint32_t place = 0; place < count; place++)
        moves_of(context)[place] = (move_t){context->solver_bodies.delta_pose[place].value.linear, {0, 0}};
}

static bool is_rider(const heap_t *heap, uint32_t place) {
    return place < heap->count && !(heap->zones[place] & P2_JOINTS_ZONE);
}

/* The lower body passes its move to the upper one; or, at first, only its support is summed. */
static void pass_up(const heap_t *heap, const p2_constraint_t *c, uint32_t manifold, bool sums_support) {
    float lift = p2_dot(p2_force_on_b(&heap->context->manifolds[manifold]), heap->up);
    uint32_t lower = lift > 0 ? c->body_a : c->body_b, upper = lift > 0 ? c->body_b : c->body_a;
    if (lift == 0 || !is_rider(heap, upper)) return;
    float *support = &heap->poses[upper].padding;
    p2_vec2_t *incoming = &heap->moves[upper].incoming;
    if (sums_support) *support += fabsf(lift);
    else if (lower < heap->count)
        *incoming = p2_mul_add(*incoming, heap->moves[lower].outgoing, fabsf(lift) / *support);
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
        p2_vec2_t move = heap->moves[place].incoming, *position = &heap->poses[place].value.linear;
        *position = p2_add(*position, move);
        heap->moves[place] = (move_t){move, {0, 0}};
        any |= p2_norm(move) > P2_TOUCHING * heap->context->settings->units.metre;
    }
    return any;
}

void p2_carry_riders(const p2_solver_context_t *context, uint32_t count, const p2_direct_input_t *direct,
                     const p2_batches_t *contacts) {
    p2_vec2_t down = p2_direction(p2_gravity_at(context->settings, context->solver_bodies.body[0]), p2_vec2(0, 0));
    heap_t heap = {context,
                   count,
                   direct->patch->selection.zones,
                   p2_neg(down),
                   moves_of(context),
                   context->solver_bodies.delta_pose};
    for (uint32_t place = 0; place < count; place++) heap.poses[place].padding = 0;
    over_contacts(&heap, direct, contacts, true);
    for (uint32_t place = 0; place < count; place++) {
        p2_vec2_t *position = &heap.poses[place].value.linear, *outgoing = &heap.moves[place].outgoing;
        /* A rider that the patch has pushed is moved in place of that. */
        if (heap.poses[place].padding > 0) *position = *outgoing;
        *outgoing = p2_sub(*position, *outgoing);
    }
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        over_contacts(&heap, direct, contacts, false);
        if (!move_riders(&heap)) break;
    }
}
