/* Worlds in mid-scene, with that step's edits pending. Random calls seldom build such sleep and contact. */
#ifndef P2D_FUZZ_MOMENTS_H
#define P2D_FUZZ_MOMENTS_H

#include "input.h"

enum { MOMENT_COUNT = 22 };

/* Made on first use, and kept. */
const p2_world_t *moment_world(int32_t index);

#endif
