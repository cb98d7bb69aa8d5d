#include "solver/newton.h"

/* Of the step's length. The slope is linear between kinks, so the estimate that follows is mostly exact. */
#define SEARCH_TOLERANCE 1e-3
/* A round may be a factoring. With fewer, more solves fail and fall back; with more, a hard one takes longer. */
enum { MAX_ROUNDS = 24 };
enum { MAX_SEARCH_ROUNDS = 32 }; /* enough for bisection alone to narrow the bracket by 2^-32 */

P2_INLINE uint32_t body_count(const p2_system_t *system) { return system->matrix.pattern->body_count; }

/* H = M + G + the sum of stiffness J^T J over the rows that are within their bounds. */
static void factor(p2_system_t *system) {
    const p2_matrix_t *matrix = &system->matrix;

    uint32_t count = body_count(system);
    for (uint32_t i = 0; i < count; i++)
        matrix->diagonal[i] = (p2_diagonal_t){
            .xx = system->mass[i].x, .yy = system->mass[i].y, .aa = system->mass[i].angle + system->damping[i]};
    memset(matrix->blocks, 0, matrix->pattern->starts[count] * sizeof *matrix->blocks);
    for (p2_row_t *row = system->rows; row < system->rows + system->row_count; row++) {
        row->is_in_matrix = !row->side;
        if (row->side || row->stiffness == 0) continue;
        if (row->a < count) p2_add_to_diagonal(&matrix->diagonal[row->a], row->c.a, row->stiffness);
        if (row->b < count) p2_add_to_diagonal(&matrix->diagonal[row->b], row->c.b, row->stiffness);
        if (row->block == P2_NONE) continue;
        if (row->a > row->b) p2_add_to_block(&matrix->blocks[row->block], row->c.a, row->c.b, row->stiffness);
        else p2_add_to_block(&matrix->blocks[row->block], row->c.b, row->c.a, row->stiffness);
    }
    p2_factor(matrix, system->mass);
    system->is_factored = true;
}

/* The impulse of inertia and G on a body. */
P2_INLINE p2_triple_t restoring(const p2_system_t *system, uint32_t i, p2_triple_t x) {
    p2_triple_t impulse = p2_triple_times(system->mass[i], p2_triple_mul_add(system->free[i], x, -1));
    impulse.angle += system->damping[i] * (system->reference[i] - x.angle);
    return impulse;
}

/* From a table, since sides are hard to predict. */
P2_INLINE double impulse_on_side(const p2_row_t *row, double unclamped) {
    const double impulses[] = {row->lower, unclamped, row->upper};
    return impulses[row->side + 1];
}

P2_INLINE void start_step(p2_system_t *system, const p2_triple_t *x) {
    for (uint32_t i = 0; i < body_count(system); i++) system->step[i] = restoring(system, i, x[i]);
}

/* To the right-hand side. Returns whether the factors still hold for the row. */
P2_INLINE bool add_to_step(const p2_system_t *system, const p2_row_t *row) {
    p2_triple_t *step = system->step;
    double impulse = impulse_on_side(row, row->preload - row->stiffness * row->speed);
    if (impulse != 0) {
        if (row->a < body_count(system)) step[row->a] = p2_triple_mul_add(step[row->a], row->c.a, impulse);
        if (row->b < body_count(system)) step[row->b] = p2_triple_mul_add(step[row->b], row->c.b, impulse);
    }
    return row->is_in_matrix == !row->side || row->stiffness == 0;
}

/* A row may overrun a bound by an impulse, or leave one by a speed, that is too small to matter. */
static bool active_set_holds(p2_system_t *system) {
    bool hold = true;
    for (p2_row_t *row = system->rows, *end = row + system->row_count; row < end; row++) {
        row->change = p2_row_speed(row, system->step);
        double unclamped = row->preload - row->stiffness * (row->speed + row->change),
               impulse = impulse_on_side(row, unclamped);
        const double masses[] = {row->mass, row->stiffness};
        hold &= fabs(p2_clamp_d(unclamped, row->lower, row->upper) - impulse) <=
                system->tolerance * row->scale * masses[row->side != 0];
    }
    return hold;
}

