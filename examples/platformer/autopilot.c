#include "autopilot.h"

#include <math.h>

typedef enum move_t { WALK, JUMP, AWAIT_PLATFORM, DIG_DOWN, DROP, DIG_AHEAD } move_t;

/* A leg ends when the player stands at this column and row of the map, as Tiled counts them. */
typedef struct leg_t {
    move_t move;
    double column;
    double row;
} leg_t;

static const leg_t route[] = {
    {WALK, 24.6, 16},           /* Over the hill, and push the crate to the cliff. */
    {JUMP, 25.5, 15},           /* Onto the crate, */
    {JUMP, 27, 13},             /* and up the cliff. */
    {WALK, 31.3, 13},           /* To the brink. */
    {AWAIT_PLATFORM, 32.5, 13}, /* Let the ferry come, */
    {WALK, 33.5, 13},           /* board it, */
    {AWAIT_PLATFORM, 41.7, 13}, /* cross, */
    {WALK, 47.5, 13},           /* and step off. */
    {JUMP, 47.5, 11},           /* Up through one plank, */
    {JUMP, 47.5, 9},            /* and another, */
    {JUMP, 51, 7},              /* to the plateau. */
    {WALK, 59, 7},              /* Onto the soft ground, */
    {DIG_DOWN, 59, 13},         /* down into the cave, */
    {DROP, 59, 16},             /* through its plank, */
    {DIG_AHEAD, 69, 16},        /* and out by the blocked tunnel. */
    {WALK, 91, 13},             /* Over the polygon, the rope bridge and the ramp, */
    {WALK, 103, 13},            /* and up the seesaw, which tips. */
};

static const double near_enough = 0.4;

static bool platform_is_at(const game_t *game, p2_point_t point) {
    p2_query_filter_t filter = p2_query_filter();
    filter.mask = ROLE_PLATFORM;
    p2_hit_t hit = {0};
    p2_world_nearest(game->level->world, point, 0.05f, &filter, &hit, sizeof hit);
    return hit.shape.bits != 0;
}

static bool is_done(const leg_t *leg, const game_t *game) {
    p2_point_t goal = {leg->column, -leg->row};
    if (leg->move == AWAIT_PLATFORM) return platform_is_at(game, goal);
    return game_is_grounded(game) && (double)p2_length(p2_point_sub(goal, game_feet(game))) < near_enough;
}

input_t autopilot_control(void *context, const game_t *game) {
    autopilot_t *pilot = context;
    const int last = (int)(sizeof route / sizeof *route) - 1;
    if (pilot->leg < last && is_done(&route[pilot->leg], game)) pilot->leg++;
    const leg_t *leg = &route[pilot->leg];
    if (leg->move == AWAIT_PLATFORM) return (input_t){0};

    p2_point_t feet = game_feet(game);
    bool below_goal = feet.y < -leg->row - near_enough;
    return (input_t){.run = (float)fmax(-1, fmin(1, 2 * (leg->column - feet.x))),
                     .jump = leg->move == JUMP && below_goal,
                     .rise = leg->move == JUMP,
                     .down = leg->move == DIG_DOWN || leg->move == DROP,
                     .dig = leg->move == DIG_DOWN || leg->move == DIG_AHEAD};
}
