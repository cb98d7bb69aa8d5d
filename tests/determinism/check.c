/* Checks that each scene gives its golden hash however the world is hosted.
 *
 *     p2d_determinism GOLDEN_FILE [GROUP]    checks one group of set-ups, or all
 *     p2d_determinism --write GOLDEN_FILE    renews the file from the scalar, single-threaded run */
#include "scenes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
enum { FLUSH_BITS = 0x8040 }; /* Flush results, and read inputs, as zero. */
static uint64_t float_mode(void) { return _mm_getcsr(); }
static void set_float_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { FLUSH_BITS = 1 << 24 };
static uint64_t float_mode(void) {
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#elif defined(__arm__) && defined(__ARM_FP)
enum { FLUSH_BITS = 1 << 24 };
static uint64_t float_mode(void) {
    uint32_t mode = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
    return mode;
}
static void set_float_mode(uint64_t mode) { __asm__ volatile("vmsr fpscr, %0" : : "r"((uint32_t)mode) : "cc"); }
#elif defined(_M_ARM64)
#include <intrin.h>
enum { FLUSH_BITS = 1 << 24 };
static uint64_t float_mode(void) { return (uint64_t)_ReadStatusReg(ARM64_FPCR); }
static void set_float_mode(uint64_t mode) { _WriteStatusReg(ARM64_FPCR, (int64_t)mode); }
#else
enum { FLUSH_BITS = 0 }; /* WebAssembly has no such mode. Any other target fails until it is added here. */
static uint64_t float_mode(void) { return 0; }
static void set_float_mode(uint64_t mode) { (void)mode; }
#endif

typedef struct setup_t {
    const char *group;
    p2_simd_t simd;
    int32_t threads;
    p2_broadphase_t broadphase;
    float cell_size;
    bool flushes;
} setup_t;

static const setup_t setups[] = {
    {.group = "simd", .threads = 1, .simd = P2_SIMD_SCALAR},
    {.group = "simd", .threads = 1, .simd = P2_SIMD_SSE2},
    {.group = "simd", .threads = 1, .simd = P2_SIMD_AVX2},
    {.group = "simd", .threads = 1, .simd = P2_SIMD_AVX512},
    {.group = "simd", .threads = 1, .simd = P2_SIMD_NEON},
    {.group = "simd", .threads = 1, .simd = P2_SIMD_WASM},
    {.group = "threads", .threads = 2},
    {.group = "threads", .threads = 3, .simd = P2_SIMD_SCALAR},
    {.group = "threads", .threads = 4, .broadphase = P2_BROADPHASE_QUADTREE},
    {.group = "threads", .threads = 5},
    {.group = "threads", .threads = 6},
    {.group = "threads", .threads = 7},
    {.group = "threads", .threads = 8},
    {.group = "broadphase", .threads = 1, .broadphase = P2_BROADPHASE_QUADTREE},
    {.group = "broadphase", .threads = 1, .cell_size = 0.1f},
    {.group = "broadphase", .threads = 1, .cell_size = 8},
    {.group = "flush_to_zero", .threads = 1, .flushes = true},
    {.group = "flush_to_zero", .threads = 3, .flushes = true},
};

enum { LINE_SIZE = 64, FILE_SIZE = 4096 };

static bool is_flushing(void) {
#ifdef __wasm__
    return true;
#else
    volatile float least_normal = 0x1p-126f;
    volatile float half = least_normal / 2;
    return half == 0;
#endif
}

static scene_result_t run(const scene_t *scene, const setup_t *setup) {
    p2_world_def_t def = scene_world_def();
    def.simd = setup->simd;
    def.thread_count = setup->threads;
    def.broadphase = setup->broadphase;
    def.cell_size = setup->cell_size;

    uint64_t mode = float_mode();
    uint64_t flush_bits = setup->flushes ? FLUSH_BITS : 0;
    set_float_mode(mode | flush_bits);
    scene_result_t result = scene_run(scene, &def);
    if ((float_mode() & FLUSH_BITS) != flush_bits) result.error = "the caller's floating-point mode was changed";
    if (setup->flushes && !is_flushing()) result.error = "this test cannot switch on flush-to-zero here";
    set_float_mode(mode);
    return result;
}

/* Returns whether the scene ran as it should. `line` gets what the golden file would hold. */
static bool run_to_line(const scene_t *scene, const setup_t *setup, char line[LINE_SIZE]) {
    scene_result_t result = run(scene, setup);
    (void)snprintf(line, LINE_SIZE, "%s %016" PRIx64, scene->name, result.hash);
    if (result.error) printf("  %s failed: %s\n", scene->name, result.error);
    return !result.error;
}

static bool write_golden(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool is_good = true;
    for (int32_t i = 0; i < scene_count; i++) {
        char line[LINE_SIZE];
        if (!run_to_line(&scenes[i], &setups[0], line)) is_good = false;
        if (fprintf(file, "%s\n", line) < 0) is_good = false;
    }
    return fclose(file) == 0 && is_good;
}

static bool check_setup(const setup_t *setup, const char *golden) {
    printf("simd %" PRIu32 ", %" PRId32 " threads, broad phase %" PRIu32 ", cell size %g, flush-to-zero %d\n",
           setup->simd, setup->threads, setup->broadphase, (double)setup->cell_size, setup->flushes);
    bool is_good = true;
    for (int32_t i = 0; i < scene_count; i++) {
        char line[LINE_SIZE];
        if (!run_to_line(&scenes[i], setup, line)) is_good = false;
        if (strstr(golden, line)) continue;
        printf("  not the golden hash: %s\n", line);
        is_good = false;
    }
    return is_good;
}

static bool check_golden(const char *path, const char *group) {
    char golden[FILE_SIZE] = {0};
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    size_t size = fread(golden, 1, sizeof golden - 1, file);
    if (fclose(file) != 0 || size == 0) return false;

    int32_t checked = 0;
    int32_t failed = 0;
    for (int32_t i = 0; i < COUNT_OF(setups); i++) {
        if ((group && strcmp(group, setups[i].group) != 0) || !p2_simd_is_supported(setups[i].simd)) continue;
        checked++;
        if (!check_setup(&setups[i], golden)) failed++;
    }
    printf("%" PRId32 " scenes in %" PRId32 " set-ups; %" PRId32 " set-ups failed\n", scene_count, checked, failed);
    return checked > 0 && failed == 0;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        puts("usage: p2d_determinism GOLDEN_FILE [GROUP] | --write GOLDEN_FILE");
        return EXIT_FAILURE;
    }
    bool writes = argc == 3 && strcmp(argv[1], "--write") == 0;
    if (writes ? write_golden(argv[2]) : check_golden(argv[1], argv[2])) return EXIT_SUCCESS;
    printf("FAILED to %s %s\n", writes ? "write" : "match", argv[writes ? 2 : 1]);
    return EXIT_FAILURE;
}
