/* One world's step shared among threads: the built-in ones, and a game's own job system. */
#include "harness.h"

#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { THREADS = 4 };

static void nap(long milliseconds) { nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL); }

static uint64_t play_crowd(const p2_world_def_t *def) {
    scene_result_t result = scene_run(scene_named("crowd"), def);
    if (result.error) fail_msg("%s", result.error);
    return result.hash;
}

static uint64_t single_threaded_digest(void) {
    p2_world_def_t def = scene_world_def();
    return play_crowd(&def);
}

typedef enum { RUN_AT_ONCE, RUN_LATE, RUN_INSIDE_START, RUN_INSIDE_FINISH } policy_t;

typedef struct job_system_t {
    policy_t policy;
    int32_t started;
    int32_t finished;
} job_system_t;

typedef struct job_t {
    p2_task_fn *task;
    void *argument;
    long delay;
    pthread_t thread;
} job_t;

static void *run_job(void *argument) {
    job_t *job = argument;
    if (job->delay > 0) nap(job->delay);
    job->task(job->argument);
    return NULL;
}

static void *start_task(void *context, p2_task_fn *task, void *argument) {
    job_system_t *system = context;
    job_t *job = malloc(sizeof *job);
    if (!job) abort();
    *job = (job_t){.task = task, .argument = argument, .delay = system->policy == RUN_LATE ? system->started % 5 : 0};
    system->started++;
    if (system->policy == RUN_INSIDE_START) run_job(job);
    if (system->policy <= RUN_LATE && pthread_create(&job->thread, NULL, run_job, job) != 0) abort();
    return job;
}

static void finish_task(void *context, void *handle) {
    job_system_t *system = context;
    job_t *job = handle;
    if (system->policy == RUN_INSIDE_FINISH) run_job(job);
    if (system->policy <= RUN_LATE && pthread_join(job->thread, NULL) != 0) abort();
    system->finished++;
    free(job);
}

static p2_world_def_t def_with_jobs(job_system_t *system) {
    p2_world_def_t def = scene_world_def();
    def.thread_count = THREADS;
    def.start_task = start_task;
    def.finish_task = finish_task;
    def.task_context = system;
    return def;
}

static void check_job_system(policy_t policy) {
    job_system_t system = {.policy = policy};
    p2_world_def_t def = def_with_jobs(&system);
    assert_int_equal(play_crowd(&def), single_threaded_digest());
    /* After its first few steps, a world may find that it is quicker alone. */
    assert_in_range(system.started, THREADS - 1, (THREADS - 1) * scene_named("crowd")->steps);
    assert_int_equal(system.started % (THREADS - 1), 0);
    assert_int_equal(system.finished, system.started);
}

TEST(tasks_may_run_at_once) { check_job_system(RUN_AT_ONCE); }
TEST(tasks_may_run_late) { check_job_system(RUN_LATE); }
TEST(tasks_may_run_only_when_waited_for) { check_job_system(RUN_INSIDE_FINISH); }
TEST(tasks_may_run_inline) { check_job_system(RUN_INSIDE_START); }

static int32_t direct_bodies_of(const char *scene) {
    host_t *host = host_playing(scene, 1);
    int32_t count = stats_of(host->world).boosted_bodies;
    host_close(host);
    return count;
}

/* Each step is the first of a new world, which shares it out whatever it might learn later. */
TEST(workers_share_direct_islands_and_patches) {
    const scene_t *works = scene_named("works");
    host_t *plain = host_open(NULL);
    scene_edit(works, &plain->stage, 0);
    for (int32_t i = 0; i < works->steps; i++) {
        job_system_t system = {.policy = RUN_AT_ONCE};
        p2_world_def_t def = def_with_jobs(&system);
        host_t *shared = host_open(&def);
        assert_ok(p2_world_copy(shared->world, plain->world));
        assert_int_equal(scene_step(works, &shared->stage, i), scene_step(works, &plain->stage, i));
        if (i > 0) assert_int_equal(system.started, THREADS - 1);
        assert_above(stats_of(shared->world).boosted_bodies,
                     WORKS_COPIES * (direct_bodies_of("belt") + direct_bodies_of("patch")));
        assert_true(shared->stage.shown & SHOWS_FEW_DIRECT);
        host_close(shared);
    }
    host_close(plain);
}

TEST(hosting_may_change_between_steps) {
    static const int32_t thread_counts[] = {3, 1, 8, 2};
    const scene_t *crowd = scene_named("crowd");
    host_t *host = host_open(NULL);
    uint64_t digest = 0;
    for (int32_t step = 0; step < crowd->steps; step++) {
        scene_edit(crowd, &host->stage, step);
        p2_world_def_t def;
        assert_ok(p2_world_get_def(host->world, &def, sizeof def));
        def.thread_count = thread_counts[step % COUNT_OF(thread_counts)];
        def.broadphase = (p2_broadphase_t)step % 2;
        def.simd = step % 3 == 0 ? P2_SIMD_SCALAR : P2_SIMD_AUTO;
        assert_ok(p2_world_set_def(host->world, &def));
        digest = digest_fold(digest, scene_step(crowd, &host->stage, step));
    }
    assert_int_equal(digest, single_threaded_digest());
    host_close(host);
}

typedef struct witness_t {
    pthread_t stepper;
    atomic_int calls;
    atomic_int strays;
} witness_t;

static void witness_call(void *context) {
    witness_t *witness = context;
    witness->calls++;
    if (!pthread_equal(pthread_self(), witness->stepper)) witness->strays++;
}

