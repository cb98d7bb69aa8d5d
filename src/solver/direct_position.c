/* Position correction: the least movement, by mass, that closes the joints and removes overlap. It adds no speed. */
#include "solver/direct_island.h"

#define POSITION_TOLERANCE 1e-6 /* metres or radians: about what storing a pose as floats loses */
#define MAX_TURN 0.5            /* radians in a step, within which a row is near enough to linear */
#define MIN_PROGRESS 0.1        /* a move that removes less than this share of an error has found no way to remove it */
enum { MAX_ROUNDS = 4 };        /* each is a factoring; what they leave waits for the next step */
/* Makes a contact as much stiffer than a joint as it is otherwise softer. */
#define OVERRULING ((P2_JOINT_STIFFNESS / P2_CONTACT_STIFFNESS) * (P2_JOINT_STIFFNESS / P2_CONTACT_STIFFNESS))

/* Of a joint's row whose C is `value`. */
static double opening(const p2_row_role_t *role, double value) {
    return role->kind == P2_ROW_LIMIT ? p2_max_d(-value, 0) : fabs(value);
}

/* What C is to be after this step, or at least. A joint's drift in the step is all removed. An error that it began with
 * closes at the world's correction speed, and by half of what that leaves, well within the speed cap. */
static double goal_of(const p2_direct_t *island, const p2_row_t *row, const p2_row_role_t *role, double share) {
    const p2_solver_settings_t *settings = island->context->settings;
    double value = row->c.value, max_move = (double)settings->max_correction;
    if (role->kind != P2_ROW_CONTACT) {
        if (share == 0) return role->kind == P2_ROW_LIMIT ? p2_min_d(value, 0) : value;
        double error = opening(role, role->start_value);
        double left = p2_max_d(error - (p2_is_angular(row) ? max_move / island->metre : max_move), 0) * (1 - share / 2);
        left =
            p2_max_d(left, error - (p2_is_angular(row) ? MAX_TURN : (double)(settings->max_speed * settings->dt) / 2));
        return p2_clamp_d(value, -left, role->kind == P2_ROW_LIMIT ? 0 : left);
    }
    double thickness = (double)island->bodies[row->a].record->thickness;
    if (row->b < island->dynamic_count)
        thickness = p2_min_d(thickness, (double)island->bodies[row->b].record->thickness);
    double allowed = p2_min_d((double)settings->allowed_penetration, (double)P2_ALLOWED_SHARE * thickness);
    if (island->is_instant) value = p2_max_d(value, p2_min_d(role->start_value, 0));
    if (value >= -allowed) return p2_min_d(value, 0);
    return value + p2_min_d(share * (double)settings->correction_rate * (-allowed - value), max_move);
}

P2_INLINE bool takes_part(const p2_row_role_t *role) { return role->kind <= P2_ROW_CONTACT && !role->is_off; }

P2_INLINE double error_of(const p2_row_t *row, const p2_row_role_t *role) {
    double error = row->c.value - role->target;
    return !takes_part(role) || row->mass == 0 ? 0 : role->kind == P2_ROW_EQUAL ? error : p2_min_d(error, 0);
}

P2_INLINE double tolerance_for(const p2_direct_t *island, const p2_row_t *row) {
    return POSITION_TOLERANCE * (p2_is_angular(row) ? 1 : island->metre);
}

/* The sum of stiffness times squared error, or 0 if no error is worth removing. */
static double total_error(const p2_direct_t *island) {
    double sum = 0;
    bool any = false;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        double error = error_of(row, &island->roles[i]);
        sum += island->roles[i].kept * error * error;
        any |= fabs(error) > tolerance_for(island, row);
    }
    return any ? sum : 0;
}

/* A row that pulls with the force f bends as it turns a body, by f times its arm. The force is unknown: a joint that
 * can close needs next to none, and one that cannot pulls with its whole stiffness. `regularization` is the share of
 * that to assume, as in Levenberg and Marquardt's method. */
