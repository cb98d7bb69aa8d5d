/* What the files of the direct solver share. */
#ifndef P2_SOLVER_DIRECT_ISLAND_H
#define P2_SOLVER_DIRECT_ISLAND_H

#include "solver/direct.h"
#include "solver/newton.h"

/* A rigid row is an augmented Lagrangian: a very stiff spring that starts from its last force. Each sub-step leaves an
 * error of one over this ratio of its stiffness to the island's mass. Joints must hold a long truss, whose bending is
 * softer than its members by the cube of its length. Contacts need not, and Newton's method settles sooner when they
 * are softer. */
#define P2_JOINT_STIFFNESS 1e4
#define P2_CONTACT_STIFFNESS 1e2
#define P2_MAX_STIFFNESS 1e11 /* over a row's own mass, which then keeps five of a double's sixteen digits */

#define P2_SETTLED 1e-3      /* metres a second: a rigid row that yields faster is solved again, from its new force */
#define P2_NEARLY_STILL 0.05 /* of a body's size in a step: about a pixel of a small sprite */
#define P2_FALLBACK_EXTENT 1e-3   /* metres: the radius that stands in for that of a body with no shapes */
#define P2_MIN_INVERSE_MASS 1e-60 /* under this a row cannot move; it keeps products of masses finite */

/* Two held rows, two limits, a motor and a spring; two points, friction and rolling resistance. */
enum { P2_MAX_JOINT_ROWS = 6, P2_MAX_CONTACT_ROWS = 4 };

typedef enum {
    P2_ROW_EQUAL,    /* C = 0 */
    P2_ROW_LIMIT,    /* C >= 0 */
    P2_ROW_CONTACT,  /* likewise */
    P2_ROW_FRICTION, /* dC/dt = `speed`, by a force up to `max_force` times that of the contact's points */
    P2_ROW_MOTOR,    /* dC/dt = `speed`, by a force up to `max_force` */
    P2_ROW_SPRING,   /* likewise capped */
    P2_ROW_STRAND    /* a damper across a rod, for its geometric stiffness */
} p2_row_kind_t;

P2_INLINE bool p2_is_of_contact(p2_row_kind_t kind) { return kind == P2_ROW_CONTACT || kind == P2_ROW_FRICTION; }

/* What a row stands for. */
typedef struct {
    p2_row_kind_t kind;
    bool is_off;
    bool only_pushes; /* of a motor */
    double speed, max_force;
    double spring, damper; /* of a spring, in force over length and over speed */
    /* 1 or -1 if it acts on its joint's coordinate, else 0. For a strand, its stiffness for a unit of force on that. */
    double along;
    double force;          /* in the last sub-step */
    double target;         /* of J v */
    double curvature_bias; /* added to that, so that a curved path loses no energy */
    double start_speed;    /* J v before the sub-step */
    double blow;           /* the impulse of bounces in this sub-step */
    double start_value;    /* C as the step began */
    double kept;           /* scratch: a saved impulse, or the stiffness in position correction */
} p2_row_role_t;

/* Those past the pattern's are static or kinematic, one for each side of a constraint. */
typedef struct {
    const p2_body_t *record;
    p2_wide_t start; /* its centre of mass, from the island's origin */
    p2_triple_t inverse_mass, delta_velocity;
    p2_triple_t push;                 /* what the rows added to its velocity in the last pass */
    p2_triple_t delta;                /* of its pose, since the step began */
    p2_wide_t turn;                   /* by that angle */
    p2_triple_t kept, start_velocity; /* scratch, and as the sub-step began */
    double start_spin;                /* as the step began */
    double gearing;                   /* how many times faster the fastest wheel of its gear train turns */
} p2_direct_body_t;

typedef struct {
    uint32_t a, b, block;  /* as a row's */
    uint32_t first, count; /* of its rows */
} p2_rows_t;

typedef struct {
    p2_joint_t *record;
    p2_joint_cache_t *cache;
    uint32_t index;
    p2_rows_t rows;
    p2_wide_t r_a, r_b; /* as the step began */
    p2_wide_t pulley_a, pulley_b;
    uint32_t multiplier_rows[P2_JOINT_MULTIPLIERS]; /* the row that starts from each of the cache's, or P2_NONE */
    uint32_t second_limit;                          /* the upper one's row, if the lower has one too */
    bool pulls, is_broken;
} p2_direct_joint_t;

/* How a contact's normal moves. */
typedef enum { P2_FACE_OF_A, P2_FACE_OF_B, P2_BETWEEN_CORNERS, P2_FROZEN } p2_feature_t;

