/* Running out of memory loses nothing. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CALLS = 10000 };

/* A host whose stage checks each refusal, and then makes the call again. */
typedef struct trial_t {
    host_t *host;
    uint64_t hash;   /* Before the call. */
    uint64_t digest; /* Of queries, likewise. */
    bool fails_each_call;
    uint64_t patience;   /* How many requests of this call are granted, when each call is made to fail. */
    uint64_t refused_at; /* The request that failed last. */
    int32_t refusals;
    /* By call, from a run in which nothing fails. It spares hashing before calls that will succeed. */
    uint64_t *requests_before;
    int32_t calls;
} trial_t;

static void check_told_out_of_memory(host_t *host, p2_status_t status) {
    assert_status(status, P2_ERROR_OUT_OF_MEMORY);
    assert_status(host->errors.status, P2_ERROR_OUT_OF_MEMORY);
    assert_non_null(strstr(host->errors.message, "p2_"));
    assert_non_null(strstr(host->errors.message, "memory"));
    host->errors.status = P2_OK;
}

static void before_call(stage_t *stage) {
    trial_t *trial = stage->context;
    allocator_t *allocator = &trial->host->allocator;
    if (allocator->requests != trial->refused_at) trial->patience = 0;
    if (trial->fails_each_call) allocator->fail_at = allocator->requests + 1 + trial->patience;
    if (trial->requests_before && allocator->failures == 0) {
        assert_true(++trial->calls < MAX_CALLS);
        if (allocator->fail_at == 0) trial->requests_before[trial->calls - 1] = allocator->requests;
        if (trial->requests_before[trial->calls] < allocator->fail_at) return;
    }
    if (allocator->fail_at <= allocator->requests) return;
    trial->hash = p2_world_hash(stage->world);
    trial->digest = digest_queries(stage->world, trial->hash);
}

static bool check_and_retry(stage_t *stage, p2_status_t status) {
    trial_t *trial = stage->context;
    check_told_out_of_memory(trial->host, status);
    assert_int_equal(p2_world_hash(stage->world), trial->hash);
    assert_int_equal(digest_queries(stage->world, trial->hash), trial->digest);
    assert_ok(p2_world_validate(stage->world));
    trial->refusals++;
    trial->patience++;
    trial->refused_at = trial->host->allocator.requests;
    return true;
}

static void open_trial(trial_t *trial, p2_broadphase_t broadphase) {
    p2_world_def_t def = scene_world_def();
    def.broadphase = broadphase;
    *trial = (trial_t){.host = host_open(&def)};
    trial->host->stage.context = trial;
    trial->host->stage.before_call = before_call;
    trial->host->stage.wants_retry = check_and_retry;
}

static uint64_t untroubled_digest(const scene_t *scene) {
    p2_world_def_t def = scene_world_def();
    return scene_run(scene, &def).hash;
}

/* Plays the scene once for each request that it makes, fails that one, and compares a few more steps. */
static void fail_each_request(const scene_t *scene, p2_broadphase_t broadphase) {
    enum { MAX_STEPS = 100, STEPS_AFTER = 3 };
    static uint64_t requests_before[MAX_CALLS];
    uint64_t expected[MAX_STEPS] = {0};
    int32_t refusals = 0;
    memset(requests_before, 0xFF, sizeof requests_before);
    for (uint64_t failures = 1, request = 0; failures > 0 || request == 1; request++) {
        trial_t trial;
        open_trial(&trial, broadphase);
        trial.requests_before = requests_before;
        allocator_t *allocator = &trial.host->allocator;
        if (request > 0) allocator->fail_at = allocator->requests + request;
        for (int32_t step = 0, after = 0; step < scene->steps && after < STEPS_AFTER; step++) {
            scene_edit(scene, &trial.host->stage, step);
            uint64_t digest = scene_step(scene, &trial.host->stage, step);
            if (request == 0) expected[step] = digest;
            else if (digest != expected[step])
                fail_msg("%s differs after request %d failed", scene->name, (int)request);
            after += allocator->failures > 0;
        }
        failures = allocator->failures;
        refusals += trial.refusals;
        if (request == 0) assert_int_equal(scene->shows & ~trial.host->stage.shown, 0);
        host_close(trial.host);
    }
    assert_true(refusals > 10);
}

TEST(each_request_of_a_scene_may_fail) {
    fail_each_request(scene_named("everything"), P2_BROADPHASE_GRID);
    fail_each_request(scene_named("churn"), P2_BROADPHASE_QUADTREE);
}

TEST(each_request_of_a_direct_island_or_a_patch_may_fail) {
    fail_each_request(scene_named("belt"), P2_BROADPHASE_GRID);
    fail_each_request(scene_named("patch"), P2_BROADPHASE_GRID);
}

