/* The vocabulary of kernels. A *_kernel.c file is compiled once for each P2_LANES_* set; any other file gets
 * the set that every machine of its architecture has. A lane's result never depends on its neighbours. */
#ifndef P2_MATH_LANES_H
#define P2_MATH_LANES_H

#include "math/vector.h"

#if defined(P2_LANES_SCALAR)
#include "math/lanes_scalar.h"
#elif defined(P2_LANES_AVX512)
#include "math/lanes_avx512.h"
#elif defined(P2_LANES_AVX2)
#include "math/lanes_avx2.h"
#elif defined(P2_HAS_SSE2)
#include "math/lanes_sse2.h"
#elif defined(P2_HAS_NEON)
#include "math/lanes_neon.h"
#elif defined(P2_HAS_WASM)
#include "math/lanes_wasm.h"
#else
#include "math/lanes_scalar.h"
#endif

#define P2_EACH_LANE(lane) for (uint32_t lane = 0; (lane) < LANES; (lane)++)

typedef struct {
    vf x, y;
} vec;

P2_INLINE vf zero(void) { return splat(0); }
P2_INLINE vm greater(vf a, vf b) { return less(b, a); }
P2_INLINE bool any(vm mask) { return lane_bits(mask) != 0; }
P2_INLINE bool every(vm mask) { return lane_bits(mask) == (1u << LANES) - 1; }
P2_INLINE vf mul_by(vf a, float factor) { return mul(a, splat(factor)); }
/* a + b c and a - b c, rounded twice: fusing would change the bits. */
P2_INLINE vf mul_add(vf a, vf b, vf c) { return add(a, mul(b, c)); }
P2_INLINE vf mul_sub(vf a, vf b, vf c) { return sub(a, mul(b, c)); }
/* NaN becomes `low`. */
P2_INLINE vf clamp(vf a, vf low, vf high) { return vmin(vmax(a, low), high); }
P2_INLINE vf clamp_abs(vf a, vf limit) { return clamp(a, neg(limit), limit); }
/* Zero up to 1e-30, so that no inverse passes P2_HUGE. */
P2_INLINE vf inverse_or_zero(vf a) {
    return select_or_zero(greater(a, splat(1e-30f)), vdiv(splat(1), vmax(a, splat(1e-30f))));
}
/* Denormals are slow, so what is stored is snapped to zero under 1e-18, whose square is still normal. NaN becomes zero
 * too. */
P2_INLINE vf snapped(vf a) { return select_or_zero(greater(vabs(a), splat(1e-18f)), a); }
/* To the nearest whole number, for magnitudes under 2^22: adding 1.5 * 2^23 leaves no bits for a fraction. */
P2_INLINE vf rounded(vf a) { return sub(add(a, splat(12582912.0f)), splat(12582912.0f)); }
P2_INLINE vi load_i(const void *at) { return as_int(load(at)); }
P2_INLINE void store_i(void *at, vi value) { store(at, as_float(value)); }
P2_INLINE vi select_i(vm mask, vi yes, vi no) { return as_int(vselect(mask, as_float(yes), as_float(no))); }
P2_INLINE vm has_flag(vi word, uint32_t flag) { return less_i(splat_i(0), and_i(word, splat_i((int32_t)flag))); }
P2_INLINE vm mask_not(vm mask) { return mask_and_not(less_equal(zero(), zero()), mask); }

P2_INLINE vec vec_add(vec a, vec b) { return (vec){add(a.x, b.x), add(a.y, b.y)}; }
P2_INLINE vec vec_sub(vec a, vec b) { return (vec){sub(a.x, b.x), sub(a.y, b.y)}; }
P2_INLINE vec vec_neg(vec a) { return (vec){neg(a.x), neg(a.y)}; }
P2_INLINE vec vec_scale(vec a, vf factor) { return (vec){mul(a.x, factor), mul(a.y, factor)}; }
P2_INLINE vec vec_mul_add(vec a, vec b, vf factor) {
    return (vec){mul_add(a.x, b.x, factor), mul_add(a.y, b.y, factor)};
}
P2_INLINE vec vec_select(vm mask, vec yes, vec no) {
    return (vec){vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y)};
}
P2_INLINE vec perp(vec a) { return (vec){neg(a.y), a.x}; }
/* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it supposes a hull without corners. */
P2_INLINE vf dot(vec a, vec b) { return mul_add(mul(a.x, b.x), a.y, b.y); }
P2_INLINE vf cross(vec a, vec b) { return mul_sub(mul(a.x, b.y), a.y, b.x); }
P2_INLINE vf length(vec a) { return vsqrt(dot(a, a)); }

/* A rotation is (cosine, sine). */
P2_INLINE vec rotate(vec r, vec a) { return (vec){mul_sub(mul(r.x, a.x), r.y, a.y), mul_add(mul(r.y, a.x), r.x, a.y)}; }

/* The unit vector along `a`, or `fallback` where `a` is under P2_MIN_LENGTH. */
P2_INLINE vec direction(vec a, vf size, vec fallback) {
    return vec_select(greater(size, splat(P2_MIN_LENGTH)),
                      vec_scale(a, vdiv(splat(1), vmax(size, splat(P2_MIN_LENGTH)))), fallback);
}

/* Taylor series. Within pi/4 the first term left out is under 3e-8. */
P2_INLINE vec small_rotation_by(vf x) {
    vf xx = mul(x, x);
    vf s = mul_add(splat(-1.0f / 5040), xx, splat(1.0f / 362880));
    s = mul_add(x, mul(x, xx), mul_add(splat(-1.0f / 6), xx, mul_add(splat(1.0f / 120), xx, s)));
    vf c = mul_add(splat(-1.0f / 720), xx, splat(1.0f / 40320));
    return (vec){mul_add(splat(1), xx, mul_add(splat(-0.5f), xx, mul_add(splat(1.0f / 24), xx, c))), s};
}

/* Takes out whole quarter turns, with pi/2 in three parts so that the rest stays exact (Cody and Waite). The first
 * factor is 2/pi, and the clamp keeps to the range of rounded(). */
P2_INLINE vec rotation_by(vf angle) {
    vf quarters = rounded(clamp_abs(mul_by(angle, 0.636619772f), splat(4e6f)));
    vec r = small_rotation_by(sub(sub(sub(angle, mul_by(quarters, 1.5703125f)), mul_by(quarters, 4.83751297e-4f)),
                                  mul_by(quarters, 7.54978995e-8f)));
    vi quadrant = to_int(quarters);
    r = vec_select(has_flag(quadrant, 1), perp(r), r);
    return vec_select(has_flag(quadrant, 2), vec_neg(r), r);
}

/* A bit for each lane from `first` that is before `end`. */
P2_INLINE uint32_t lanes_before(uint32_t first, uint32_t end) { return (1u << p2_min_u(end - first, LANES)) - 1; }

#endif
