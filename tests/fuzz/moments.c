#include "moments.h"

static const struct {
    const char *scene;
    int32_t step;
} moments[MOMENT_COUNT] = {{"sensors", 20}, {"sensors", 45}, {"joints", 30},   {"sleep", 46},   {"churn", 31},
                           {"tiles", 41},   {"chains", 30},  {"outlines", 39}, {"one_way", 20}, {"characters", 30},
                           {"frames", 12},  {"heavy", 10},   {"events", 22},   {"fast", 4},     {"sleep", 41},
                           {"one_way", 65}, {"craters", 24}, {"craters", 30},  {"slices", 24},  {"breaking", 12},
                           {"road", 30},    {"jelly", 10}};

const p2_world_t *moment_world(int32_t index) {
    static p2_world_t *worlds[MOMENT_COUNT];
    if (worlds[index]) return worlds[index];
    p2_world_def_t def = scene_world_def();
    REQUIRE(p2_world_create(&def, &worlds[index]) == P2_OK);
    stage_t stage = {.world = worlds[index]};
    scene_t scene = *scene_named(moments[index].scene);
    scene.steps = moments[index].step;
    scene_play(&scene, &stage, 0);
    scene_edit(&scene, &stage, scene.steps);
    REQUIRE(!stage.refused);
    return worlds[index];
}
