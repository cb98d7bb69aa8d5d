/* The way down to libp2d itself, for a simulation that runs on it. */
#ifndef BENCH_NATIVE_H
#define BENCH_NATIVE_H

#include "sim/engine.h"

#include <p2d/p2d.h>

p2_world_t *native_world(const sim *s);
p2_body_id native_body(const sim *s, int body);
p2_stats_t native_stats(const sim *s);

#endif
