#include "solver/direct_island.h"

void p2_add_row(p2_direct_t *island, p2_rows_t *rows, p2_row_kind_t kind, double force) {
    uint32_t index = island->system.row_count++;
    island->any_motors |= kind == P2_ROW_MOTOR;
    if (!rows->count++) rows->first = index;
    p2_row_t *row = &island->system.rows[index];
    row->a = rows->a, row->b = rows->b, row->block = rows->block, row->side = 0, row->is_in_matrix = false;
    row->stiffness = row->preload = row->lower = row->upper = row->speed = row->impulse = 0;
    island->roles[index] = (p2_row_role_t){kind, .force = force};
}

void p2_place_rows(p2_direct_t *island) {
    for (uint32_t i = 0; i < island->joint_count; i++) p2_place_joint(island, &island->joints[i]);
    for (uint32_t i = 0; i < island->contact_count; i++) p2_place_contact(island, &island->contacts[i]);
    p2_find_row_masses(island);
}

void p2_find_row_masses(p2_direct_t *island) {
    for (p2_row_t *row = island->system.rows; row < island->system.rows + island->system.row_count; row++) {
        double inverse =
            p2_coupling(&row->c, &row->c, island->bodies[row->a].inverse_mass, island->bodies[row->b].inverse_mass);
        row->mass = inverse > P2_MIN_INVERSE_MASS ? 1 / inverse : 0;
    }
    island->system.is_factored = false;
}

void p2_move_body(p2_direct_body_t *body, p2_triple_t by, double factor) {
    body->delta = p2_triple_mul_add(body->delta, by, factor);
    if (by.angle != 0) body->turn = p2_wide_rotation(body->delta.angle);
}
