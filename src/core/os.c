#if !defined(_WIN32) && !defined(__APPLE__)
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "core/os.h"

#include <time.h>

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint64_t p2_nanoseconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)((double)ticks.QuadPart * 1e9 / (double)rate.QuadPart);
}

static DWORD WINAPI thread_main(void *argument) {
    p2_thread_t *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool p2_thread_start(p2_thread_t *thread) {
    thread->handle = CreateThread(NULL, 0, thread_main, thread, 0, NULL);
    return thread->handle != NULL;
}

void p2_thread_join(p2_thread_t *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void p2_thread_yield(void) { SwitchToThread(); }
uintptr_t p2_thread_self(void) { return GetCurrentThreadId(); }

bool p2_condition_init(p2_condition_t *condition) {
    InitializeSRWLock((SRWLOCK *)&condition->lock);
    InitializeConditionVariable((CONDITION_VARIABLE *)&condition->variable);
    return true;
}

void p2_condition_destroy(p2_condition_t *condition) { (void)condition; }

void p2_condition_wait(p2_condition_t *condition, bool (*ready)(void *context), void *context) {
    SRWLOCK *lock = (SRWLOCK *)&condition->lock;
    AcquireSRWLockExclusive(lock);
    while (!ready(context)) SleepConditionVariableSRW((CONDITION_VARIABLE *)&condition->variable, lock, INFINITE, 0);
    ReleaseSRWLockExclusive(lock);
}

void p2_condition_broadcast(p2_condition_t *condition) {
    AcquireSRWLockExclusive((SRWLOCK *)&condition->lock);
    ReleaseSRWLockExclusive((SRWLOCK *)&condition->lock);
    WakeAllConditionVariable((CONDITION_VARIABLE *)&condition->variable);
}

#elif defined(__wasm__) && !defined(__EMSCRIPTEN__)

uint64_t p2_nanoseconds(void) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

/* WASI has one thread. None starts, and a job system's tasks find themselves on the stepping one. */
bool p2_condition_init(p2_condition_t *condition) { return condition != NULL; }
bool p2_thread_start(p2_thread_t *thread) { return !thread; }
void p2_thread_join(p2_thread_t *thread) { (void)thread; }
void p2_thread_yield(void) {}
uintptr_t p2_thread_self(void) { return 0; }
void p2_condition_destroy(p2_condition_t *condition) { (void)condition; }
void p2_condition_wait(p2_condition_t *condition, bool (*ready)(void *context), void *context) {
    (void)condition, ready(context);
}
void p2_condition_broadcast(p2_condition_t *condition) { (void)condition; }

#else

#include <sched.h>
#include <signal.h>

uint64_t p2_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

/* A fault goes to the thread that caused it. If blocked there, it ends the process without its crash handler. */
static void unblock_faults(void) {
    static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t faults;
    sigemptyset(&faults);
    for (size_t i = 0; i < P2_LENGTH(FAULTS); i++) sigaddset(&faults, FAULTS[i]);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

static void *thread_main(void *argument) {
    p2_thread_t *thread = argument;
    unblock_faults();
    thread->run(thread->argument);
    return NULL;
}

/* A thread inherits its creator's mask, so this leaves no moment in which it could take a signal. */
bool p2_thread_start(p2_thread_t *thread) {
    sigset_t all, own;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &own);
    bool started = pthread_create(&thread->handle, NULL, thread_main, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    return started;
}

void p2_thread_join(p2_thread_t *thread) { pthread_join(thread->handle, NULL); }
void p2_thread_yield(void) { sched_yield(); }
uintptr_t p2_thread_self(void) { return (uintptr_t)pthread_self(); }

bool p2_condition_init(p2_condition_t *condition) {
    if (pthread_mutex_init(&condition->lock, NULL) != 0) return false;
    if (pthread_cond_init(&condition->variable, NULL) == 0) return true;
    pthread_mutex_destroy(&condition->lock);
    return false;
}

void p2_condition_destroy(p2_condition_t *condition) {
    pthread_cond_destroy(&condition->variable);
    pthread_mutex_destroy(&condition->lock);
}

void p2_condition_wait(p2_condition_t *condition, bool (*ready)(void *context), void *context) {
    pthread_mutex_lock(&condition->lock);
    while (!ready(context)) pthread_cond_wait(&condition->variable, &condition->lock);
    pthread_mutex_unlock(&condition->lock);
}

/* Passing through the lock orders this after a waiter's last look at `ready`. */
void p2_condition_broadcast(p2_condition_t *condition) {
    pthread_mutex_lock(&condition->lock);
    pthread_mutex_unlock(&condition->lock);
    pthread_cond_broadcast(&condition->variable);
}

#endif