static void set_up_correction(p2_direct_t *island, double regularization) {
    p2_system_t *system = &island->system;
    memset(system->damping, 0, island->body_count * sizeof *system->damping);
    memset(system->reference, 0, island->dynamic_count * sizeof *system->reference);
    /* A patch that lifts a heap must keep its shape, since the heap is not here to resist; see riders.h. */
    for (uint32_t i = 0; island->keeps_shape && i < island->dynamic_count; i++) system->damping[i] = island->inertia;
    double force = 0; /* along the row before a strand, which is its rod's */
    for (uint32_t i = 0; i < system->row_count; i++) {
        p2_row_t *row = &system->rows[i];
        const p2_row_role_t *role = &island->roles[i];
        double error = error_of(row, role);
        row->stiffness = role->kept, row->preload = role->kept * (role->target - row->c.value);
        row->lower = role->kind == P2_ROW_LIMIT || role->kind == P2_ROW_CONTACT ? 0 : -P2_UNBOUNDED,
        row->upper = P2_UNBOUNDED;
        row->side = (int8_t)(error < 0 || role->force > 0 ? 0 : -1);
        if (role->kind == P2_ROW_STRAND && !role->is_off) {
            row->stiffness = force * fabs(role->along), row->preload = 0;
            continue;
        }
        if (!takes_part(role)) row->lower = row->upper = 0;
        double pull = regularization * role->kept * fabs(error);
        force = i && row->a == row[-1].a && row->b == row[-1].b && role[-1].kind != P2_ROW_STRAND ? force + pull : pull;
        system->damping[row->a] += pull * (fabs(row->c.bend_a) + (p2_is_angular(row) ? 0 : fabs(row->c.a.angle)));
        system->damping[row->b] += pull * (fabs(row->c.bend_b) + (p2_is_angular(row) ? 0 : fabs(row->c.b.angle)));
    }
    system->is_factored = false;
}

static void shift_bodies(p2_direct_t *island, double factor) {
    for (uint32_t i = 0; i < island->dynamic_count; i++) p2_move_body(&island->bodies[i], island->shift[i], factor);
    p2_place_rows(island);
}

typedef struct {
    double length;
    double share; /* of the errors that so long a move would remove with no lever */
} travel_t;

/* A lever, such as a nearly straight chain, can call for a great move to remove a small error. That would part contacts
 * and wind up springs, and the fall back would make the error anew. So no body moves further than the errors add up to,
 * nor faster than the correction speed unless one error alone needs that. */
static travel_t max_travel(const p2_direct_t *island) {
    double greatest = 0, sum = 0, reach = sqrt(island->inertia / island->mass);
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        double error = fabs(error_of(row, &island->roles[i]));
        if (p2_is_angular(row)) sum += error * reach;
        else sum += error, greatest = p2_max_d(greatest, error);
    }
    double length = p2_max_d(2 * greatest, p2_min_d(sum, (double)island->context->settings->max_correction));
    return (travel_t){length, sum > length ? length / sum : 1};
}

/* Of a centre or, with `of_corners`, by turning too. */
static double longest_shift(const p2_direct_t *island, bool of_corners) {
    double longest = 0;
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        double rim = of_corners ? (double)p2_rim_speed(island->bodies[i].record, 1) * fabs(island->shift[i].angle) : 0;
        longest = p2_max_d(longest, p2_max_d(p2_wide_length(p2_linear(island->shift[i])), rim));
    }
    return longest;
}

/* Returns whether it made progress, or had none to make. The regularization starts at the compliance of a joint, and
 * each move that fails raises it a hundredfold, so the third assumes the whole stiffness. */
