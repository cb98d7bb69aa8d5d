/* A game may have switched on flush-to-zero or another rounding. Whatever computes does so in the default mode. */
#ifndef P2_CORE_FLOAT_MODE_H
#define P2_CORE_FLOAT_MODE_H

#include "core/common.h"

#ifdef P2_X86
#include <xmmintrin.h>
/* Bits 6 to 15 of MXCSR are its controls. The default masks every exception, and sets nothing else. */
enum { P2_FLOAT_CONTROLS = 0xFFC0, P2_FLOAT_DEFAULT = 0x1F80 };
P2_INLINE uint32_t p2_read_float_mode(void) { return _mm_getcsr(); }
P2_INLINE void p2_write_float_mode(uint32_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
enum { P2_FLOAT_CONTROLS = 0x7FFFFFFF, P2_FLOAT_DEFAULT = 0 };
P2_INLINE uint32_t p2_read_float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (uint32_t)mode;
}
P2_INLINE void p2_write_float_mode(uint32_t mode) { __asm__ volatile("msr fpcr, %0" ::"r"((uint64_t)mode) : "memory"); }
#elif defined(_M_ARM64)
enum { P2_FLOAT_CONTROLS = 0x7FFFFFFF, P2_FLOAT_DEFAULT = 0 };
P2_INLINE uint32_t p2_read_float_mode(void) { return (uint32_t)_ReadStatusReg(ARM64_FPCR); }
P2_INLINE void p2_write_float_mode(uint32_t mode) { _WriteStatusReg(ARM64_FPCR, mode); }
#elif defined(__arm__) && defined(__ARM_FP)
/* Default NaN, flush-to-zero and rounding in bits 25 to 22, and the traps. The rest of FPSCR is status. */
enum { P2_FLOAT_CONTROLS = 0x03C09F00, P2_FLOAT_DEFAULT = 0 };
P2_INLINE uint32_t p2_read_float_mode(void) {
    uint32_t mode;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
    return mode;
}
P2_INLINE void p2_write_float_mode(uint32_t mode) { __asm__ volatile("vmsr fpscr, %0" ::"r"(mode) : "memory", "cc"); }
#else /* WebAssembly has one mode */
enum { P2_FLOAT_CONTROLS = 0, P2_FLOAT_DEFAULT = 0 };
P2_INLINE uint32_t p2_read_float_mode(void) { return 0; }
P2_INLINE void p2_write_float_mode(uint32_t mode) { (void)mode; }
#endif

P2_INLINE bool p2_is_default_float_mode(uint32_t mode) { return (mode & P2_FLOAT_CONTROLS) == P2_FLOAT_DEFAULT; }

/* Returns the mode to pass to p2_leave_float_mode. */
P2_INLINE uint32_t p2_enter_float_mode(void) {
    uint32_t mode = p2_read_float_mode();
    if (!p2_is_default_float_mode(mode)) p2_write_float_mode(P2_FLOAT_DEFAULT);
    return mode;
}

P2_INLINE void p2_leave_float_mode(uint32_t mode) {
    if (!p2_is_default_float_mode(mode)) p2_write_float_mode(mode);
}

/* Reading the mode takes longer than a simple call's own work. This tells by arithmetic whether rounding is to the
 * nearest and denormal operands count. A call that relies on it must have no denormal result, and raise no exception
 * but inexact. */
P2_INLINE bool p2_computes_as_default(void) {
    static const volatile float tiny = 0x1p-140f, small = 0x1p-30f;
    float step = small;
    return 1 + step == 1 - step && tiny > 0;
}

/* Whether it is zero, or its magnitude is from 2^-60 to 2^60: adding such a magnitude to any float gives no denormal
 * and no overflow. It tests the bits, so that NaN raises nothing. */
P2_INLINE bool p2_is_ordinary(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits <<= 1;
    return !bits || bits - ((127u - 60) << 24) < 120u << 24;
}

#endif
