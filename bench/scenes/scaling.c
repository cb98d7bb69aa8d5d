/* Pairs of workloads, of which the second holds ten times as much as the first. */
#include "props.h"

#include <math.h>
#include <stddef.h>

/* Both piles are ten boxes deep, so that each box has the same work to do. */
static void pile_10k(sim *s) { drop_boxes(s, 1000, 10); }
static void pile_100k(sim *s) { drop_boxes(s, 10000, 10); }
static void swarm_10k(sim *s) { add_swarm(s, 100, 100); }
static void swarm_100k(sim *s) { add_swarm(s, 400, 250); }

/* The same things happen on the lowest storeys, however many lie idle above. */
enum { BUSY_STOREYS = 20 };

static void idle_22k(sim *s) { add_storeys(s, BUSY_STOREYS); }
static void idle_220k(sim *s) { add_storeys(s, 10 * BUSY_STOREYS); }
static void keep_busy(sim *s, int step) { spawn_and_remove(s, BUSY_STOREYS, step); }

/* Of the 400 oldest pieces of debris, which have had time to land. */
static double mean_height_over_storey(const sim *s) {
    int oldest = sim_body_count(s) - 1000;
    double sum = 0;
    for (int i = 0; i < 400; i++) sum += fmod(sim_state(s, oldest + i).position.y, 6);
    return sum / 400;
}

const scene scaling_scenes[] = {
    {"pile_10k", EARTH, .steps = 60, .build = pile_10k, EXPECT(mean_height, 4.96, 5.06)},
    {"pile_100k", EARTH, .steps = 60, .build = pile_100k, EXPECT(mean_height, 4.96, 5.06)},
    {"swarm_10k", SPACE, .steps = 40, .build = swarm_10k, EXPECT(mean_speed_squared, 24.6, 25.2)},
    {"swarm_100k", SPACE, .steps = 40, .build = swarm_100k, EXPECT(mean_speed_squared, 24.6, 25.2)},
    {"idle_22k", EARTH_WITH_SLEEP, .steps = 400, .build = idle_22k, .before_step = keep_busy,
     EXPECT(mean_height_over_storey, 0.2, 0.45)},
    {"idle_220k", EARTH_WITH_SLEEP, .steps = 400, .build = idle_220k, .before_step = keep_busy,
     EXPECT(mean_height_over_storey, 0.2, 0.45)},
    {0},
};
