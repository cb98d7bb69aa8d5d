/* What sleep, batched casts, sensors, snapshots and tile maps cost. */
#include "props.h"
#include "sim/engine.h"

#include <math.h>
#include <stdlib.h>

static void settled_pile(sim *s) {
    drop_boxes(s, 50, 10);
    run_for(s, 5);
}

enum { SHOTS = 20000 };

static swept_circle shots[SHOTS];

/* Fifty targets in a field of 50 x 25 m, and shots that are 0.2 m wide and travel 0.5 m. */
static void shooting_range(sim *s) {
    for (int i = 0; i < 50; i++) add_debris(s, centered_place(i, 10, 5, 5), i);
    for (int i = 0; i < SHOTS; i++) {
        /* Engines differ on a cast that starts inside a shape, so none does. */
        vec from;
        do from = uniform_within(25, 12.5);
        while (hypot(remainder(from.x - 2.5, 5), remainder(from.y, 5)) < 0.6);
        shots[i] = (swept_circle){from, uniform_heading(0.5), 0.1};
    }
    clear_tally();
}

static void cast_shots(sim *s, int step) {
    (void)step;
    tally(sim_cast_circles(s, shots, SHOTS), SHOTS);
}

enum { SENSORS = 5000 };

/* Coins along a floor, with a crate asleep on every hundredth. */
static void coins(sim *s) {
    for (int i = 0; i < SENSORS; i++)
        add_ball(s, static_at(centered_place(i, SENSORS, 1, 1).x, 0.6), (material){.sensor = true}, 0.3);
    add_floor(s, WOOD, SENSORS);
    material crate = {.density = 1, .friction = 0.6, .sensed = true};
    for (int i = 0; i < SENSORS; i += 100) add_box(s, dynamic_at(sim_state(s, i).position.x, 0.4), crate, 0.8, 0.8);
    run_for(s, 1);
}

static double overlap_count(const sim *s) {
    int count = 0;
    for (int i = 0; i < SENSORS; i++) count += sim_sensor_overlaps(s, i);
    return count;
}

/* Awake stacks of ten boxes, and static tiles above them that nothing touches. */
static void rollback_world(sim *s, int boxes, int tiles) {
    drop_boxes(s, boxes / 10, 10);
    int roof = sim_body(s, static_at(0, 40));
    for (int i = 0; i < tiles; i++) box_on(s, roof, WOOD, centered_place(i, 200, 20, 1), 1, 1);
    run_for(s, 1);
    sim_save(s);
}

static void copy_500(sim *s) { rollback_world(s, 500, 0); }
static void copy_5000(sim *s) { rollback_world(s, 5000, 0); }
static void copy_500_tiles(sim *s) { rollback_world(s, 500, 4000); }
static void copy_5000_tiles(sim *s) { rollback_world(s, 5000, 4000); }

static void save_and_restore(sim *s, int step) {
    (void)step;
    sim_save(s);
    sim_restore(s);
}

enum { MAP_SIDE = 1000 };

static uint16_t *map_cells;

/* Storeys three cells thick under seven empty ones. */
static void draw_map(sim *s) {
    (void)s;
    if (map_cells) return;
    map_cells = allocate((size_t)MAP_SIDE * MAP_SIDE, sizeof *map_cells);
    for (int i = 0; i < MAP_SIDE * MAP_SIDE; i++) map_cells[i] = i / MAP_SIDE % 10 < 3;
}

static void build_map(sim *s, int step) {
    if (step > 0) sim_remove(s, step - 1);
    sim_tiles(s, sim_body(s, static_at(0, 0)), map_cells, MAP_SIDE);
}

static void idle_map(sim *s) {
    draw_map(s);
    build_map(s, 0);
}

/* The top storey's surface is at 993 m. */
static double height_of_map(const sim *s) { return MAP_SIDE - 10 * sim_ray(s, (vec){500.5, MAP_SIDE}, (vec){0, -10}); }

