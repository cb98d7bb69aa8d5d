/* A game's threads calling the library at once. ThreadSanitizer judges these too. cmocka's checks are
 * not thread-safe, so threads only record what they find. */
#include "harness.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4 };

typedef struct job_t {
    int32_t index;
    const p2_world_t *shared;
    uint64_t digest;
} job_t;

static void run_together(void *(*work)(void *), job_t jobs[THREADS], const p2_world_t *shared) {
    pthread_t threads[THREADS];
    for (int32_t i = 0; i < THREADS; i++) {
        jobs[i] = (job_t){i, shared, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
    }
    for (int32_t i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
}

static void *play_in_own_worlds(void *argument) {
    job_t *job = argument;
    p2_world_def_t def = scene_world_def();
    def.broadphase = (p2_broadphase_t)job->index % 2;
    def.thread_count = 1 + job->index / 2;
    job->digest =
        digest_fold(scene_run(scene_named("everything"), &def).hash, scene_run(scene_named("crowd"), &def).hash);
    return NULL;
}

/* The threads come first, so that they would race on anything that is set up on first use. */
TEST(separate_worlds_share_nothing) {
    job_t jobs[THREADS];
    run_together(play_in_own_worlds, jobs, NULL);
    job_t alone = {0};
    play_in_own_worlds(&alone);
    for (int32_t i = 0; i < THREADS; i++) assert_int_equal(jobs[i].digest, alone.digest);
}

static void count_piece(void *context, p2_shape_id shape, p2_transform_t transform, const p2_vec2_t *points,
                        int32_t count, float radius, uint32_t color) {
    (void)shape;
    (void)transform, (void)points, (void)radius;
    *(uint64_t *)context += (uint64_t)count + color;
}

static uint64_t digest_of_copy(const p2_world_t *world) {
    p2_world_t *copy = NULL;
    p2_world_def_t def = scene_world_def();
    uint64_t digest = 0;
    if (p2_world_create(&def, &copy) == P2_OK && p2_world_copy(copy, world) == P2_OK &&
        p2_world_step(copy, DT) == P2_OK)
        digest = p2_world_hash(copy);
    p2_world_destroy(copy);
    return digest;
}

static void *read_shared_world(void *argument) {
    job_t *job = argument;
    const p2_world_t *world = job->shared;
    uint64_t digest = digest_of_copy(world);
    for (uint64_t seed = 0; seed < 200; seed++) digest = digest_fold(digest, digest_queries(world, seed));

    p2_draw_t draw = p2_draw();
    draw.flags = P2_DRAW_SLEEP * 2 - 1;
    draw.piece = count_piece;
    draw.context = &digest;
    size_t save_size = 0;
    p2_world_save(world, NULL, 0, &save_size);
    if (p2_world_draw(world, &draw) != P2_OK || p2_world_validate(world) != P2_OK) return NULL;
    digest = digest_fold(digest, digest_events(world) + digest_moved(world));
    job->digest = digest_fold(digest, p2_world_hash(world) + save_size);
    return NULL;
}

/* Edits are left pending, since that is when a reader would be tempted to tidy up. */
TEST(readers_run_together) {
    for (int32_t steps = 0; steps < 60; steps += 11) {
        host_t *host = host_playing("everything", steps);
        scene_edit(scene_named("everything"), &host->stage, steps);
        uint64_t requests = host->allocator.requests;
        job_t jobs[THREADS];
        run_together(read_shared_world, jobs, host->world);
        job_t alone = {.shared = host->world};
        read_shared_world(&alone);
        assert_int_not_equal(alone.digest, 0);
        for (int32_t i = 0; i < THREADS; i++) assert_int_equal(jobs[i].digest, alone.digest);
        assert_int_equal(host->allocator.requests, requests);
        host_close(host);
    }
}

static p2_ray_t ray_number(int32_t i) {
    random_t random = {(uint64_t)i};
    p2_vec2_t from = random_vec2(&random, 20), translation = random_vec2(&random, 10);
    return (p2_ray_t){p2_point(from.x + 20, from.y), translation, 0, 0};
}

/* The digest is the number of hits, or 0 if any differs from that of a single cast. */
static void *cast_batches(void *argument) {
    enum { RAYS = 2000 };
    job_t *job = argument;
    p2_ray_t *rays = malloc(RAYS * sizeof *rays);
    p2_hit_t *hits = malloc(RAYS * sizeof *hits), alone;
    bool agree = rays && hits;
    for (int32_t i = 0; agree && i < RAYS; i++) rays[i] = ray_number(i);
    for (int32_t round = 0; agree && round < 5; round++)
        agree = p2_world_cast_batch(job->shared, rays, RAYS, NULL, hits, sizeof *hits) == P2_OK;
    for (int32_t i = 0; agree && i < RAYS; i++) {
        agree =
            p2_world_cast_ray(job->shared, rays[i].origin, rays[i].translation, NULL, &alone, sizeof alone) == P2_OK &&
            alone.shape.bits == hits[i].shape.bits && alone.fraction == hits[i].fraction;
        job->digest += alone.shape.bits != 0;
    }
    if (!agree) job->digest = 0;
    free(rays), free(hits);
    return NULL;
}

/* One of them at a time has the world's threads. */
TEST(batches_of_casts_run_together) {
    p2_world_def_t def = scene_world_def();
    def.thread_count = 3;
    stage_t stage = {0};
    assert_ok(p2_world_create(&def, &stage.world));
    scene_edit(scene_named("crowd"), &stage, 0);
    job_t jobs[THREADS];
    run_together(cast_batches, jobs, stage.world);
    for (int32_t i = 0; i < THREADS; i++) assert_above((double)jobs[i].digest, 100);
    assert_ok(p2_world_step(stage.world, DT));
    p2_world_destroy(stage.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separate_worlds_share_nothing),
        cmocka_unit_test(readers_run_together),
        cmocka_unit_test(batches_of_casts_run_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
