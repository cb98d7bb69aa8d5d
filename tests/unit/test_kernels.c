/* The bounds, collision and solver kernels of each instruction set against the scalar ones, bit for bit, on
 * stores that belong to no world. */
#include "hulls.h"

#include "body/mass.h"
#include "contact/collide.h"
#include "solver/solver.h"

/* Not a multiple of any width, so that last batches are part full. Body 0 is the ground. */
enum { BODIES = 38, PAIRS = (BODIES - 1) * (BODIES - 2) / 2, JOINTS = 29, STEPS = 3 };

static const float STEP = 1.0f / 60;

typedef struct rig_t {
    p2_heap_t heap;
    p2_arena_t arena;
    p2_bodies_t bodies;
    p2_shapes_t shapes;
    p2_joints_t joints;
    p2_solver_settings_t settings;
    p2_proxy_t proxies[BODIES];
    p2_pair_t pairs[PAIRS];
    p2_contact_manifold_t manifolds[PAIRS]; /* each pair has the one with its index */
    p2_contact_load_t loads[PAIRS];
    p2_constraint_t joint_constraints[JOINTS];
    uint32_t contact_count;
} rig_t;

/* The stores live in an arena, which saves freeing each of their arrays. */
static void *allocate_from(void *arena, size_t size) { return p2_arena_take(arena, size, 1); }
static void release_nothing(void *arena, void *block, size_t size) { (void)arena, (void)block, (void)size; }

static void add_body(rig_t *rig, random_t *random) {
    const p2_units_t *units = &rig->settings.units;
    uint32_t body = p2_slots_take(&rig->bodies.slots);
    p2_bodies_reset(&rig->bodies, body);
    if (body == P2_GROUND) return;
    p2_body_def_t def = {.type = P2_BODY_DYNAMIC, .gravity_scale = 1, .linear_damping = (float)(body % 3)};
    p2_bodies_configure(&rig->bodies, units, body, &def);
    p2_bodies_set_pose(&rig->bodies, units, body, p2_point_add(p2_point(1e6, 0), random_vec2(random, 4)), (float)body);

    p2_prepared_t geometry = {
        .source.type = P2_GEOMETRY_POLYGON, .hull = random_hull(random, 0.2f), .collider_count = 1};
    geometry.source.radius = geometry.hull.radius;
    p2_shape_room_t room = {0};
    p2_add_shape_room(&room, &geometry);
    assert_true(p2_shapes_reserve(&rig->heap, &rig->shapes, room));
    uint32_t shape = p2_slots_take(&rig->shapes.slots);
    p2_bodies_attach(&rig->bodies, &rig->shapes, body, shape);
    p2_shapes_add_colliders(&rig->shapes, shape, &geometry, NULL);
    p2_shapes_set_def(&rig->shapes, shape,
                      &(p2_shape_def_t){.density = 1, .friction = 0.5f, .restitution = body % 4 ? 0 : 0.5f});
    rig->shapes.colliders.at[shape].traits |= P2_COLLIDER_DYNAMIC;
    p2_bodies_update_mass(&rig->bodies, &rig->shapes, units, body);
    p2_vec2_t velocity = random_vec2(random, body % 5 ? 2 : 60);
    p2_body_store_velocity(&rig->bodies.all.at[body], p2_point(velocity.x, velocity.y), velocity.x, 500);
}

