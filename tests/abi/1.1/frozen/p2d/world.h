/** @file
 * Creating, setting up and stepping a world. */
#ifndef P2D_WORLD_H
#define P2D_WORLD_H

#include <p2d/event.h>

/** Flags of a #p2_world_def_t. */
enum {
    P2_WORLD_NO_SLEEP = 1 << 0,         /**< Resting bodies stay awake. */
    P2_WORLD_NO_CONTINUOUS = 1 << 1,    /**< Bodies collide only where a step finds them. */
    P2_WORLD_NO_EXTRA_SUBSTEPS = 1 << 2 /**< No direct solver: faster, but structures and loads sag. */
};

/** How motion is integrated. */
typedef uint32_t p2_integrator_t;
/** Values of #p2_integrator_t. */
enum {
    P2_INTEGRATOR_EULER = 0, /**< Semi-implicit Euler. */
    P2_INTEGRATOR_VERLET = 1 /**< Velocity Verlet: exact on a parabola, for one more solver pass. */
};

/** Where moving shapes are kept for finding pairs. Both give the same simulation. */
typedef uint32_t p2_broadphase_t;
/** Values of #p2_broadphase_t. */
enum {
    P2_BROADPHASE_GRID = 0,    /**< A multi-level hashed grid. */
    P2_BROADPHASE_QUADTREE = 1 /**< A four-way tree, for very uneven scenes. */
};

/** An instruction set. All give the same simulation. */
typedef uint32_t p2_simd_t;
/** Values of #p2_simd_t. */
enum {
    P2_SIMD_AUTO = 0,   /**< The fastest that this machine runs. */
    P2_SIMD_SCALAR = 1, /**< Plain C. In every build but WebAssembly. */
    P2_SIMD_SSE2 = 2,   /**< x86, 4 lanes. */
    P2_SIMD_AVX2 = 3,   /**< x86, 8 lanes. */
    P2_SIMD_AVX512 = 4, /**< x86, 16 lanes. */
    P2_SIMD_NEON = 5,   /**< AArch64, 4 lanes. */
    P2_SIMD_WASM = 6    /**< WebAssembly, 4 lanes. */
};

/** How two shapes' coefficients combine. */
typedef uint32_t p2_mix_rule_t;
/** Values of #p2_mix_rule_t. */
enum {
    P2_MIX_GEOMETRIC_MEAN = 0, /**< The square root of the product. */
    P2_MIX_MIN = 1,            /**< The smaller. */
    P2_MIX_MAX = 2,            /**< The larger. */
    P2_MIX_AVERAGE = 3,        /**< Half the sum. */
    P2_MIX_PRODUCT = 4         /**< The product. */
};

/** Hears of each refusal, on the thread that made the call. `message` lasts for the call. */
typedef void p2_error_fn(void *context, p2_status_t status, const char *message);

/** Returns `size` bytes of any alignment, or null. Called on the thread that called the library. */
typedef void *p2_allocate_fn(void *context, size_t size);
/** Takes back a block, with the size that it was allocated with. */
typedef void p2_release_fn(void *context, void *block, size_t size);

/** Work that a step offers to another thread. It returns when the step ends. */
typedef void p2_task_fn(void *argument);
/** Queues `task(argument)` on your job system and returns a handle for it. The stepping thread calls
 * this `thread_count - 1` times in a step that is worth sharing. The step never waits for a task to start, so it may
 * run late. */
typedef void *p2_start_task_fn(void *context, p2_task_fn *task, void *argument);
/** Returns once the task has run. The stepping thread calls this for each handle as the step ends. */
typedef void p2_finish_task_fn(void *context, void *handle);

/** Returns whether two shapes may collide. Called on the stepping thread, perhaps many times, while they are near,
 * if one has #P2_SHAPE_FILTER_CALLBACK and all other filters let them through. */
typedef bool p2_filter_fn(void *context, p2_shape_id a, p2_shape_id b);

/** May replace the friction and restitution that the rules gave. Called on the stepping thread when
 * two shapes come near, or one is changed. A value out of range is ignored. */
typedef void p2_mix_fn(void *context, p2_shape_id a, p2_shape_id b, float *friction, float *restitution);

/** May disable or alter a contact for this step. Called on the stepping thread, in every step, for each
 * awake contact, touching or about to, of a shape with #P2_SHAPE_PRE_SOLVE. A value out of range is ignored. */
typedef void p2_pre_solve_fn(void *context, p2_contact_t *contact);