static void *witness_allocate(void *context, size_t size) {
    witness_call(context);
    return malloc(size);
}

static void witness_release(void *context, void *block, size_t size) {
    (void)size;
    witness_call(context);
    free(block);
}

static void witness_mix(void *context, p2_shape_id a, p2_shape_id b, float *friction, float *restitution) {
    (void)a, (void)b, (void)friction, (void)restitution;
    witness_call(context);
}

TEST(callbacks_come_on_the_stepping_thread) {
    witness_t witness = {.stepper = pthread_self()};
    p2_world_def_t def = scene_world_def();
    def.thread_count = THREADS;
    def.allocate = witness_allocate;
    def.release = witness_release;
    def.mix = witness_mix;
    def.allocator_context = def.mix_context = &witness;
    play_crowd(&def);
    assert_true(witness.calls > 3000);
    assert_int_equal(witness.strays, 0);
}

/* Counts this process's threads whose state, as Linux reports it, is one of `states`. */
static int32_t count_threads(const char *states) {
    glob_t tasks;
    if (glob("/proc/self/task/*/stat", 0, NULL, &tasks) != 0) return 0;
    int32_t count = 0;
    for (size_t i = 0; i < tasks.gl_pathc; i++) {
        FILE *file = fopen(tasks.gl_pathv[i], "r");
        char letter = '?';
        if (file && fscanf(file, "%*d (%*[^)]) %c", &letter) == 1 && strchr(states, letter)) count++;
        if (file) (void)fclose(file);
    }
    globfree(&tasks);
    return count;
}

/* However busy the machine is, a thread that spins stays runnable, and so never lets the count settle. */
static bool settles_at(const char *states, int32_t expected) {
    int32_t streak = 0;
    for (int32_t tries = 0; tries < 3000 && streak < 5; tries++) {
        streak = count_threads(states) == expected ? streak + 1 : 0;
        nap(10);
    }
    return streak == 5;
}

TEST(idle_workers_sleep_and_end_with_their_world) {
    if (count_threads("R") == 0) skip();
    p2_world_def_t def = scene_world_def();
    def.thread_count = THREADS;
    host_t *host = host_open(&def);
    scene_play(scene_named("crowd"), &host->stage, 0);
    assert_true(settles_at("R", 1));
    int32_t threads = count_threads("RSD");
    host_close(host);
    assert_true(settles_at("RSD", threads - (THREADS - 1)));
}

static p2_body_id add_plain_box(p2_world_t *world, p2_point_t position, p2_vec2_t size, float mass) {
    p2_body_def_t def = p2_body_def();
    def.type = mass > 0 ? P2_BODY_DYNAMIC : P2_BODY_STATIC, def.position = position, def.mass = mass;
    p2_geometry_t box = p2_box(size.x, size.y);
    p2_body_id body;
    assert_ok(p2_body_create(world, &def, &body));
    assert_ok(p2_shape_create(world, body, NULL, &box, NULL));
    return body;
}

/* The other boxes put the deck and the solver's copies of it in different threads' blocks. */
static uint64_t play_deck_in_a_field(int32_t thread_count) {
    p2_world_def_t def = p2_world_def();
    def.thread_count = thread_count, def.gravity = p2_vec2(0, 0), def.flags |= P2_WORLD_NO_SLEEP;
    p2_world_t *world;
    assert_ok(p2_world_create(&def, &world));
    p2_shape_def_t sensor = p2_shape_def();
    sensor.flags = P2_SHAPE_SENSOR;
    p2_geometry_t everywhere = p2_box(2000, 2000);
    p2_shape_id zone;
    p2_body_id floor = add_plain_box(world, p2_point(0, -0.5), p2_vec2(1500, 1), 0);
    assert_ok(p2_shape_create(world, floor, &sensor, &everywhere, &zone));
    p2_field_def_t field = p2_field_def();
    field.acceleration = p2_vec2(0, -9.8f);
    assert_ok(p2_shape_set_field(world, zone, &field));
    for (int i = 0; i < 490; i++) {
        int column = i / 3;
        add_plain_box(world, p2_point(20 + column * 0.5, 0.25 + i % 3 * 0.5), p2_vec2(0.5f, 0.5f), 1);
    }
    add_plain_box(world, p2_point(9.875, 0.25), p2_vec2(19.75f, 0.5f), 200);
    for (int i = 0; i < 40; i++) add_plain_box(world, p2_point(0.25 + i * 0.48, 0.7), p2_vec2(0.4f, 0.4f), 1);
    for (int i = 0; i < 300; i++) assert_ok(p2_world_step(world, 1.0f / 60));
    uint64_t hash = p2_world_hash(world);
    assert_ok(p2_world_destroy(world));
    return hash;
}

TEST(a_hub_in_a_field_is_the_same_on_any_threads) {
    assert_int_equal(play_deck_in_a_field(2), play_deck_in_a_field(1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tasks_may_run_at_once),
        cmocka_unit_test(tasks_may_run_late),
        cmocka_unit_test(tasks_may_run_only_when_waited_for),
        cmocka_unit_test(tasks_may_run_inline),
        cmocka_unit_test(workers_share_direct_islands_and_patches),
        cmocka_unit_test(a_hub_in_a_field_is_the_same_on_any_threads),
        cmocka_unit_test(hosting_may_change_between_steps),
        cmocka_unit_test(callbacks_come_on_the_stepping_thread),
        cmocka_unit_test(idle_workers_sleep_and_end_with_their_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