TEST(each_request_of_a_scene_of_destruction_may_fail) {
    fail_each_request(scene_named("craters"), P2_BROADPHASE_GRID);
    fail_each_request(scene_named("slices"), P2_BROADPHASE_QUADTREE);
    fail_each_request(scene_named("breaking"), P2_BROADPHASE_GRID);
}

/* Every call that asks for memory is refused, most of them several times over, all through the scene. */
TEST(many_requests_may_fail) {
    for (const scene_t *scene = scenes; scene < scenes + scene_count; scene++) {
        /* A failed advance keeps the steps that it took, and is retried another way. */
        if (scene == scene_named("frames") || scene == scene_named("crowd")) continue;
        trial_t trial;
        open_trial(&trial, (p2_broadphase_t)(scene - scenes) % 2);
        trial.fails_each_call = true;
        assert_int_equal(scene_play(scene, &trial.host->stage, 0), untroubled_digest(scene));
        assert_true(trial.refusals > 0);
        assert_int_equal(scene->shows & ~trial.host->stage.shown, 0);
        host_close(trial.host);
    }
}

static host_t *open_threaded(const char *scene, int32_t threads) {
    p2_world_def_t def = scene_world_def();
    def.thread_count = threads;
    host_t *host = host_open(&def);
    scene_edit(scene_named(scene), &host->stage, 0);
    return host;
}

static void fail_each_threaded_request(const char *scene) {
    host_t *plain = open_threaded(scene, 1);
    step(plain->world, 1);
    assert_above(stats_of(plain->world).boosted_bodies, 1);
    for (uint64_t failures = 1, request = 1; failures > 0; request++) {
        host_t *host = open_threaded(scene, 3);
        uint64_t hash = p2_world_hash(host->world);
        host->allocator.fail_at = host->allocator.requests + request;
        p2_status_t status = p2_world_step(host->world, DT);
        if (status != P2_OK) {
            check_told_out_of_memory(host, status);
            assert_int_equal(p2_world_hash(host->world), hash);
            step(host->world, 1);
        }
        assert_int_equal(p2_world_hash(host->world), p2_world_hash(plain->world));
        assert_int_equal(digest_events(host->world), digest_events(plain->world));
        assert_int_equal(stats_of(host->world).boosted_bodies, stats_of(plain->world).boosted_bodies);
        failures = host->allocator.failures;
        host_close(host);
    }
    host_close(plain);
}

TEST(each_request_of_a_threaded_step_may_fail) {
    fail_each_threaded_request("crowd");
    fail_each_threaded_request("works");
}

/* A long step grows fat AABBs and wakes sleepers that a short one would not. */
TEST(a_failed_long_step_leaves_no_trace_on_a_short_one) {
    host_t *source = host_playing("everything", 40);
    host_t *plain = host_open(NULL);
    assert_ok(p2_world_copy(plain->world, source->world));
    step(plain->world, 3);
    for (uint64_t request = 1;; request++) {
        host_t *host = host_open(NULL);
        assert_ok(p2_world_copy(host->world, source->world));
        host->allocator.fail_at = host->allocator.requests + request;
        bool failed = p2_world_step(host->world, 0.25f) != P2_OK;
        if (failed) {
            assert_int_equal(p2_world_hash(host->world), p2_world_hash(source->world));
            step(host->world, 3);
            assert_int_equal(p2_world_hash(host->world), p2_world_hash(plain->world));
        }
        host_close(host);
        if (failed) continue;
        assert_true(request > 1);
        break;
    }
    host_close(plain);
    host_close(source);
}

/* A copy has no scratch memory yet, so its first steps must ask for some. */
static host_t *fresh_copy_of(const char *scene) {
    host_t *source = host_playing(scene, 1), *copy = host_open(NULL);
    assert_ok(p2_world_copy(copy->world, source->world));
    host_close(source);
    return copy;
}

static void fail_each_request_of_two_frames(const char *scene) {
    const float frame = 7.5f * DT;
    host_t *plain = fresh_copy_of(scene);
    uint64_t events[2];
    for (int32_t i = 0; i < 2; i++)
        assert_ok(p2_world_advance(plain->world, frame, NULL)), events[i] = digest_events(plain->world);
    for (uint64_t failures = 1, request = 1; failures > 0; request++) {
        host_t *host = fresh_copy_of(scene);
        host->allocator.fail_at = host->allocator.requests + request;
        for (int32_t i = 0; i < 2; i++) {
            p2_status_t status = p2_world_advance(host->world, frame, NULL);
            if (status != P2_OK)
                check_told_out_of_memory(host, status), assert_ok(p2_world_advance(host->world, 0, NULL));
            assert_int_equal(digest_events(host->world), events[i]);
        }
        assert_int_equal(stats_of(host->world).step_count, stats_of(plain->world).step_count);
        assert_int_equal(p2_world_hash(host->world), p2_world_hash(plain->world));
        failures = host->allocator.failures;
        assert_true(failures > 0 || request > 1);
        host_close(host);
    }
    host_close(plain);
}

