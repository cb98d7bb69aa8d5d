/* What every file needs: compiler spellings and the smallest helpers. */
#ifndef P2_CORE_COMMON_H
#define P2_CORE_COMMON_H

#include <p2d/base.h>
#include <string.h>

/* Asserts are for our own invariants, never for a caller's input. */
#ifdef P2_VALIDATE
#include <stdio.h>
#include <stdlib.h>
enum { P2_VALIDATING = true };
#define P2_ASSERT(condition)                                                                                           \
    ((condition) ? (void)0 : ((void)fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition), abort()))
#else
enum { P2_VALIDATING = false };
#define P2_ASSERT(condition) ((void)sizeof(condition))
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define P2_INLINE static __forceinline
#define P2_NOINLINE static __declspec(noinline)
#define P2_PRINTF(text, first)
#define P2_PREFETCH(address) ((void)(address))

#else
/* Unoptimised, each inlined copy would keep its own locals in the caller's frame. */
#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define P2_INLINE static inline __attribute__((unused))
#else
#define P2_INLINE static inline __attribute__((always_inline, unused))
#endif
#define P2_NOINLINE static __attribute__((noinline, unused)) /* for a rare path that would slow the common one */
#define P2_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define P2_PREFETCH(address) __builtin_prefetch(address)

#endif

/* Not __SSE2__, which Emscripten defines when it translates those intrinsics. */
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define P2_X86
#endif

#define P2_NONE UINT32_MAX /* no index */
#define P2_CACHE_LINE 64
#define P2_LENGTH(array) (sizeof(array) / sizeof *(array))

/* Written as the x86 instructions behave, so that every platform agrees on zeros and NaN. */
P2_INLINE float p2_min(float a, float b) { return a < b ? a : b; }
P2_INLINE float p2_max(float a, float b) { return a > b ? a : b; }
P2_INLINE float p2_clamp(float x, float low, float high) { return p2_min(p2_max(x, low), high); }
P2_INLINE double p2_min_d(double a, double b) { return a < b ? a : b; }
P2_INLINE double p2_max_d(double a, double b) { return a > b ? a : b; }
P2_INLINE double p2_clamp_d(double x, double low, double high) { return p2_min_d(p2_max_d(x, low), high); }
P2_INLINE int32_t p2_min_i(int32_t a, int32_t b) { return a < b ? a : b; }
P2_INLINE int32_t p2_max_i(int32_t a, int32_t b) { return a > b ? a : b; }
P2_INLINE uint32_t p2_min_u(uint32_t a, uint32_t b) { return a < b ? a : b; }
P2_INLINE uint32_t p2_max_u(uint32_t a, uint32_t b) { return a > b ? a : b; }
P2_INLINE uint32_t p2_divide_up(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
P2_INLINE uint32_t p2_flag_if(bool on, uint32_t flag) { return on ? flag : 0; }
P2_INLINE uint32_t p2_with_flag(uint32_t flags, uint32_t flag, bool on) { return on ? flags | flag : flags & ~flag; }

/* Of a word that is not zero. */
P2_INLINE uint32_t p2_lowest_bit(uint64_t word) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long index;
    if (_BitScanForward(&index, (uint32_t)word)) return index;
    _BitScanForward(&index, (uint32_t)(word >> 32));
    return index + 32;
#else
    return (uint32_t)__builtin_ctzll(word);
#endif
}

/* The least n with value < 2^n. */
P2_INLINE uint32_t p2_bit_width(uint32_t value) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long index;
    return _BitScanReverse(&index, value) ? index + 1 : 0;
#else
    return value ? 32 - (uint32_t)__builtin_clz(value) : 0;
#endif
}

P2_INLINE uint32_t p2_count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* Each step is one-to-one in both arguments, so a change to any single word always shows. The multiplier is
 * 2^64 over the golden ratio. */
P2_INLINE uint64_t p2_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

/* memcpy may not be given null, even for no bytes. */
P2_INLINE void p2_copy_bytes(void *to, const void *from, size_t size) {
    if (size) memcpy(to, from, size);
}

/* Bytes. Every output struct is larger than a pointer, so a caller who passes a pointer's size can be refused. */
enum { P2_MIN_STRUCT_SIZE = sizeof(uint64_t) + sizeof(uint32_t) };

void p2_copy_resized(void *to, size_t size, const void *from, size_t own_size);

/* Copies a struct to one of the caller's size, which may be older or newer. */
P2_INLINE void p2_copy_out(void *to, size_t size, const void *from, size_t own_size) {
    if (size == own_size) memcpy(to, from, own_size);
    else p2_copy_resized(to, size, from, own_size);
}

#endif
