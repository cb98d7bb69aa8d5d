/* Seeded numbers that are the same on every platform. Draw at most once in an expression: C leaves the
 * order of arguments and operands open. */
#ifndef P2D_TESTS_RANDOM_H
#define P2D_TESTS_RANDOM_H

#include <p2d/math.h>

typedef struct random_t {
    uint64_t state;
} random_t;

/* SplitMix64, so that neighbouring seeds give unrelated streams. */
static inline uint32_t random_bits(random_t *random) {
    random->state += 0x9E3779B97F4A7C15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return (uint32_t)((bits ^ (bits >> 31)) >> 32);
}

static inline int32_t random_below(random_t *random, int32_t limit) {
    uint32_t bits = random_bits(random);
    return limit > 0 ? (int32_t)(bits % (uint32_t)limit) : 0;
}

static inline float random_between(random_t *random, float low, float high) {
    float share = (float)(random_bits(random) >> 8) / 16777216.0f;
    return low + (high - low) * share;
}

static inline p2_vec2_t random_vec2(random_t *random, float reach) {
    float x = random_between(random, -reach, reach);
    float y = random_between(random, -reach, reach);
    return p2_vec2(x, y);
}

#endif
