/* All that the library asks of the operating system: a clock and threads. */
#ifndef P2_CORE_OS_H
#define P2_CORE_OS_H

#include "core/common.h"

#if defined(_WIN32)
/* As the Win32 types, which are each one pointer, without including windows.h everywhere. */
typedef void *p2_os_thread_t;
typedef void *p2_os_lock_t;
typedef void *p2_os_condition_t;
#elif defined(__wasm__) && !defined(__EMSCRIPTEN__)
typedef int p2_os_thread_t, p2_os_lock_t, p2_os_condition_t;
#else
#include <pthread.h>
typedef pthread_t p2_os_thread_t;
typedef pthread_mutex_t p2_os_lock_t;
typedef pthread_cond_t p2_os_condition_t;
#endif

uint64_t p2_nanoseconds(void);

typedef struct {
    p2_os_thread_t handle;
    void (*run)(void *argument);
    void *argument;
} p2_thread_t;

/* The thread takes no signals but those of its own faults. */
bool p2_thread_start(p2_thread_t *thread);
void p2_thread_join(p2_thread_t *thread);
void p2_thread_yield(void);
uintptr_t p2_thread_self(void);

/* A condition variable with its mutex. */
typedef struct {
    p2_os_lock_t lock;
    p2_os_condition_t variable;
} p2_condition_t;

bool p2_condition_init(p2_condition_t *condition);
void p2_condition_destroy(p2_condition_t *condition);
void p2_condition_wait(p2_condition_t *condition, bool (*ready)(void *context), void *context);
/* Call after making `ready` true. */
void p2_condition_broadcast(p2_condition_t *condition);

#endif
