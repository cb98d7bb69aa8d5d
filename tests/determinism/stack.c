/* Measures the deepest stack that the scenes reach, with each instruction set and broad phase, by painting the memory
 * below this frame and seeing how much of the paint is left. The scenes' own frames count too. */
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _MSC_VER
#define NOINLINE __declspec(noinline)
#else
#define NOINLINE __attribute__((noinline))
#endif

enum { PAINTED = 8 * P2_MAX_STACK, PAINT = 0xA5 };

/* One function does both, so that both see the same memory. Stacks grow down on every target. */
NOINLINE static size_t paint_or_measure(bool paints) {
    unsigned char memory[PAINTED];
    volatile unsigned char *volatile below = memory;
    size_t clean = 0;
    for (size_t i = 0; paints && i < PAINTED; i++) below[i] = PAINT;
    while (clean < PAINTED && below[clean] == PAINT) clean++; /* NOLINT(clang-analyzer-core.*): the old paint */
    return PAINTED - clean;
}

NOINLINE static void use_too_much(void) {
    unsigned char memory[P2_MAX_STACK + 1024];
    volatile unsigned char *volatile deepest = memory;
    deepest[0] = 0;
}

int main(void) {
    paint_or_measure(true);
    use_too_much();
    bool is_good = paint_or_measure(false) > P2_MAX_STACK;
    if (!is_good) puts("FAILED: a frame that is too large went unseen");

    for (p2_simd_t simd = P2_SIMD_SCALAR; simd <= P2_SIMD_WASM; simd++) {
        if (!p2_simd_is_supported(simd)) continue;
        p2_world_def_t def = scene_world_def();
        def.simd = simd;
        if (simd == P2_SIMD_SCALAR) def.broadphase = P2_BROADPHASE_QUADTREE;
        size_t deepest = 0;
        const char *where = "";
        for (int32_t i = 0; i < scene_count; i++) {
            paint_or_measure(true);
            if (scene_run(&scenes[i], &def).error) is_good = false;
            size_t used = paint_or_measure(false);
            if (used > deepest) deepest = used, where = scenes[i].name;
        }
        printf("simd %u: %u bytes of stack, in %s\n", (unsigned)simd, (unsigned)deepest, where);
        if (deepest > P2_MAX_STACK) is_good = false;
    }
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