/* The cost's slope along the step rises, piecewise linearly. Newton's method finds its zero, within a bracket. */
static double search_line(const p2_system_t *system, const p2_triple_t *x) {
    double start = 0, rise = 0, low = 0, high = P2_UNBOUNDED, t = 1;
    for (uint32_t i = 0; i < body_count(system); i++) {
        p2_triple_t d = system->step[i];
        start -= p2_triple_dot(d, restoring(system, i, x[i]));
        rise += p2_triple_dot(d, p2_triple_times(system->mass[i], d)) + system->damping[i] * d.angle * d.angle;
    }
    for (uint32_t round = 0; round < MAX_SEARCH_ROUNDS && rise > 0; round++) {
        double slope = start + t * rise, curvature = rise;
        for (const p2_row_t *row = system->rows; row < system->rows + system->row_count; row++) {
            double unclamped = row->preload - row->stiffness * (row->speed + t * row->change);
            slope -= row->change * p2_clamp_d(unclamped, row->lower, row->upper);
            curvature +=
                row->stiffness * row->change * row->change * ((unclamped > row->lower) & (unclamped < row->upper));
        }
        double next = t - slope / curvature;
        if (fabs(next - t) <= SEARCH_TOLERANCE * t) return next;
        *(slope < 0 ? &low : &high) = t;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return low;
}

static void move_by(const p2_system_t *system, p2_triple_t *x, double t) {
    for (uint32_t i = 0; i < body_count(system); i++) x[i] = p2_triple_mul_add(x[i], system->step[i], t);
}

/* Finds the rows' new sides, and the next step's right-hand side. */
static void take_step(p2_system_t *system, p2_triple_t *x, double t) {
    move_by(system, x, t);
    start_step(system, x);
    bool is_factored = true;
    for (p2_row_t *row = system->rows, *end = row + system->row_count; row < end; row++) {
        row->speed += t * row->change;
        double unclamped = row->preload - row->stiffness * row->speed;
        row->side = (int8_t)(((unclamped >= row->upper) & (unclamped > row->lower)) - (unclamped <= row->lower));
        is_factored &= add_to_step(system, row);
    }
    system->is_factored = is_factored;
}

static void finish(p2_system_t *system, p2_triple_t *x, double t) {
    move_by(system, x, t);
    for (p2_row_t *row = system->rows, *end = row + system->row_count; row < end; row++) {
        row->speed += t * row->change;
        row->impulse =
            p2_clamp_d(impulse_on_side(row, row->preload - row->stiffness * row->speed), row->lower, row->upper);
    }
}

/* Each step goes to the solution, if each row stays on its side. The first is taken whole, since it rests on guessed
 * sides, and the cost need not fall along it. */
bool p2_minimize(p2_system_t *system, p2_triple_t *x) {
    start_step(system, x);
    bool is_factored = system->is_factored;
    for (p2_row_t *row = system->rows, *end = row + system->row_count; row < end; row++) {
        row->speed = p2_row_speed(row, x);
        if (row->lower == row->upper || (row->upper == P2_UNBOUNDED && row->side > 0)) row->side = -1;
        if (row->lower == -P2_UNBOUNDED && row->side < 0) row->side = 0;
        is_factored &= add_to_step(system, row);
    }
    system->is_factored = is_factored;
    for (uint32_t round = 0;; round++) {
        if (!system->is_factored) factor(system);
        p2_substitute(&system->matrix, system->step);
        bool is_done = active_set_holds(system);
        double t = is_done || !round ? 1 : search_line(system, x);
        if (is_done || round + 1 == MAX_ROUNDS) return finish(system, x, t), is_done;
        take_step(system, x, t);
    }
}
