/* Choosing among the instruction sets that kernels were built for. */
#ifndef P2_MATH_SIMD_H
#define P2_MATH_SIMD_H

#include "core/common.h"

#include <p2d/world.h>

enum { P2_MAX_LANES = 16 };

bool p2_simd_runs_here(p2_simd_t simd);
p2_simd_t p2_simd_best(void);

/* No wider than so many items need, since idle lanes cost as much to gather as the rest. */
P2_INLINE p2_simd_t p2_simd_for(p2_simd_t simd, uint32_t count) {
    if (simd != P2_SIMD_AVX2 && simd != P2_SIMD_AVX512) return simd;
    return count <= 4 ? P2_SIMD_SSE2 : count <= 8 ? P2_SIMD_AVX2 : simd;
}

/* That a count must be padded to. */
P2_INLINE uint32_t p2_lanes_of(p2_simd_t simd) { return simd == P2_SIMD_AVX512 ? 16 : simd == P2_SIMD_AVX2 ? 8 : 4; }

/* Declares `name`_scalar, `name`_sse2 and so on, and a function `name` that picks one by instruction set.
 * P2_BASELINE is the widest that every machine of the architecture has. */
#if defined(P2_HAS_SSE2)
#define P2_BASELINE(name) name##_sse2
#define P2_DECLARE_KERNELS(type, name)                                                                                 \
    extern const type name##_scalar, name##_sse2, name##_avx2, name##_avx512;                                          \
    P2_INLINE const type *name(p2_simd_t simd) {                                                                       \
        if (simd == P2_SIMD_AVX512) return &name##_avx512;                                                             \
        return simd == P2_SIMD_AVX2 ? &name##_avx2 : simd == P2_SIMD_SSE2 ? &name##_sse2 : &name##_scalar;             \
    }
#elif defined(P2_HAS_WASM)
#define P2_BASELINE(name) name##_wasm
/* A module with SIMD in it loads only where SIMD runs, so scalar kernels would just be more to download. */
#define P2_DECLARE_KERNELS(type, name)                                                                                 \
    extern const type name##_wasm;                                                                                     \
    P2_INLINE const type *name(p2_simd_t simd) { return (void)simd, &name##_wasm; }
#else
#if defined(P2_HAS_NEON)
#define P2_BASELINE(name) name##_neon
#else
#define P2_BASELINE(name) name##_scalar
#endif
#define P2_DECLARE_KERNELS(type, name)                                                                                 \
    extern const type name##_scalar, P2_BASELINE(name);                                                                \
    P2_INLINE const type *name(p2_simd_t simd) { return simd == P2_SIMD_SCALAR ? &name##_scalar : &P2_BASELINE(name); }
#endif

#endif