static void add_joint(rig_t *rig, random_t *random) {
    uint32_t joint = p2_slots_take(&rig->joints.slots), a = (uint32_t)random_below(random, BODIES - 2), b = a + 1;
    p2_joint_def_t def = {.type = joint % P2_JOINT_TYPES,
                          .axis = {1, 0},
                          .length = 2,
                          .ratio = 2,
                          .upper = 1,
                          .motor_speed = 1,
                          .max_motor_force = 5,
                          .max_motor_torque = 5,
                          .spring_hertz = 3};
    def.pulley_a = def.pulley_b = p2_point(1e6, 9);
    def.flags = joint / P2_JOINT_TYPES * 3 % 8 * P2_JOINT_LIMIT & p2_joint_kind(def.type)->drives;
    def.anchor_a = random_vec2(random, 1);
    p2_joints_link(&rig->joints, &rig->bodies, joint, a + 1, b + 1);
    p2_joint_configure(&rig->joints.all.at[joint], &rig->settings.units, &def);
    uint32_t variant = p2_joint_variant(&rig->joints.all.at[joint]);
    rig->joint_constraints[joint] = (p2_constraint_t){.body_a = a, .body_b = b, .index = joint, .key = variant};
}

static void build(rig_t *rig, p2_heap_t *heap, uint64_t seed) {
    random_t random = {seed};
    memset(rig, 0, sizeof *rig);
    rig->arena.heap = heap;
    rig->heap = (p2_heap_t){.allocate = allocate_from, .release = release_nothing, .context = &rig->arena};
    rig->settings = (p2_solver_settings_t){.units = p2_units(1),
                                           .gravity = {0, -10},
                                           .dt = STEP,
                                           .max_speed = 500,
                                           .correction_rate = 0.5f,
                                           .max_correction = 0.05f,
                                           .substeps = 4,
                                           .verlet = seed % 2};
    assert_true(p2_bodies_reserve(&rig->heap, &rig->bodies, BODIES) &&
                p2_joints_reserve(&rig->heap, &rig->joints, JOINTS));
    for (uint32_t i = 0; i < BODIES; i++) add_body(rig, &random);
    for (uint32_t i = 0; i < JOINTS; i++) add_joint(rig, &random);
    for (uint32_t a = 0, count = 0; a < BODIES - 1; a++)
        for (uint32_t b = a + 1; b < BODIES - 1; b++)
            rig->pairs[count++] =
                p2_make_pair(&rig->shapes, (p2_keyed_t){a, b, P2_NONE, P2_NONE}, P2_MIX_MIN, P2_MIX_MAX);
}

static p2_scene_t scene_of(const rig_t *rig, const p2_broad_t *broad) {
    return (p2_scene_t){&rig->bodies, &rig->shapes, broad, &rig->settings.units};
}

static void step(rig_t *rig, p2_simd_t simd) {
    static p2_contact_manifold_t fresh[PAIRS];
    uint32_t counting[BODIES], manifold_of[PAIRS];
    for (uint32_t i = 0; i < BODIES; i++) counting[i] = i;
    p2_bounds_job_t bounds = {.bodies = &rig->bodies,
                              .shapes = &rig->shapes,
                              .proxies = rig->proxies,
                              .colliders = counting,
                              .units = rig->settings.units,
                              .horizon = STEP};
    p2_bounds_kernels(simd)->update(&bounds, 0, BODIES - 1, &(uint32_t){0});

    const p2_broad_t broad = {.simd = simd};
    p2_collide_job_t collide = {.scene = scene_of(rig, &broad),
                                .pairs = rig->pairs,
                                .manifolds = rig->manifolds,
                                .loads = rig->loads,
                                .fresh = fresh,
                                .first_fresh = PAIRS,
                                .manifold_of = manifold_of,
                                .is_fast = (uint8_t[PAIRS]){0},
                                .dt = STEP,
                                .horizon = STEP};
    p2_arena_t arena = {.heap = &(p2_heap_t){0}};
    p2_collide_scratch_t scratch = p2_collide_scratch(&arena, simd, PAIRS);
    p2_collide_pairs(&collide, scratch, 0, PAIRS, &(p2_collide_tally_t){.next_fresh = PAIRS});
    p2_arena_free(&arena);
    p2_constraint_t constraints[PAIRS];
    rig->contact_count = 0;
    for (uint32_t i = 0; i < PAIRS; i++) {
        if (!p2_is_manifold(manifold_of[i])) continue;
        constraints[rig->contact_count++] =
            (p2_constraint_t){.body_a = rig->pairs[i].a, .body_b = rig->pairs[i].b, .index = i};
        rig->manifolds[i] = *p2_manifold_at(&collide, manifold_of[i]);
        manifold_of[i] = i;
    }

    p2_contacts_t contacts = {.manifolds.at = rig->manifolds, .loads.at = rig->loads};
    p2_solver_input_t input = {.settings = rig->settings,
                               .simd = simd,
                               .graph = {{.list = {counting + 1, BODIES - 1}, .any_damping = true},
                                         {constraints, rig->contact_count},
                                         {rig->joint_constraints, JOINTS}},
                               .manifold_of = manifold_of};
    p2_solve_plan_t plan;
    assert_true(
        p2_plan_solve(&input, &rig->joints, &(p2_resources_t){.arena = &rig->arena, .staging = &rig->arena}, &plan));
    p2_solve(&plan, (p2_solver_output_t){&rig->bodies, &contacts, &rig->joints, NULL}, NULL, false);
    for (uint32_t i = 0; i < PAIRS; i++) rig->pairs[i].contact = manifold_of[i];
}