/* Its rows are its points, its friction, and its rolling resistance if it has any. */
typedef struct {
    uint32_t manifold, point_count;
    p2_rows_t rows;
    p2_feature_t feature;
    p2_wide_t normal;         /* this and the arms are as the step began */
    p2_wide_t r_a[2], r_b[2]; /* to the centre of each side's rounding */
    double radius_a, radius_b;
    const p2_vec2_t *corners; /* in its body's frame, of a side that a circle may roll round; else null */
    p2_wide_t circle_arm;     /* to that circle's centre */
    uint32_t corner_count;
    bool corners_are_b;
    double offsets[2];           /* added to the distance between r_a and r_b, for the separation */
    double restitution, impulse; /* the latter over the step */
    double max_closing;          /* of its impacts */
    uint32_t bounces;            /* in this sub-step */
    p2_blow_t blow;
    bool is_gone; /* a side has given way, here or at another contact */
} p2_direct_contact_t;

struct p2_direct {
    const p2_direct_input_t *input;
    const p2_solver_context_t *context;
    const p2_scene_t *scene;
    p2_system_t system;
    p2_row_role_t *roles;
    p2_direct_body_t *bodies;
    p2_triple_t *velocity, *shift; /* by body; the latter is the unknown of an impact or a position correction */
    p2_triple_t *zeros;
    p2_direct_joint_t *joints;
    p2_direct_contact_t *contacts;
    uint32_t dynamic_count, body_count, joint_count, contact_count;
    p2_point_t origin;
    double mass, metre;
    double touching;    /* the separation within which an impact happens */
    double mean_speed;  /* that gives its mass its kinetic energy, as the step began */
    double load_factor; /* the strongest motor's force over its weight, or 1 */
    double inertia;     /* about its origin, so at least that about any body in it, give or take a factor of 4 */
    bool any_motors, any_gears, any_pulls, any_strands, any_elastic, any_breakable;
    bool is_instant;  /* it belongs to continuous collision, whose impacts may cut a sub-step short */
    bool keeps_shape; /* in this position correction, no body turns unless it must */
    bool is_free;     /* nothing outside it, and no lock, can change its angular momentum */
    /* The present pass. */
    double h, time;       /* the sub-step, and the time for which forces act in it */
    double square_stride; /* (that time over the world's sub-step)^2 */
    bool moves;
    double lag;      /* seconds: a stride ends with the velocity of a last sub-step this long, as Euler's method does */
    bool was_rough;  /* a pass had a bounce, or no settled solution */
    bool has_failed; /* the last pass had no solution at all */
    bool is_steady;  /* the last stride changed no velocity, so its forces will do for the rest of the step */
    bool is_placed;  /* the rows are at the poses that the step ends with */
    uint32_t pass;
    double energy_budget; /* the energy that the rows may still add in this step */
};

P2_INLINE p2_body_point_t p2_point_on(const p2_direct_t *island, uint32_t index, p2_wide_t start_r) {
    const p2_direct_body_t *body = &island->bodies[index];
    return (p2_body_point_t){p2_wide_add(body->start, p2_linear(body->delta)), p2_wide_rotate(body->turn, start_r),
                             island->velocity[index]};
}

/* From the centre of mass to a point of the body, as the step began. */
P2_INLINE p2_wide_t p2_arm_to(const p2_body_t *body, p2_vec2_t anchor) {
    p2_wide_t rotation = {(double)body->rotation.c, (double)body->rotation.s};
    return p2_wide_rotate(rotation, p2_wide_sub(p2_widened(anchor), p2_widened(body->local_center)));
}

/* Whether the island is more than nearly still, for a body of this size. */
P2_INLINE bool p2_travels(const p2_direct_t *island, uint32_t body) {
    return island->mean_speed * (double)island->context->settings->usual_dt >
           P2_NEARLY_STILL * (double)island->bodies[body].record->max_extent;
}

/* The normal impulse. `rows` are the contact's. */
P2_INLINE double p2_load_on(const p2_direct_contact_t *contact, const p2_row_t *rows) {
    return p2_max_d(rows[0].impulse + (contact->point_count > 1 ? rows[1].impulse : 0), 0);
}

P2_INLINE bool p2_is_angular(const p2_row_t *row) {
    return row->c.a.x == 0 && row->c.a.y == 0 && row->c.b.x == 0 && row->c.b.y == 0;
}

P2_INLINE double p2_settled_speed(const p2_direct_t *island, const p2_row_t *row) {
    return P2_SETTLED * island->metre * row->scale;
}

/* The row's stiffness, were it rigid. Through gears of ratio n, it stops n^2 times the inertia. */
P2_INLINE double p2_rigid_stiffness(const p2_direct_t *island, const p2_row_t *row, p2_row_kind_t kind) {
    double ratio = p2_is_of_contact(kind) ? P2_CONTACT_STIFFNESS : P2_JOINT_STIFFNESS;
    double radians = island->metre * row->scale;
    double mass = p2_is_angular(row) ? island->inertia / (radians * radians) : island->mass;
    if (kind != P2_ROW_MOTOR) mass *= island->load_factor;
    return p2_min_d(ratio * mass, P2_MAX_STIFFNESS * row->mass);
}

P2_INLINE p2_rows_t p2_rows_between(const p2_direct_t *island, uint32_t a, uint32_t b) {
    uint32_t later = p2_max_u(a, b);
    return (p2_rows_t){a, b,
                       .block = later < island->dynamic_count
                                    ? p2_block_between(island->system.matrix.pattern, p2_min_u(a, b), later)
                                    : P2_NONE};
}