TEST(a_failed_advance_keeps_its_time_and_events) {
    fail_each_request_of_two_frames("events");
    fail_each_request_of_two_frames("characters");
    fail_each_request_of_two_frames("fields");
}

TEST(each_request_of_creating_a_world_may_fail) {
    for (uint64_t request = 1;; request++) {
        host_t host = {.allocator.fail_at = request};
        p2_world_def_t def = p2_world_def();
        def.thread_count = 3;
        host_install(&host, &def);
        p2_status_t status = p2_world_create(&def, &host.world);
        if (host.allocator.failures > 0) {
            check_told_out_of_memory(&host, status);
            assert_null(host.world);
        }
        assert_ok(p2_world_destroy(host.world));
        assert_true(allocator_is_settled(&host.allocator));
        if (status != P2_OK) continue;
        assert_true(request > 1);
        return;
    }
}

typedef p2_status_t replace_fn(p2_world_t *to, const p2_world_t *from);

static p2_status_t save_and_load(p2_world_t *to, const p2_world_t *from) {
    bytes_t saved = save_world(from);
    p2_status_t status = p2_world_load(to, saved.data, saved.size);
    free(saved.data);
    return status;
}

static p2_status_t rehost(p2_world_t *to, const p2_world_t *from) {
    (void)from;
    p2_world_def_t def;
    assert_ok(p2_world_get_def(to, &def, sizeof def));
    def.thread_count = 3;
    def.broadphase = P2_BROADPHASE_QUADTREE;
    def.gravity.x = 1;
    return p2_world_set_def(to, &def);
}

/* After the refusal, the world must still play its own scene to the usual end. */
static void fail_each_request_of(replace_fn *replace) {
    const scene_t *scene = scene_named("tiles");
    host_t *source = host_playing("everything", 40);
    host_t *plain = host_playing(scene->name, 50);
    uint64_t ending = scene_play(scene, &plain->stage, 50);
    int32_t refusals = 0;
    for (uint64_t failures = 1, request = 1; failures > 0; request++) {
        host_t *host = host_playing(scene->name, 50);
        uint64_t events = digest_events(host->world);
        host->allocator.fail_at = host->allocator.requests + request;
        p2_status_t status = replace(host->world, source->world);
        failures = host->allocator.failures;
        if (status != P2_OK) {
            refusals++;
            check_told_out_of_memory(host, status);
            assert_int_equal(digest_events(host->world), events);
            assert_int_equal(scene_play(scene, &host->stage, 50), ending);
            assert_ok(replace(host->world, source->world));
        }
        if (replace != rehost) assert_int_equal(p2_world_hash(host->world), p2_world_hash(source->world));
        host_close(host);
    }
    assert_true(refusals > 0);
    host_close(plain);
    host_close(source);
}

TEST(each_request_of_a_copy_may_fail) { fail_each_request_of(p2_world_copy); }
TEST(each_request_of_a_load_may_fail) { fail_each_request_of(save_and_load); }
TEST(each_request_of_new_settings_may_fail) { fail_each_request_of(rehost); }

/* A carve of the body that has the tag, and how many bodies it must make. */
typedef struct cut_t {
    uint64_t tag;
    p2_geometry_t cutter;
    p2_point_t at;
    int32_t pieces;
} cut_t;

static p2_status_t try_cut(host_t *host, const cut_t *cut, p2_body_id *piece, int32_t *count) {
    p2_body_id body = find_body(&host->stage, cut->tag);
    return p2_body_carve(host->world, body, &cut->cutter, p2_transform(cut->at, 0), piece, 1, count);
}

static uint64_t digest_steps(host_t *host) {
    uint64_t digest = p2_world_hash(host->world);
    for (int32_t i = 0; i < 3; i++) {
        step(host->world, 1);
        digest = digest_fold(digest_fold(digest, p2_world_hash(host->world)), digest_events(host->world));
    }
    return digest;
}

static host_t *fresh_world_like(const host_t *source, replace_fn *replace) {
    host_t *host = host_open(NULL);
    assert_ok(replace(host->world, source->world));
    return host;
}