enum { TERRAIN_POINTS = 20000 };
static vec terrain[TERRAIN_POINTS];

/* Rough hills 2 km long, with a point every 10 cm. */
static void draw_terrain(sim *s) {
    (void)s;
    for (int i = 0; i < TERRAIN_POINTS - 2; i++) terrain[i] = (vec){0.1 * i, 2 * sin(i / 30.0) + 0.3 * sin(0.17 * i)};
    terrain[TERRAIN_POINTS - 2] = (vec){terrain[TERRAIN_POINTS - 3].x, -20},
                             terrain[TERRAIN_POINTS - 1] = (vec){0, -20};
}

static void build_terrain(sim *s, int step) {
    if (step > 0) sim_remove(s, step - 1);
    sim_outline(s, sim_body(s, static_at(0, 0)), terrain, TERRAIN_POINTS);
}

static void whole_terrain(sim *s) {
    draw_terrain(s);
    build_terrain(s, 0);
}

static void blast_crater(sim *s, int step) { sim_carve(s, 0, terrain[100 + 97 * step], 2); }

/* Under the first crater's centre. */
static double depth_of_crater(const sim *s) {
    return 10 * sim_ray(s, (vec){terrain[100].x, terrain[100].y + 1}, (vec){0, -10}) - 1;
}

static void plain_gravity(sim *s) { drop_boxes(s, 1000, 10); }

/* The centre is so far down that the same stacks stand. */
static void radial_field(sim *s) {
    plain_gravity(s);
    sim_pull(s, sim_body(s, static_at(0, -4e4)), G, 4e4);
}

#define ROLLBACK(world, repeats)                                                                                       \
    {                                                                                                                  \
#world, EARTH, .steps = (repeats), .build = (world), .before_step = save_and_restore,                          \
                       EXPECT(mean_height, 4.96, 5.06), .needs = CAN_ROLL_BACK, .no_step = true                        \
    }

const scene feature_scenes[] = {
    {"pile_awake", EARTH, .steps = 1000, .build = settled_pile, EXPECT(share_awake, 1, 1)},
    {"pile_asleep", EARTH_WITH_SLEEP, .steps = 1000, .build = settled_pile, EXPECT(share_awake, 0, 0)},
    {"swept_circles", SPACE, .steps = 200, .build = shooting_range, .before_step = cast_shots,
     EXPECT(mean_fraction, 0.99, 0.999), .needs = CAN_CAST_SHAPES, .no_step = true},
    {"idle_sensors", EARTH_WITH_SLEEP, .steps = 300, .build = coins, EXPECT(overlap_count, 50, 50), .needs = CAN_SENSE},
    {"plain_gravity", EARTH, .steps = 200, .build = plain_gravity, EXPECT(mean_height, 4.96, 5.06)},
    {"radial_field", SPACE, .steps = 200, .build = radial_field, EXPECT(mean_height, 4.96, 5.06), .needs = CAN_PULL},
    ROLLBACK(copy_500, 1000),
    ROLLBACK(copy_500_tiles, 1000),
    ROLLBACK(copy_5000, 100),
    ROLLBACK(copy_5000_tiles, 100),
    {"map_build", EARTH, .steps = 20, .build = draw_map, .before_step = build_map,
     EXPECT(height_of_map, 992.99, 993.01), .needs = CAN_TILE, .no_step = true},
    {"terrain_build", EARTH, .steps = 20, .build = draw_terrain, .before_step = build_terrain,
     EXPECT(depth_of_crater, -0.01, 0.01), .needs = CAN_CARVE, .no_step = true},
    {"terrain_crater", EARTH, .steps = 200, .build = whole_terrain, .before_step = blast_crater,
     EXPECT(depth_of_crater, 1.98, 2.01), .needs = CAN_CARVE, .no_step = true},
    {"map_idle", EARTH, .steps = 1000, .build = idle_map, EXPECT(height_of_map, 992.99, 993.01), .needs = CAN_TILE},
    {0},
};