/* Contacts that the kernels keep must include every pair that overlaps, and AABBs must hold their hulls. */
static void check_against_the_reference(const rig_t *rig, const p2_hull_t *hulls) {
    for (const p2_pair_t *pair = rig->pairs; pair < rig->pairs + PAIRS; pair++)
        if (reference_distance(&hulls[pair->a], &hulls[pair->b]) < 0) assert_true(p2_is_manifold(pair->contact));
    for (uint32_t i = 0; i < BODIES - 1; i++) {
        p2_bounds_t tight = p2_hull_bounds(&hulls[i], p2_point(1e6, 0));
        assert_true(p2_aabb_contains(rig->proxies[i].aabb, p2_aabb_around(&rig->settings.units, tight)));
    }
}

static void play(rig_t *rig, p2_heap_t *heap, uint64_t seed, p2_simd_t simd) {
    build(rig, heap, seed);
    for (int32_t i = 0; i < STEPS; i++) {
        p2_hull_t hulls[BODIES];
        const p2_scene_t scene = scene_of(rig, NULL);
        for (uint32_t collider = 0; collider < BODIES - 1; collider++)
            p2_hull_of(&scene, (p2_part_t){collider, P2_NONE}, p2_point(1e6, 0), &hulls[collider]);
        step(rig, simd);
        if (simd == P2_SIMD_SCALAR) check_against_the_reference(rig, hulls);
    }
}

TEST(each_instruction_set_matches_scalar) {
    static rig_t scalar, wide;
    p2_heap_t heap = {0};
    for (uint64_t seed = 0; seed < 30; seed++) {
        play(&scalar, &heap, seed, P2_SIMD_SCALAR);
        assert_true(scalar.contact_count > P2_MAX_LANES);
        for (p2_simd_t simd = P2_SIMD_SSE2; simd <= P2_SIMD_WASM; simd++) {
            if (!p2_simd_runs_here(simd)) continue;
            play(&wide, &heap, seed, simd);
            assert_memory_equal(wide.proxies, scalar.proxies, sizeof wide.proxies);
            assert_memory_equal(wide.pairs, scalar.pairs, sizeof wide.pairs);
            assert_memory_equal(wide.manifolds, scalar.manifolds, sizeof wide.manifolds);
            assert_memory_equal(wide.bodies.all.at, scalar.bodies.all.at, BODIES * sizeof(p2_body_t));
            assert_memory_equal(wide.joints.all.at, scalar.joints.all.at, JOINTS * sizeof(p2_joint_t));
            p2_arena_free(&wide.arena);
        }
        p2_arena_free(&scalar.arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_instruction_set_matches_scalar)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