/* Each trial is in a fresh world, which has little room to spare. `source` is then cut too, with nothing failing. */
static p2_body_id fail_each_request_of_a_cut(host_t *source, const cut_t *cut, replace_fn *replace) {
    host_t *plain = fresh_world_like(source, replace);
    p2_body_id expected = {0};
    int32_t count = 0, refusals = 0;
    assert_ok(try_cut(plain, cut, &expected, &count));
    assert_int_equal(count, cut->pieces);
    uint64_t ending = digest_steps(plain);
    host_close(plain);
    for (uint64_t failures = 1, request = 1; failures > 0; request++) {
        host_t *host = fresh_world_like(source, replace);
        p2_body_id piece = {0};
        host->allocator.fail_at = host->allocator.requests + request;
        p2_status_t status = try_cut(host, cut, &piece, &count);
        host->allocator.fail_at = 0;
        failures = host->allocator.failures;
        if (status != P2_OK) {
            refusals++;
            check_told_out_of_memory(host, status);
            assert_int_equal(count, 0);
            assert_int_equal(p2_world_hash(host->world), p2_world_hash(source->world));
            assert_int_equal(digest_queries(host->world, request), digest_queries(source->world, request));
            assert_ok(p2_world_validate(host->world));
            assert_ok(try_cut(host, cut, &piece, &count));
        }
        assert_int_equal(count, cut->pieces);
        assert_same_id(piece, expected);
        assert_int_equal(digest_steps(host), ending);
        host_close(host);
    }
    assert_true(refusals > 0);
    assert_ok(try_cut(source, cut, &expected, &count));
    return expected;
}

static size_t save_size(const p2_world_t *world) {
    bytes_t saved = save_world(world);
    free(saved.data);
    return saved.size;
}

/* A patched outline saves its pieces, which have more corners than it has. Given anew, it saves only its points. */
static void assert_patched(host_t *host, p2_shape_id shape) {
    p2_geometry_t outline;
    p2_vec2_t points[1024];
    size_t size = save_size(host->world);
    assert_ok(p2_shape_get_geometry(host->world, shape, &outline, sizeof outline, points, sizeof points, NULL));
    assert_ok(p2_shape_set_geometry(host->world, shape, &outline));
    assert_below(save_size(host->world), size - (size_t)outline.point_count * sizeof *points);
}

static replace_fn *const replacements[] = {p2_world_copy, save_and_load};

/* It opens under the first of the sleepers, and 12 m from the fifth. */
TEST(each_request_of_a_crater_may_fail) {
    const cut_t crater = {TAG_TERRAIN, p2_circle(p2_vec2(0, 0), 1.3f), {2, 0}, 0};
    for (int32_t i = 0; i < COUNT_OF(replacements); i++) {
        host_t *host = host_playing("craters", 20);
        p2_body_id over = find_body(&host->stage, TAG_FIRST_SLEEPER);
        assert_false(p2_body_is_awake(host->world, over));
        fail_each_request_of_a_cut(host, &crater, replacements[i]);
        step(host->world, 1);
        assert_true(p2_body_is_awake(host->world, over));
        assert_false(p2_body_is_awake(host->world, find_body(&host->stage, TAG_FIRST_SLEEPER + 4)));
        assert_patched(host, first_shape(&host->stage, find_body(&host->stage, TAG_TERRAIN)));
        host_close(host);
    }
}

/* A comb of 40 strokes from x = 4.05 to 6 frees 39 strips and the plank's right end, which takes its hinge along.
 * So many bodies and shapes outgrow the world's arrays. */
TEST(each_request_of_a_slice_may_fail) {
    enum { STROKES = 40 };
    p2_vec2_t comb[2 * STROKES];
    for (int32_t i = 0; i < COUNT_OF(comb); i++) {
        int32_t stroke = i / 2;
        comb[i] = p2_vec2(0.05f * (float)stroke, (i + stroke) % 2 ? 1.0f : -1.0f);
    }
    const cut_t slice = {TAG_PLANK, p2_chain(comb, COUNT_OF(comb), 0), {4.05, 2}, STROKES};
    for (int32_t i = 0; i < COUNT_OF(replacements); i++) {
        host_t *host = host_playing("slices", 5);
        p2_body_id end = fail_each_request_of_a_cut(host, &slice, replacements[i]);
        p2_joint_state_t hinge;
        assert_ok(p2_joint_get_state(host->world, only_joint(&host->stage, end), &hinge, sizeof hinge));
        assert_point(hinge.anchor_b, 6.9, 2, 0.01);
        host_close(host);
    }
}