/** A world's settings. Those marked (m) are in metres whatever `length_unit` is. */
typedef struct p2_world_def_t {
    uint32_t struct_size;           /**< Set by p2_world_def_init(). */
    uint32_t flags;                 /**< `P2_WORLD_*`. */
    p2_vec2_t gravity;              /**< In your units. Default (0, -9.8). */
    float length_unit;              /**< Your units in a metre, 0.001 to 10000. Default 1. Fixed at creation. */
    int32_t substeps;               /**< Sub-steps in a step, 1 to #P2_MAX_SUBSTEPS. Default 8. */
    p2_integrator_t integrator;     /**< Default Euler. */
    p2_broadphase_t broadphase;     /**< Default the grid. */
    p2_simd_t simd;                 /**< Default automatic. */
    int32_t thread_count;           /**< With the caller's, 1 to #P2_MAX_THREADS. Default 1. */
    float cell_size;                /**< Of the grid, in your units, rounded up to a power of 2. 0: automatic. */
    float max_speed;                /**< (m) Cap on every body's speed. Default 500. */
    float allowed_penetration;      /**< (m) Overlap left alone, up to 1% of the thinner body. Default 0.002. */
    float correction_rate;          /**< Share of deeper overlap removed each step, 0 to 1. Default 0.5. */
    float max_correction_speed;     /**< (m) Of that removal. Default 3. */
    float bounce_threshold;         /**< (m) Closing speed below which nothing bounces. Default 0.2. */
    float hit_threshold;            /**< (m) Closing speed below which no hit is reported. Default 1. */
    float sleep_speed;              /**< (m) A body rests while all of it is slower. Default 0.05. */
    float sleep_time;               /**< Seconds that a whole island rests before it sleeps. Default 0.5. */
    p2_mix_rule_t friction_rule;    /**< Default the geometric mean. */
    p2_mix_rule_t restitution_rule; /**< Default the larger. */
    float fixed_step;               /**< Seconds in each step of p2_world_advance(). Default 1/60. */
    int32_t max_steps;              /**< Steps in one p2_world_advance(), 1 to 1000. Default 8. */
    int32_t max_pairs;              /**< Of nearby pieces, up to 30 million. 0: a million and 16 a piece. */
    p2_error_fn *error;             /**< Null prints to stderr. */
    void *error_context;            /**< Passed to `error`. */
    p2_allocate_fn *allocate;       /**< Null uses malloc. Fixed at creation. */
    p2_release_fn *release;         /**< Set together with `allocate`. */
    void *allocator_context;        /**< Passed to both. */
    p2_start_task_fn *start_task;   /**< Null uses the built-in threads. */
    p2_finish_task_fn *finish_task; /**< Set together with `start_task`. */
    void *task_context;             /**< Passed to both. */
    p2_filter_fn *filter;           /**< Optional. */
    void *filter_context;           /**< Passed to `filter`. */
    p2_mix_fn *mix;                 /**< Optional. */
    void *mix_context;              /**< Passed to `mix`. */
    p2_pre_solve_fn *pre_solve;     /**< Optional. */
    void *pre_solve_context;        /**< Passed to `pre_solve`. */
} p2_world_def_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_world_def_init(p2_world_def_t *def, size_t size);

/** The default world def. */
static inline p2_world_def_t p2_world_def(void) {
    p2_world_def_t def;
    p2_world_def_init(&def, sizeof def);
    return def;
}

/** Whether this build and this machine can run the instruction set. */
P2_API bool p2_simd_is_supported(p2_simd_t simd);

/** Creates an empty world. A null `def` means the defaults. On failure `*world` is null. */
P2_API p2_status_t p2_world_create(const p2_world_def_t *def, p2_world_t **world);

/** Destroys the world and all that is in it. Null is fine. */
P2_API p2_status_t p2_world_destroy(p2_world_t *world);

/** Copies out the world's settings. */
P2_API p2_status_t p2_world_get_def(const p2_world_t *world, p2_world_def_t *def, size_t size);

/** Changes the settings, and wakes every body if gravity or the rules of contact changed. */
P2_API p2_status_t p2_world_set_def(p2_world_t *world, const p2_world_def_t *def);

/** Advances by `dt` seconds, #P2_MIN_STEP to #P2_MAX_STEP, then clears the applied forces. A `dt` of
 * 0 only clears the events. Keep `dt` constant. After #P2_ERROR_OUT_OF_MEMORY, or #P2_ERROR_LIMIT for
 * too many pairs, time has not advanced, and the world can be mended and stepped again. */
P2_API p2_status_t p2_world_step(p2_world_t *world, float dt);

/** Lists every body. */
P2_API p2_status_t p2_world_bodies(const p2_world_t *world, p2_body_id *bodies, int32_t capacity, int32_t *count);

/** Lists every joint. */
P2_API p2_status_t p2_world_joints(const p2_world_t *world, p2_joint_id *joints, int32_t capacity, int32_t *count);

#endif
