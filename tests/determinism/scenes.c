#include "scenes.h"

#include "digest.h"
#include "exhibits.h"

#include <string.h>

/* Every feature in one world, one exhibit above another. */
static void exhibit_everything(stage_t *stage, int32_t step) {
    static void (*const exhibits[])(stage_t *, int32_t) = {
        exhibit_tiles,  exhibit_joints,   exhibit_sleep,   exhibit_fast,      exhibit_bounces,
        exhibit_heavy,  exhibit_events,   exhibit_sensors, exhibit_churn,     exhibit_edits,
        exhibit_chains, exhibit_outlines, exhibit_one_way, exhibit_characters};
    for (int32_t i = 0; i < COUNT_OF(exhibits); i++) {
        stage->origin = p2_point(0, 20.0 * i);
        exhibits[i](stage, step);
    }
    stage->origin = p2_point(0, 0);
}

/* Every setting away from its default, and changed again while bodies move. */
static void exhibit_verlet(stage_t *stage, int32_t step) {
    if (step % 20 == 0) {
        p2_world_def_t def = p2_world_def();
        MUST(stage, p2_world_get_def(stage->world, &def, sizeof def));
        def.integrator = P2_INTEGRATOR_VERLET;
        def.gravity = p2_vec2(0.5f, -12);
        def.substeps = 3 + step / 20;
        def.allowed_penetration = 0.005f;
        def.correction_rate = 0.3f;
        def.friction_rule = P2_MIX_AVERAGE;
        def.restitution_rule = (p2_mix_rule_t)(step / 20 + 2);
        MUST(stage, p2_world_set_def(stage->world, &def));
    }
    exhibit_bounces(stage, step);
    stage->origin.y += 20;
    exhibit_joints(stage, step);
    stage->origin.y -= 20;
}

static void exhibit_far(stage_t *stage, int32_t step) {
    stage->origin = p2_point(1.5e7, -9e6);
    exhibit_churn(stage, step);
}

/* Stepped by p2_world_advance(), with uneven frames. */
static void exhibit_frames(stage_t *stage, int32_t step) { exhibit_edits(stage, step); }

enum {
    CONTACT_EVENTS = SHOWS_CONTACTS | SHOWS_EVENT(P2_EVENT_CONTACT_BEGIN) | SHOWS_EVENT(P2_EVENT_CONTACT_END),
    HIT_EVENTS = SHOWS_CONTACTS | SHOWS_EVENT(P2_EVENT_HIT),
    SENSOR_EVENTS = SHOWS_EVENT(P2_EVENT_SENSOR_BEGIN) | SHOWS_EVENT(P2_EVENT_SENSOR_END),
    SLEEP_EVENTS = SHOWS_SLEEP | SHOWS_EVENT(P2_EVENT_BODY_SLEPT) | SHOWS_EVENT(P2_EVENT_BODY_WOKE),
    BREAKS = SHOWS_EVENT(P2_EVENT_JOINT_BROKEN),
    FAULTS = SHOWS_EVENT(P2_EVENT_BODY_FAULT),
    CARVES = SHOWS_PIECES | SHOWS_EVENT(P2_EVENT_JOINT_LOST),
    BLOWS = SHOWS_EVENT(P2_EVENT_SHAPE_BROKEN) | SHOWS_EVENT(P2_EVENT_FORCE),
    ALL = CONTACT_EVENTS | HIT_EVENTS | SENSOR_EVENTS | SLEEP_EVENTS | BREAKS | FAULTS | SHOWS_CCD |
          SHOWS_DIRECT_SOLVER | SHOWS_GROUNDED_CHARACTER
};

const scene_t scenes[] = {
    {"pairs", exhibit_pairs, 50, SHOWS_CONTACTS},
    {"joints", exhibit_joints, 60, BREAKS},
    {"sleep", exhibit_sleep, 110, SLEEP_EVENTS},
    {"fast", exhibit_fast, 50, HIT_EVENTS | SHOWS_CCD},
    {"ricochets", exhibit_ricochets, 40, HIT_EVENTS | SENSOR_EVENTS | SHOWS_CCD},
    {"bounces", exhibit_bounces, 70, HIT_EVENTS},
    {"heavy", exhibit_heavy, 40, SHOWS_DIRECT_SOLVER},
    {"sensors", exhibit_sensors, 60, SENSOR_EVENTS},
    {"events", exhibit_events, 50, CONTACT_EVENTS | HIT_EVENTS | FAULTS},
    {"churn", exhibit_churn, 80, CONTACT_EVENTS},
    {"edits", exhibit_edits, 60, CONTACT_EVENTS},
    {"tiles", exhibit_tiles, 70, CONTACT_EVENTS},
    {"chains", exhibit_chains, 60, SHOWS_CONTACTS},
    {"outlines", exhibit_outlines, 60, SHOWS_CONTACTS},
    {"one_way", exhibit_one_way, 70, CONTACT_EVENTS},
    {"characters", exhibit_characters, 70, SHOWS_GROUNDED_CHARACTER},
    {"fields", exhibit_fields, 70, SENSOR_EVENTS | SHOWS_CCD},
    {"verlet", exhibit_verlet, 50, HIT_EVENTS | BREAKS},
    {"frames", exhibit_frames, 60, CONTACT_EVENTS},
    {"far", exhibit_far, 40, CONTACT_EVENTS},
    {"denormals", exhibit_denormals, 40, 0},
    {"everything", exhibit_everything, 60, ALL},
    {"crowd", exhibit_crowd, 8, CONTACT_EVENTS | HIT_EVENTS},
    {"belt", exhibit_belt, 40, SHOWS_CONTACTS | SHOWS_ALL_DIRECT},
    {"patch", exhibit_patch, 40, SHOWS_CONTACTS | SHOWS_FEW_DIRECT},
    {"works", exhibit_works, 8, SHOWS_CONTACTS | SHOWS_FEW_DIRECT},
    {"net", exhibit_net, 40, 0},
    {"clipping", exhibit_clipping, 40, SHOWS_CONTACTS},
    {"craters", exhibit_craters, 50, CONTACT_EVENTS | SLEEP_EVENTS | CARVES | SHOWS_EDGES},
    {"slices", exhibit_slices, 50, CONTACT_EVENTS | CARVES},
    {"breaking", exhibit_breaking, 50, CONTACT_EVENTS | BLOWS | SHOWS_CCD | SHOWS_DIRECT_SOLVER},
    {"road", exhibit_road, 50, CONTACT_EVENTS | HIT_EVENTS | SHOWS_EDGES},
    {"jelly", exhibit_jelly, 40, SHOWS_CONTACTS | SHOWS_DIRECT_SOLVER},
    {"hubs", exhibit_hubs, 20, SHOWS_CONTACTS},
    {"cohorts", exhibit_cohorts, 6, SHOWS_CCD},
};
const int32_t scene_count = COUNT_OF(scenes);

