/* The built-in workers leave the program's signals to the program. */
#include "harness.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 3 };

static volatile sig_atomic_t handled;

static void note_signal(int number) { handled = number; }
static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL); }

static p2_world_t *threaded_world(bool grows_later) {
    p2_world_def_t def = p2_world_def();
    p2_world_t *world = NULL;
    def.thread_count = grows_later ? 1 : THREADS;
    assert_ok(p2_world_create(&def, &world));
    def.thread_count = THREADS;
    assert_ok(p2_world_set_def(world, &def));
    return world;
}

TEST(a_signal_that_the_program_blocks_waits_for_it) {
    const int numbers[] = {SIGTERM, SIGINT, SIGHUP, SIGALRM, SIGUSR1, SIGCHLD};
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        p2_world_t *world = threaded_world(i % 2);
        struct sigaction action = {.sa_handler = note_signal}, old_action;
        sigset_t set, old_set;
        sigemptyset(&set), sigaddset(&set, numbers[i]);
        sigaction(numbers[i], &action, &old_action);
        pthread_sigmask(SIG_BLOCK, &set, &old_set);
        assert_false(sigismember(&old_set, numbers[i]));
        kill(getpid(), numbers[i]);
        nap();
        assert_int_equal(handled, 0);
        int taken = 0;
        sigwait(&set, &taken);
        assert_int_equal(taken, numbers[i]);
        pthread_sigmask(SIG_SETMASK, &old_set, NULL);
        sigaction(numbers[i], &old_action, NULL);
        p2_world_destroy(world);
    }
}

/* How many threads block SIGTERM but no fault, by Linux's account. -1 elsewhere. */
static int count_open_to_faults(void) {
    const uint64_t faults = 1u << (SIGSEGV - 1) | 1u << (SIGBUS - 1) | 1u << (SIGFPE - 1) | 1u << (SIGILL - 1);
    glob_t tasks;
    if (glob("/proc/self/task/*/status", 0, NULL, &tasks) != 0) return -1;
    int count = 0;
    for (size_t i = 0; i < tasks.gl_pathc; i++) {
        FILE *file = fopen(tasks.gl_pathv[i], "r");
        for (char line[256]; file && fgets(line, sizeof line, file);) {
            uint64_t blocked = strncmp(line, "SigBlk:", 7) == 0 ? strtoull(line + 7, NULL, 16) : 0;
            count += (blocked >> (SIGTERM - 1) & 1) && !(blocked & faults);
        }
        if (file) (void)fclose(file);
    }
    globfree(&tasks);
    return count;
}

TEST(workers_stay_open_to_their_own_faults_and_the_creator_keeps_its_mask) {
    int before = count_open_to_faults();
    if (before < 0) skip();
    sigset_t all, old_set, after;
    sigfillset(&all), sigdelset(&all, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &all, &old_set);
    p2_world_t *world = threaded_world(false);
    pthread_sigmask(SIG_SETMASK, &old_set, &after);
    assert_true(sigismember(&after, SIGTERM) && !sigismember(&after, SIGUSR2));
    for (int tries = 0; tries < 3000 && count_open_to_faults() - before < THREADS - 1; tries++) nap();
    assert_int_equal(count_open_to_faults() - before, THREADS - 1);
    p2_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_that_the_program_blocks_waits_for_it),
        cmocka_unit_test(workers_stay_open_to_their_own_faults_and_the_creator_keeps_its_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
