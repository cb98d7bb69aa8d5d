/* An island's memory, and the stages of loading that a step and continuous collision share. */
#include "solver/direct_island.h"
#include "solver/layout.h"

#define MAX_GEARING 1e6   /* its square is past P2_MAX_STIFFNESS */
enum { MAX_SWEEPS = 16 }; /* each follows a gear train for one stage at least */
#define TOLERANCE 1e-6    /* metres a second, of Newton's method: a thousandth of P2_SETTLED */

static uint64_t lay_out(p2_direct_t *island, const p2_direct_input_t *input, char *memory) {
    p2_layout_t layout = {memory, 0};
    p2_system_t *system = &island->system;
    const p2_pattern_t *pattern = &input->patch->pattern;
    P2_LAYOUT_ADD(&layout, p2_direct_t, 1); /* the island itself */
    uint32_t dynamic = pattern->body_count, bodies = dynamic + input->contacts.count + input->joints.count;
    uint32_t rows = P2_MAX_JOINT_ROWS * input->joints.count + P2_MAX_CONTACT_ROWS * input->contacts.count;
    system->matrix.pattern = pattern;
    system->matrix.diagonal = P2_LAYOUT_ADD(&layout, p2_diagonal_t, dynamic);
    system->matrix.blocks = P2_LAYOUT_ADD(&layout, p2_block_t, pattern->starts[dynamic]);
    system->rows = P2_LAYOUT_ADD(&layout, p2_row_t, rows);
    system->mass = P2_LAYOUT_ADD(&layout, p2_triple_t, dynamic);
    system->free = P2_LAYOUT_ADD(&layout, p2_triple_t, dynamic);
    system->step = P2_LAYOUT_ADD(&layout, p2_triple_t, bodies);
    system->damping = P2_LAYOUT_ADD(&layout, double, bodies);
    system->reference = P2_LAYOUT_ADD(&layout, double, dynamic);
    island->roles = P2_LAYOUT_ADD(&layout, p2_row_role_t, rows);
    island->bodies = P2_LAYOUT_ADD(&layout, p2_direct_body_t, bodies);
    island->velocity = P2_LAYOUT_ADD(&layout, p2_triple_t, bodies);
    island->shift = P2_LAYOUT_ADD(&layout, p2_triple_t, bodies);
    island->zeros = P2_LAYOUT_ADD(&layout, p2_triple_t, dynamic);
    island->joints = P2_LAYOUT_ADD(&layout, p2_direct_joint_t, input->joints.count);
    island->contacts = P2_LAYOUT_ADD(&layout, p2_direct_contact_t, input->contacts.count);
    return layout.used;
}

uint64_t p2_direct_size(const p2_direct_input_t *input) { return lay_out(&(p2_direct_t){0}, input, NULL); }

p2_direct_t *p2_lay_out_direct(const p2_direct_input_t *input, const p2_scene_t *scene,
                               const p2_solver_context_t *context, char *memory) {
    p2_direct_t *island = (p2_direct_t *)(void *)memory;
    *island = (p2_direct_t){input,
                            context,
                            scene,
                            .joint_count = input->joints.count,
                            .contact_count = input->contacts.count,
                            .metre = (double)context->settings->units.metre,
                            .load_factor = 1,
                            .is_free = input->is_whole_island};
    island->dynamic_count = island->body_count = input->patch->pattern.body_count;
    island->system.tolerance = TOLERANCE * island->metre;
    lay_out(island, input, memory);
    return island;
}

void p2_load_direct_body(p2_direct_t *island, uint32_t index, const p2_body_t *record, p2_wide_t start,
                         p2_triple_t velocity) {
    island->bodies[index] = (p2_direct_body_t){
        record, start, .turn = {1, 0}, .start_velocity = velocity, .start_spin = velocity.angle, .gearing = 1};
    island->velocity[index] = velocity, island->system.step[index] = (p2_triple_t){0, 0, 0};
}

P2_INLINE double inverse_or_zero(double x) { return x > 0 ? 1 / x : 0; }

void p2_set_direct_mass(p2_direct_t *island, uint32_t index, p2_spatial_t inverse_mass) {
    p2_direct_body_t *body = &island->bodies[index];
    p2_triple_t inverse = body->inverse_mass = p2_spatial_widened(inverse_mass);
    p2_triple_t mass = island->system.mass[index] =
        (p2_triple_t){inverse_or_zero(inverse.x), inverse_or_zero(inverse.y), inverse_or_zero(inverse.angle)};
    double extent = p2_max_d((double)body->record->max_extent, P2_FALLBACK_EXTENT * island->metre),
           weight = p2_max_d(p2_max_d(mass.x, mass.y), mass.angle / (extent * extent) * (mass.x + mass.y == 0));
    p2_wide_t center = p2_wide_add(body->start, p2_linear(body->delta));
    island->mass += weight, island->inertia += mass.angle + weight * p2_wide_dot(center, center);
    island->is_free &= mass.x > 0 && mass.y > 0 && mass.angle > 0;
    island->zeros[index] = (p2_triple_t){0, 0, 0};
}

/* A rigid angular row turns b at -J_a / J_b times a's rate. Sweeps go both ways, so a train that was made in order
 * takes two. Round a jammed loop the gearing would grow for ever. */
static void find_gearing(p2_direct_t *island) {
    uint32_t count = island->system.row_count;
    for (uint32_t sweep = 0, changed = true; changed && sweep < MAX_SWEEPS; sweep++) {
        changed = false;
        for (uint32_t k = 0; k < count; k++) {
            uint32_t i = sweep % 2 ? count - 1 - k : k;
            const p2_row_t *row = &island->system.rows[i];
            if (island->roles[i].kind != P2_ROW_EQUAL || !p2_is_angular(row) || row->block == P2_NONE) continue;
            double *a = &island->bodies[row->a].gearing, *b = &island->bodies[row->b].gearing;
            double ratio = fabs(row->c.a.angle / row->c.b.angle), before = *a + *b;
            *a = p2_clamp_d(*b * ratio, *a, MAX_GEARING), *b = p2_clamp_d(*a / ratio, *b, MAX_GEARING);
            changed |= *a + *b > before;
        }
    }
}

/* An angle's tolerance is in radians of the fastest wheel that turns with it. */
static double scale_of(const p2_direct_t *island, const p2_row_t *row) {
    if (!p2_is_angular(row)) return 1;
    return 1 / (island->metre * p2_max_d(island->bodies[row->a].gearing, island->bodies[row->b].gearing));
}

void p2_finish_loading(p2_direct_t *island) {
    p2_find_row_masses(island);
    if (island->any_gears) find_gearing(island);
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        p2_row_role_t *role = &island->roles[i];
        role->start_value = island->system.rows[i].c.value;
        island->system.rows[i].scale = scale_of(island, &island->system.rows[i]);
        if (role->kind == P2_ROW_STRAND) role->speed = p2_row_speed(&island->system.rows[i], island->velocity);
    }
}