static bool approach_goals(p2_direct_t *island, bool pulls) {
    double first = total_error(island), error = first, regularization = 1 / P2_JOINT_STIFFNESS;
    if (first == 0) return true;
    travel_t room = max_travel(island);
    for (uint32_t round = 0; round < MAX_ROUNDS && error > 0 && room.length > 0; round++) {
        set_up_correction(island, regularization);
        if (pulls && error == first) p2_hold_with_spare_forces(island);
        memset(island->shift, 0, island->body_count * sizeof *island->shift);
        p2_minimize(&island->system, island->shift);
        double travel = longest_shift(island, pulls), share = travel > room.length ? room.length / travel : 1;
        shift_bodies(island, share);
        double after = total_error(island);
        if (after < error) room.length = after > (1 - MIN_PROGRESS) * error ? 0 : room.length - travel, error = after;
        else shift_bodies(island, -share), regularization *= 100;
    }
    return first - error >= MIN_PROGRESS * room.share * first;
}

/* A belt that is too short, or a crate in too small a hole, has error that no movement removes. Straining at it would
 * lift whatever the rows bear, step after step, which is work from nowhere. So when the whole makes no progress, each
 * row that fell short only holds where it began. Returns whether there was any. */
static bool accept_lasting_errors(p2_direct_t *island) {
    bool any = false;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        p2_row_role_t *role = &island->roles[i];
        double start = role->kind == P2_ROW_EQUAL ? role->start_value : p2_min_d(role->start_value, 0);
        double asked = role->target - start, left = -error_of(&island->system.rows[i], role);
        if (asked * start < 0 && left / asked > MIN_PROGRESS &&
            fabs(asked) > tolerance_for(island, &island->system.rows[i]))
            role->target = start, any = true;
    }
    return any;
}

double p2_widest_opening(const p2_direct_t *island, bool at_start) {
    double widest = 0;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        if (takes_part(role) && role->kind != P2_ROW_CONTACT && !p2_is_angular(row))
            widest = p2_max_d(widest, opening(role, at_start ? role->start_value : row->c.value));
    }
    return widest;
}

static void correct(p2_direct_t *island, bool pulls) {
    if (approach_goals(island, pulls) || !accept_lasting_errors(island)) return;
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        island->shift[i] = p2_triple_mul_add(island->bodies[i].kept, island->bodies[i].delta, -1);
    shift_bodies(island, 1);
    approach_goals(island, false);
}

/* How far a rope or a slider began the step past its limit; or 0 for any other row. */
static double lag_of(const p2_row_t *row, const p2_row_role_t *role) {
    return takes_part(role) && role->along != 0 && !p2_is_angular(row) ? opening(role, role->start_value) : 0;
}

/* Rows that lag by more than `pulling` give way to all others, which are stiffened while those are closed. */
static void set_goals(p2_direct_t *island, double joint_share, double contact_share, double pulling) {
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        p2_row_t *row = &island->system.rows[i];
        p2_row_role_t *role = &island->roles[i];
        bool pulls = lag_of(row, role) > pulling;
        role->target = takes_part(role)
                           ? goal_of(island, row, role, role->kind == P2_ROW_CONTACT ? contact_share : joint_share)
                           : 0;
        role->kept = p2_rigid_stiffness(island, row, role->kind);
        if (joint_share > contact_share && !pulls)
            role->kept = p2_min_d(role->kept * OVERRULING, P2_MAX_STIFFNESS * row->mass);
        if (joint_share < contact_share && pulls) role->kept /= OVERRULING;
    }
}

/* A rope that has been wound in is closed first, and only as far as contacts and other joints let it, so one that snags
 * stays long. Those that lag by half as much as the worst pull with it. */
void p2_correct_poses(p2_direct_t *island, double share, bool keeps_shape) {
    island->keeps_shape = keeps_shape;
    island->system.free = island->zeros;
    island->system.tolerance = POSITION_TOLERANCE * island->metre / 10;
    for (uint32_t i = 0; i < island->dynamic_count; i++) island->bodies[i].kept = island->bodies[i].delta;
    double lag = 0;
    for (uint32_t i = 0; share > 0 && i < island->system.row_count; i++)
        lag = p2_max_d(lag, lag_of(&island->system.rows[i], &island->roles[i]));
    bool pulls = lag > island->touching;
    if (pulls) set_goals(island, share, 0, lag / 2), correct(island, true);
    set_goals(island, pulls ? 0 : share, share, lag / 2), correct(island, false);
}
