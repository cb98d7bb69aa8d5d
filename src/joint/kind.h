/* A joint type is one file, joint/<name>_kernel.c, that defines one descriptor, and one line in the list below. No
 * other code asks for a joint's type. The file is compiled for each instruction set, as its rows are in lanes. */
#ifndef P2_JOINT_KIND_H
#define P2_JOINT_KIND_H

#include "body/integrate.h"
#include "joint/equations.h"
#include "joint/pose.h"

#include <stdlib.h>

enum { P2_JOINT_CHARACTER = P2_JOINT_PULLEY + 1 }; /* the last, which only a step makes */

#define P2_JOINT_KINDS(X)                                                                                              \
    X(P2_JOINT_DISTANCE, p2_distance_joint)                                                                            \
    X(P2_JOINT_REVOLUTE, p2_revolute_joint)                                                                            \
    X(P2_JOINT_PRISMATIC, p2_prismatic_joint)                                                                          \
    X(P2_JOINT_WELD, p2_weld_joint)                                                                                    \
    X(P2_JOINT_WHEEL, p2_wheel_joint)                                                                                  \
    X(P2_JOINT_TARGET, p2_target_joint)                                                                                \
    X(P2_JOINT_GEAR, p2_gear_joint)                                                                                    \
    X(P2_JOINT_PULLEY, p2_pulley_joint)                                                                                \
    X(P2_JOINT_CHARACTER, p2_character_joint)

enum { P2_JOINT_DRIVES = P2_JOINT_LIMIT | P2_JOINT_MOTOR | P2_JOINT_SPRING };

/* Which of the def's caps a motor needs. */
typedef enum { P2_ANY_CAP, P2_FORCE_CAP, P2_TORQUE_CAP } p2_motor_cap_t;

/* Where a joint is to be at rest. */
typedef struct {
    p2_point_t point_a, point_b;
    double angle_a, angle_b;
    float old_length; /* of the def, before it was fitted */
} p2_joint_rest_t;

/* rows_lanes.h defines these three, in each instruction set's width. */
struct p2_joint_lanes;
struct p2_joint_inputs;
struct p2_joint_motion;

typedef struct {
    /* Rules. These two functions may be null. */
    uint32_t drives; /* those of P2_JOINT_DRIVES that it takes */
    p2_motor_cap_t motor_cap;
    bool is_angular;      /* its coordinate is an angle */
    bool rests_at_length; /* its spring does, and not at `spring_target` */
    bool has_no_anchors;  /* it holds no point of its bodies */
    bool has_pulleys;     /* the record's two positions are the def's pulleys, and not its target */
    void (*check)(const p2_joint_def_t *def, p2_error_t *error);
    void (*fit)(p2_joint_def_t *def, const p2_joint_rest_t *rest); /* after the usual anchors, angle and length */

    /* State and drawing. Both are needed; pose.h has the usual ones. */
    p2_coordinate_t (*measure)(const p2_joint_pose_t *pose);
    p2_joint_path_t (*path)(const p2_joint_pose_t *pose);

    /* After each step that solves it. May be null. */
    void (*finish_step)(p2_joint_t *joint, const p2_bodies_t *bodies, const p2_units_t *units, float dt);

    /* For the direct solver. */
    void (*equations)(const p2_joint_frame_t *frame, p2_equations_t *equations);
    bool needs_direct_solver; /* even alone: it passes on torque or force that its own bodies' masses say nothing of */
    bool is_solid_unless_driven; /* its two bodies move as one */
    bool reacts_on_world;        /* through pulleys or a gear's housing, so it does not keep angular momentum */

    /* For the lane solver. */
    bool is_point_unless_driven; /* with no drive it is just a point constraint, which the solver has a fast path for */
    bool slides;                 /* it pushes body a at anchor b, wherever that has slid to */
    bool only_pulls;             /* it has no rigid row, and so needs no structure */
    /* Once a step, after the solver has filled the joint_lanes up to its drive. */
    void (*prepare)(struct p2_joint_lanes *joint, const struct p2_joint_inputs *inputs);
    /* Once a sub-step, for what depends on positions alone. May be null. */
    void (*update)(struct p2_joint_lanes *joint, const p2_pass_t *pass, const p2_padded_t *delta_pose);
    /* In each pass: sets `impulse` to the whole of the sub-step's, and `current_r_b`. */
    void (*solve)(struct p2_joint_lanes *joint, const p2_pass_t *pass, const struct p2_joint_motion *motion);
} p2_joint_kind_t;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define P2_COUNT_KIND(type, name) +1
enum { P2_JOINT_TYPES = 0 P2_JOINT_KINDS(P2_COUNT_KIND) };

#define P2_DECLARE_KIND(type, name)                                                                                    \
    _Static_assert((int)type < (int)P2_JOINT_TYPES, "a joint type before " #type " is not in the list");               \
    P2_DECLARE_KERNELS(p2_joint_kind_t, name)
P2_JOINT_KINDS(P2_DECLARE_KIND)

#define P2_KIND_CASE(type, name)                                                                                       \
    case type: return name(simd);
/* NOLINTEND(bugprone-macro-parentheses) */

/* Of a type that has been checked. Any other stops the program, rather than be solved as something else. */
const p2_joint_kind_t *p2_joint_kind_in(p2_joint_type_t type, p2_simd_t simd);

/* Wraps a kind's own function that uses no lanes, so that only the kind which p2_joint_kind() gives holds a copy. */
#if defined(P2_LANES_SSE2) || defined(P2_LANES_NEON) || defined(P2_LANES_WASM) ||                                      \
    !(defined(P2_HAS_SSE2) || defined(P2_HAS_NEON))
#define P2_NO_LANES(function) (function)
#else
#define P2_NO_LANES(function) (0 ? (function) : NULL)
#endif

/* The kinds in the baseline instruction set, for everything but the lane solver. */
extern const p2_joint_kind_t *const p2_joint_kinds[P2_JOINT_TYPES];
P2_INLINE const p2_joint_kind_t *p2_joint_kind(p2_joint_type_t type) {
    P2_ASSERT(type < P2_JOINT_TYPES);
    return p2_joint_kinds[type];
}

/* A joint's variant in the solver is its type, or this for a bare point constraint: the commonest joint. */
enum { P2_POINT_VARIANT = P2_JOINT_TYPES, P2_JOINT_VARIANTS };

P2_INLINE uint32_t p2_joint_variant(const p2_joint_t *joint) {
    bool is_bare = !(joint->flags & P2_JOINT_DRIVES) && !p2_joint_is_breakable(joint);
    return is_bare && p2_joint_kind(joint->type)->is_point_unless_driven ? P2_POINT_VARIANT : joint->type;
}

/* For the kinds to choose from. */
void p2_check_joint_axis(const p2_joint_def_t *def, p2_error_t *error);
void p2_fit_held_angle(p2_joint_def_t *def, const p2_joint_rest_t *rest);
/* Of a gear or pulley. A ratio scales an inverse mass by its square, and 1e6 nearly uses up the digits of a float. */
#define P2_MIN_RATIO 1e-3
#define P2_MAX_RATIO 1e3
#define P2_MAX_LIMIT 1e14 /* a tenth of what stands for no limit in the solver */

#endif