const scene_t *scene_named(const char *name) {
    for (int32_t i = 0; i < scene_count; i++)
        if (strcmp(scenes[i].name, name) == 0) return &scenes[i];
    return NULL;
}

static bool filter_by_id(void *context, p2_shape_id a, p2_shape_id b) {
    (void)context;
    return (a.bits ^ b.bits) % 5 != 0;
}

static void mix_by_id(void *context, p2_shape_id a, p2_shape_id b, float *friction, float *restitution) {
    (void)context;
    if ((a.bits ^ b.bits) % 7 != 0) return;
    *friction *= 0.5f;
    *restitution *= 0.5f;
}

static void pre_solve_as_belt(void *context, p2_contact_t *contact) {
    (void)context;
    if (contact->normal.x > 0.9f || contact->normal.x < -0.9f) contact->flags |= P2_CONTACT_DISABLED;
    contact->surface_speed = 0.5f;
}

p2_world_def_t scene_world_def(void) {
    p2_world_def_t def = p2_world_def();
    def.filter = filter_by_id;
    def.mix = mix_by_id;
    def.pre_solve = pre_solve_as_belt;
    return def;
}

void scene_edit(const scene_t *scene, stage_t *stage, int32_t step) {
    stage->random.state = (uint64_t)step;
    stage->origin = p2_point(0, 0);
    scene->exhibit(stage, step);
}

static uint32_t what_is_shown(const stage_t *stage) {
    p2_stats_t stats = {0};
    p2_world_get_stats(stage->world, &stats, sizeof stats);
    uint32_t shown = 0;
    if (stats.contacts > 0) shown |= SHOWS_CONTACTS;
    if (stats.sleeping_islands > 0) shown |= SHOWS_SLEEP;
    if (stats.swept_bodies > 0) shown |= SHOWS_CCD;
    if (stats.boosted_bodies > 0) shown |= SHOWS_DIRECT_SOLVER;
    if (stats.boosted_bodies > 0 && stats.boosted_bodies == stats.awake_bodies) shown |= SHOWS_ALL_DIRECT;
    if (stats.boosted_bodies > 0 && stats.boosted_bodies < stats.awake_bodies / 2) shown |= SHOWS_FEW_DIRECT;

    p2_event_t event = {0};
    for (int32_t i = 0; i < p2_world_event_count(stage->world); i++) {
        if (p2_world_get_event(stage->world, i, &event, sizeof event) == P2_OK) shown |= SHOWS_EVENT(event.type);
        if (event.edge_a > 0 || event.edge_b > 0) shown |= SHOWS_EDGES;
    }

    p2_character_state_t state = {0};
    p2_body_id walker = find_body(stage, TAG_WALKER);
    if (walker.bits != 0) p2_character_get_state(stage->world, walker, &state, sizeof state);
    if (state.flags & P2_CHARACTER_GROUNDED) shown |= SHOWS_GROUNDED_CHARACTER;
    return shown;
}

uint64_t scene_step(const scene_t *scene, stage_t *stage, int32_t step) {
    if (scene->exhibit == exhibit_frames)
        MUST(stage, p2_world_advance(stage->world, 0.004f + 0.009f * (float)(step % 5), NULL));
    else MUST(stage, p2_world_step(stage->world, 1.0f / 60));
    stage->shown |= what_is_shown(stage);
    uint64_t digest = digest_fold(p2_world_hash(stage->world), digest_events(stage->world));
    digest = digest_fold(digest, digest_moved(stage->world));
    return digest_fold(digest, digest_queries(stage->world, (uint64_t)step));
}

uint64_t scene_play(const scene_t *scene, stage_t *stage, int32_t first) {
    uint64_t digest = 0;
    for (int32_t step = first; step < scene->steps; step++) {
        scene_edit(scene, stage, step);
        digest = digest_fold(digest, scene_step(scene, stage, step));
    }
    return digest;
}

scene_result_t scene_run(const scene_t *scene, const p2_world_def_t *def) {
    stage_t stage = {0};
    if (p2_world_create(def, &stage.world) != P2_OK) return (scene_result_t){0, "p2_world_create"};
    scene_result_t result = {scene_play(scene, &stage, 0), NULL};
    if ((scene->shows & ~stage.shown) != 0) result.error = "the scene no longer shows all that it is meant to";
    if (p2_world_validate(stage.world) != P2_OK) result.error = "p2_world_validate";
    if (stage.refused) result.error = stage.refused;
    p2_world_destroy(stage.world);
    return result;
}