static void take_apart(host_t *host) {
    p2_body_id bodies[512];
    int32_t count = 0;
    assert_ok(p2_world_bodies(host->world, bodies, COUNT_OF(bodies), &count));
    for (int32_t i = 0; i < count; i++) {
        p2_body_id body = bodies[i];
        p2_joint_id joint = only_joint(&host->stage, body);
        p2_shape_id shape = first_shape(&host->stage, body);
        if (i % 2 == 0 && joint.bits != 0) assert_ok(p2_joint_destroy(host->world, joint));
        if (i % 3 == 0 && shape.bits != 0) assert_ok(p2_shape_destroy(host->world, shape));
        assert_ok(p2_body_destroy(host->world, body));
    }
}

/* The world is a fresh copy, so it has no room left over from earlier steps. */
TEST(destroying_needs_no_memory) {
    for (int32_t steps = 1; steps < 60; steps += 10) {
        host_t *source = host_playing("everything", steps);
        host_t *host = host_open(NULL);
        assert_ok(p2_world_copy(host->world, source->world));
        host->allocator.is_exhausted = true;
        p2_shape_id map = first_shape(&host->stage, find_body(&host->stage, TAG_TILE_MAP));
        for (int32_t column = 0; column < 10; column++)
            assert_ok(p2_tiles_set_cell(host->world, map, column, 0, column % 3));
        take_apart(host);
        assert_int_equal(host->allocator.failures, 0);
        assert_int_equal(stats_of(host->world).bodies, 0);

        host->allocator.is_exhausted = false;
        step(host->world, 1);
        assert_true(count_events(host->world, P2_EVENT_CONTACT_END, NULL) > 0);
        host_close(host);
        host_close(source);
    }
}

static void lose_every_joint(host_t *host, int32_t expected) {
    p2_body_id body;
    int32_t count = 0;
    host->allocator.is_exhausted = true;
    while (p2_world_bodies(host->world, &body, 1, &count) == P2_OK && count > 0)
        assert_ok(p2_body_destroy(host->world, body));
    assert_int_equal(host->allocator.failures, 0);
    host->allocator.is_exhausted = false;
    step(host->world, 1);
    assert_int_equal(count_events(host->world, P2_EVENT_JOINT_LOST, NULL), expected);
    host_close(host);
}

/* Half of the joints ask for the event when they are made, and half later. */
static p2_body_id add_hub(host_t *host, int32_t joints) {
    p2_body_id hub = drop_kind(&host->stage, 0, 0, KIND_BOX);
    for (int32_t i = 0; i < joints; i++) {
        p2_joint_def_t def = joint_between(P2_JOINT_REVOLUTE, i % 2 ? P2_JOINT_LOSS_EVENT : 0, (p2_body_id){0}, hub);
        p2_joint_id joint = add_joint(&host->stage, def, p2_point(0, 0), p2_point(0, 0));
        def.flags = P2_JOINT_LOSS_EVENT;
        assert_ok(p2_joint_set_def(host->world, joint, &def));
    }
    return hub;
}

/* Some joints are lost already, and await their events, when the rest are made. */
TEST(losing_joints_needs_no_memory) {
    for (int32_t joints = 1; joints < 200; joints = 3 * joints + 2) {
        for (int32_t earlier = 0; earlier <= joints; earlier += joints) {
            host_t *source = host_open(NULL);
            assert_ok(p2_body_destroy(source->world, add_hub(source, earlier)));
            add_hub(source, joints);
            for (int32_t i = 0; i < COUNT_OF(replacements); i++)
                lose_every_joint(fresh_world_like(source, replacements[i]), earlier + joints);
            lose_every_joint(source, earlier + joints);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_request_of_creating_a_world_may_fail),
        cmocka_unit_test(many_requests_may_fail),
        cmocka_unit_test(each_request_of_a_scene_may_fail),
        cmocka_unit_test(each_request_of_a_direct_island_or_a_patch_may_fail),
        cmocka_unit_test(each_request_of_a_scene_of_destruction_may_fail),
        cmocka_unit_test(each_request_of_a_threaded_step_may_fail),
        cmocka_unit_test(a_failed_long_step_leaves_no_trace_on_a_short_one),
        cmocka_unit_test(a_failed_advance_keeps_its_time_and_events),
        cmocka_unit_test(each_request_of_a_copy_may_fail),
        cmocka_unit_test(each_request_of_a_load_may_fail),
        cmocka_unit_test(each_request_of_new_settings_may_fail),
        cmocka_unit_test(each_request_of_a_crater_may_fail),
        cmocka_unit_test(each_request_of_a_slice_may_fail),
        cmocka_unit_test(destroying_needs_no_memory),
        cmocka_unit_test(losing_joints_needs_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
