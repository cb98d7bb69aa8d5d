#include "runner/modes.h"
#include "runner/shim.h"
#include "runner/tables.h"

#include <string.h>

static const scene_ratio scaling_ratios[] = {
    {"pile_100k", "pile_10k", 10},
    {"swarm_100k", "swarm_10k", 10},
    {"idle_220k", "idle_22k", 1},
    {0},
};

static const scene_ratio feature_ratios[] = {
    {"pile_asleep", "pile_awake", 1},
    {"copy_500_tiles", "copy_500", 1},
    {"copy_5000_tiles", "copy_5000", 1},
    {0},
};

static group groups[] = {
    {.name = "games", .scenes = game_scenes, .has_mean = true},
    {.name = "hard", .scenes = hard_scenes, .has_mean = true},
    {.name = "cliffs", .scenes = cliff_scenes, .has_mean = true},
    {.name = "machines", .scenes = machine_scenes, .has_mean = true},
    {.name = "scaling", .scenes = scaling_scenes, .ratios = scaling_ratios},
    {.name = "features", .scenes = feature_scenes, .ratios = feature_ratios},
    {.name = "calls", .scenes = call_scenes},
    {0},
};

static bool is_group_or_scene(const char *name) {
    for (const group *g = groups; g->name; g++)
        for (const scene *c = g->scenes; c->name; c++)
            if (strcmp(name, g->name) == 0 || strcmp(name, c->name) == 0) return true;
    return false;
}

/* Chipmunk2D would take minutes over the larger scenes, so it runs those only when asked by name. */
static bool takes_part(const options *o, const engine *e, const group *g, const scene *c) {
    if (c->needs & ~e->abilities) return false;
    return o->engines_named || g->scenes == game_scenes || strcmp(e->name, "chipmunk") != 0;
}

static void schedule_group(group *g, const options *o) {
    for (int row = 0; g->scenes[row].name; row++) {
        const scene *c = &g->scenes[row];
        require(row < MAX_SCENES, "a group has too many scenes");
        if (!is_wanted(o, g->name) && !is_wanted(o, c->name)) continue;
        for (int column = 0; column < o->engine_count; column++) {
            if (!takes_part(o, o->engines[column], g, c)) continue;
            g->runs[row][column] = (timed_run){.scene = c, .setup = setup_for(o, column)};
            schedule(&g->runs[row][column], g->name);
        }
    }
}

static bool ended_plausibly(const group *g) {
    for (int row = 0; g->scenes[row].name; row++)
        for (int column = 0; column < MAX_ENGINES; column++) {
            const timed_run *run = &g->runs[row][column];
            if (run->setup.engine == &p2d_engine && run->result.done && !run->result.plausible) return false;
        }
    return true;
}

bool measure_speed(const options *o) {
    check_names(o, is_group_or_scene);
    for (group *g = groups; g->name; g++) schedule_group(g, o);
    shim_run(o->verbose);
    bool plausible = true;
    for (const group *g = groups; g->name; g++) {
        if (!shim_prints_data()) print_group(g, o);
        plausible &= ended_plausibly(g);
    }
    return plausible;
}
