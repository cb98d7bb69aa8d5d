#include "math/simd.h"

#if defined(P2_HAS_SSE2)

#if defined(_MSC_VER) && !defined(__clang__)
static void identify(uint32_t leaf, uint32_t registers[4]) { __cpuidex((int *)registers, (int)leaf, 0); }
static uint32_t saved_registers(void) { return (uint32_t)_xgetbv(0); }
#else
#include <cpuid.h>
static void identify(uint32_t leaf, uint32_t registers[4]) {
    __cpuid_count(leaf, 0, registers[0], registers[1], registers[2], registers[3]);
}

static uint32_t saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static bool has_all(uint32_t word, uint32_t bits) { return (word & bits) == bits; }

/* The processor must have the instructions, and the system must save their registers. */
p2_simd_t p2_simd_best(void) {
    const uint32_t osxsave_and_avx = 3u << 27, avx2 = 1u << 5, avx512_f_dq_bw_vl = 3u << 16 | 3u << 30;
    const uint32_t ymm_state = 0x06, zmm_state = 0xE6;
    uint32_t highest[4], features[4], extended[4];
    identify(0, highest);
    identify(1, features);
    if (highest[0] < 7 || !has_all(features[2], osxsave_and_avx)) return P2_SIMD_SSE2;
    identify(7, extended);
    uint32_t saved = saved_registers();
    if (!has_all(extended[1], avx2) || !has_all(saved, ymm_state)) return P2_SIMD_SSE2;
    return has_all(extended[1], avx512_f_dq_bw_vl) && has_all(saved, zmm_state) ? P2_SIMD_AVX512 : P2_SIMD_AVX2;
}

bool p2_simd_runs_here(p2_simd_t simd) { return simd <= P2_SIMD_SSE2 || simd <= p2_simd_best(); }

#else

p2_simd_t p2_simd_best(void) {
#if defined(P2_HAS_NEON)
    return P2_SIMD_NEON;
#elif defined(P2_HAS_WASM)
    return P2_SIMD_WASM;
#else
    return P2_SIMD_SCALAR;
#endif
}

bool p2_simd_runs_here(p2_simd_t simd) {
    p2_simd_t best = p2_simd_best();
    return simd == P2_SIMD_AUTO || simd == best || (simd == P2_SIMD_SCALAR && best != P2_SIMD_WASM);
}

#endif
