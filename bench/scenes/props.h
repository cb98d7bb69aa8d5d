/* Set pieces that several scenes use. */
#ifndef BENCH_PROPS_H
#define BENCH_PROPS_H

#include "scene.h"

#define EARTH .world = {.gravity = {0, -G}}
#define EARTH_WITH_SLEEP .world = {.gravity = {0, -G}, .sleep = true}
#define SPACE .world = {.gravity = {0, 0}}
/* A scene's outcome, and the range in which it is plausible. */
#define EXPECT(measure, min, max) .outcome = (measure), .low = (min), .high = (max)

/* The i-th place in a grid that is centred on the origin. */
vec centered_place(int i, int columns, int rows, double spacing);
vec uniform_heading(double size);

/* A circle, capsule, box or polygon, by `sort`, that fits in a circle of 0.9 m. */
void add_debris(sim *s, vec at, int sort);
/* A square room that turns about the origin. */
void add_drum(sim *s, double side, double spin);
/* Unit boxes that fall a little way into a bin. */
void drop_boxes(sim *s, int columns, int rows);
/* Small elastic balls at 5 m/s, 1 m apart, in a closed room. */
void add_swarm(sim *s, int columns, int rows);

/* Storeys 6 m apart, each of 1,000 single tiles with 100 crates asleep on them. */
void add_storeys(sim *s, int storeys);
vec somewhere_on_a_storey(int storeys, double above);
/* Ten pieces of debris appear on the lowest storeys, and those that are 100 steps old go. */
void spawn_and_remove(sim *s, int storeys, int step);

/* The mean fraction of the casts since the tally was cleared. */
void clear_tally(void);
void tally(double fractions, int casts);
double mean_fraction(const sim *s);

double share_awake(const sim *s);

#endif