/* direct_island.c: the stages of loading, in their order. Only dynamic bodies get masses. */
p2_direct_t *p2_lay_out_direct(const p2_direct_input_t *input, const p2_scene_t *scene,
                               const p2_solver_context_t *context, char *memory);
void p2_load_direct_body(p2_direct_t *island, uint32_t index, const p2_body_t *record, p2_wide_t start,
                         p2_triple_t velocity);
void p2_set_direct_mass(p2_direct_t *island, uint32_t index, p2_spatial_t inverse_mass);
void p2_finish_loading(p2_direct_t *island);

/* direct.c. Sets the energy budget for so long a time. */
void p2_allow_drift(p2_direct_t *island, double seconds);
/* Solves for velocities again until nothing more breaks. */
void p2_solve_and_break(p2_direct_t *island, double *energy_budget);

/* direct_joints.c and direct_contacts.c. Loading appends the constraint's rows and places them, which brings them to
 * the present poses. */
void p2_load_direct_joint(p2_direct_t *island, p2_direct_joint_t *joint);
void p2_place_joint(p2_direct_t *island, const p2_direct_joint_t *joint);
/* Breaks the joint that is loaded furthest past its rating or, after several `breaks`, all that are past it. Returns
 * whether any was. */
bool p2_break_overloaded(p2_direct_t *island, uint32_t breaks);
void p2_average_loads(p2_direct_t *island);
void p2_store_direct_joint(const p2_direct_t *island, const p2_direct_joint_t *joint, double share);
void p2_load_direct_contact(p2_direct_t *island, p2_direct_contact_t *contact, const p2_pair_t *pair);
/* For a manifold of these two hulls, as the bodies are now. */
void p2_load_contact_rows(p2_direct_t *island, p2_direct_contact_t *contact, const p2_contact_manifold_t *manifold,
                          const p2_hull_t hulls[2]);
void p2_store_contact_forces(const p2_direct_t *island, const p2_direct_contact_t *contact, double share,
                             p2_contact_manifold_t *manifold);
void p2_place_contact(p2_direct_t *island, p2_direct_contact_t *contact);
void p2_store_direct_contact(const p2_direct_t *island, const p2_direct_contact_t *contact, double share);

/* direct_breaking.c. The response is linear, so if a shape gives way under a share of the impulses, that share of the
 * whole solution holds. Returns the share of `factor` times the rows' impulses, adds it to the blows, and switches the
 * shape's contacts off. */
double p2_share_before_break(p2_direct_t *island, double factor);
/* Likewise for a sub-step, whose share it adds to the free velocities. Returns whether a shape gave way. */
bool p2_break_in_substep(p2_direct_t *island);
void p2_fade_blows(p2_direct_t *island);
/* At a point of a contact, over this time. */
double p2_max_contact_impulse(const p2_direct_t *island, const p2_row_t *row, double seconds);
/* Switches a contact's rows off, or on if it is not gone. */
void p2_switch_contact(p2_direct_t *island, const p2_direct_contact_t *contact, bool off);

/* direct_rows.c. */
void p2_add_row(p2_direct_t *island, p2_rows_t *rows, p2_row_kind_t kind, double force);
void p2_place_rows(p2_direct_t *island);
/* Once they are placed, sets their masses. */
void p2_find_row_masses(p2_direct_t *island);
void p2_move_body(p2_direct_body_t *body, p2_triple_t by, double factor);

/* direct_spin.c, for a free island. */
typedef struct {
    p2_wide_t center;
    double inertia, momentum; /* about that centre of mass */
} p2_spin_t;

p2_spin_t p2_spin_of(const p2_direct_t *island, const p2_triple_t *velocity);
/* Adds a turn of the whole, which no row feels, as far as `max_work` pays for. Returns a bound on its work. */
double p2_set_angular_momentum(p2_direct_t *island, double momentum, double max_work);

/* direct_velocity.c: the sub-step's velocities and forces, from `system.free`. `energy_budget` is the energy that they
 * may still add in this step. */
void p2_solve_velocities(p2_direct_t *island, double *energy_budget);

/* direct_impacts.c. Switching off returns whether any contact is about to bounce. */
bool p2_switch_off_bouncing(p2_direct_t *island);
void p2_apply_bounces(p2_direct_t *island);
/* A dead impact, with friction, if any contact that touches closes faster than `min_speed`. */
void p2_stop_closing(p2_direct_t *island, double min_speed);

/* direct_reeling.c: changes the bounds of rows that are set up for a position correction. */
void p2_hold_with_spare_forces(p2_direct_t *island);

/* direct_position.c: removes error without adding speed. `share` is the step's length over the usual one, at most 1. */
void p2_correct_poses(p2_direct_t *island, double share, bool keeps_shape);
/* Of any joint, in length: as the step began, or now. */
double p2_widest_opening(const p2_direct_t *island, bool at_start);

#endif
