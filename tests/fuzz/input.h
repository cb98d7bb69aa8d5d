/* Reads a fuzzer's bytes as arguments: mostly ones that a game would pass, sometimes the worst. Past the
 * end, every byte is zero. */
#ifndef P2D_FUZZ_INPUT_H
#define P2D_FUZZ_INPUT_H

#include "scenes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fail(const char *what, const char *file, int line);
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

/* An error callback that only requires a message. With P2D_FUZZ_VERBOSE set, it prints it. */
void fuzz_hear_error(void *context, p2_status_t status, const char *message);

typedef struct input_t {
    const uint8_t *data;
    size_t size;
    bool was_wild; /* A number came from outside the reach that was asked for. */
} input_t;

uint32_t take_byte(input_t *input);
uint32_t take_word(input_t *input);
int32_t take_below(input_t *input, int32_t limit);
/* True about one time in `odds`, and never for a zero byte. */
bool take_chance(input_t *input, int32_t odds);
/* Usually within `reach` of zero, on a coarse grid so that things line up exactly. */
float take_float(input_t *input, float reach);
float take_size(input_t *input, float reach);
p2_vec2_t take_vec2(input_t *input, float reach);
p2_point_t take_point(input_t *input);
p2_transform_t take_transform(input_t *input);
/* Each of the lowest `count` bits is set one time in four. */
uint32_t take_flags(input_t *input, int32_t count);

enum { MAX_TAKEN_POINTS = 80, MAX_TAKEN_SIDE = 8 };

typedef struct geometry_arrays_t {
    p2_vec2_t points[MAX_TAKEN_POINTS];
    int32_t hole_starts[2];
    uint16_t cells[MAX_TAKEN_SIDE * MAX_TAKEN_SIDE];
} geometry_arrays_t;

/* A geometry of one of the first `type_count` types, pointing into `arrays`. */
p2_geometry_t take_geometry(input_t *input, int32_t type_count, geometry_arrays_t *arrays);

#endif
