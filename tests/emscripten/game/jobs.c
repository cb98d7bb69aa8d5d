/* A game with its own job system must get the bits of one thread. With threads each task has one. Without, a task runs
 * when it is waited for. */
#include <p2d/p2d.h>

#include <stdio.h>
#include <stdlib.h>

#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)
#define HAS_THREADS
#include <pthread.h>
#endif

enum { COLUMNS = 60, ROWS = 40, STEPS = 60 };

typedef struct job_t {
    p2_task_fn *task;
    void *argument;
#ifdef HAS_THREADS
    pthread_t thread;
#endif
} job_t;

static void *run_job(void *job) {
    ((job_t *)job)->task(((job_t *)job)->argument);
    return NULL;
}

static void *start_task(void *job_count, p2_task_fn *task, void *argument) {
    ++*(int *)job_count;
    job_t *job = malloc(sizeof *job);
    if (!job) abort();
    *job = (job_t){.task = task, .argument = argument};
#ifdef HAS_THREADS
    if (pthread_create(&job->thread, NULL, run_job, job) != 0) abort();
#endif
    return job;
}

static void finish_task(void *job_count, void *job) {
    (void)job_count;
#ifdef HAS_THREADS
    pthread_join(((job_t *)job)->thread, NULL);
#else
    run_job(job);
#endif
    free(job);
}

static void add_box(p2_world_t *world, p2_body_type_t type, p2_point_t position, float width) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = position;
    p2_geometry_t box = p2_box(width, 1);
    p2_body_id body;
    if (p2_body_create(world, &def, &body) != P2_OK || p2_shape_create(world, body, NULL, &box, NULL) != P2_OK) abort();
}

static uint64_t play(p2_world_def_t def) {
    p2_world_t *world;
    def.flags |= P2_WORLD_NO_SLEEP;
    if (p2_world_create(&def, &world) != P2_OK) abort();
    add_box(world, P2_BODY_STATIC, p2_point(0, -1), 400);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            add_box(world, P2_BODY_DYNAMIC, p2_point(1.25 * column + 0.5 * (row % 2), row), 1);
    for (int step = 0; step < STEPS; step++)
        if (p2_world_step(world, 1.0f / 64) != P2_OK) abort();
    uint64_t hash = p2_world_hash(world);
    p2_world_destroy(world);
    return hash;
}

int main(void) {
    int job_count = 0;
    p2_world_def_t def = p2_world_def();
    def.thread_count = 2;
    def.start_task = start_task;
    def.finish_task = finish_task;
    def.task_context = &job_count;
    bool is_same = play(def) == play(p2_world_def());
    printf("%d jobs, and %s bits\n", job_count, is_same ? "the same" : "OTHER");
    return is_same && job_count > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
