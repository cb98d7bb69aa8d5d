/* Loads the level that it is given, and checks that the crate lands on the floor, whose top is at -2. */
#include <p2d/level.h>
#include <p2d/p2d.h>

int main(int argc, char **argv) {
    p2_world_t *world;
    p2_level_t *level;
    if (argc != 2 || p2_world_create(NULL, &world) != P2_OK || p2_level_load(world, argv[1], NULL, &level) != P2_OK)
        return 1;
    p2_level_item_t crate;
    int32_t count = 0;
    p2_level_items(level, P2_LEVEL_OBJECT, "crate", &crate, sizeof crate, 1, &count);
    for (int step = 0; step < 120; step++) p2_world_step(world, 1.0f / 60);
    double height = count == 1 ? p2_body_position(world, crate.body).y : 0;
    p2_level_destroy(level);
    p2_world_destroy(world);
    return height > -1.51 && height < -1.49 ? 0 : 1;
}
