#include "room.h"

typedef enum { CHAIN, ONE_SIDED, SEGMENTS, THIN_BOXES, ONE_WAY, OUTLINE, BLOCKS, TILES, WALL_KINDS } wall_kind_t;
typedef enum { DISC, BOX, PLANK, CAPSULE, SHARD, ROUNDED, STAR, DUMBBELL, HAMMER, BODY_KINDS } body_kind_t;

enum { CELLS = 12 }; /* along a wall of tiles or blocks */

static void attach(const room_t *room, p2_body_id body, const p2_shape_def_t *def, p2_geometry_t geometry) {
    assert_ok(p2_shape_create(room->world, body, def, &geometry, NULL));
}

/* Side i faces the centre from this direction. */
static p2_rot_t side_of(const room_t *room, double i) { return p2_rot(2 * PI * i / room->side_count); }

static p2_vec2_t corner_of(const room_t *room, int i, double radius) {
    return p2_rotate(side_of(room, i + 0.5), p2_vec2(radius / cos(PI / room->side_count), 0));
}

static void add_side(const room_t *room, wall_kind_t kind, int i, p2_shape_def_t def) {
    p2_vec2_t from = corner_of(room, i - 1, room->radius), to = corner_of(room, i, room->radius);
    if (kind == SEGMENTS) attach(room, room->walls, &def, p2_segment(from, to));
    int count = kind == BLOCKS ? CELLS / 3 : kind != SEGMENTS;
    double length = p2_length(p2_sub(to, from)) + (kind == ONE_WAY ? room->radius : 0.1), depth = 0.05;
    if (kind == ONE_WAY) def.one_way = p2_rotate(side_of(room, i), p2_vec2(-1, 0));
    for (int piece = 0; piece < count; piece++) {
        p2_geometry_t box = p2_box(depth, length / count);
        box.center =
            p2_rotate(side_of(room, i), p2_vec2(room->radius + depth / 2, length * ((piece + 0.5) / count - 0.5)));
        box.angle = 2 * PI * i / room->side_count;
        attach(room, room->walls, &def, box);
    }
}

static void add_tiles(const room_t *room, const p2_shape_def_t *def) {
    enum { SIDE = CELLS + 2 };
    uint16_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) cells[i] = i % SIDE % (SIDE - 1) == 0 || i / SIDE % (SIDE - 1) == 0;
    double size = 2 * room->radius / CELLS;
    p2_geometry_t tiles = p2_tiles(SIDE, SIDE, size, 1, cells);
    tiles.a = p2_vec2(-room->radius - size, -room->radius - size);
    attach(room, room->walls, def, tiles);
}

static void add_walls(const room_t *room, wall_kind_t kind, const p2_shape_def_t *def) {
    int count = room->side_count;
    p2_vec2_t points[2 * MAX_ROOM_SIDES];
    for (int i = 0; i < count; i++)
        points[i] = corner_of(room, i, room->radius + 0.1), points[count + i] = corner_of(room, i, room->radius);
    p2_geometry_t outline = p2_outline(points, 2 * count);
    outline.hole_starts = &count, outline.hole_count = 1;
    if (kind == TILES) add_tiles(room, def);
    else if (kind == OUTLINE) attach(room, room->walls, def, outline);
    else if (kind == CHAIN || kind == ONE_SIDED)
        attach(room, room->walls, def,
               p2_chain(points + count, count, P2_CHAIN_LOOP | (kind == ONE_SIDED ? P2_CHAIN_ONE_SIDED : 0)));
    else
        for (int i = 0; i < count; i++) add_side(room, kind, i, *def);
}

/* It fits in a circle of this radius about the origin. */
static void add_shapes(const room_t *room, p2_body_id body, body_kind_t kind, float size, const p2_shape_def_t *def) {
    p2_vec2_t end = {0.7f * size, 0},
              points[10] = {{-size, 0}, {0.3f * size, -0.1f * size}, {0.9f * size, 0.2f * size}};
    p2_geometry_t geometry = p2_box(size, kind == BOX ? size : 0.6f * size);
    if (kind == DISC) geometry = p2_circle(p2_vec2(0, 0), size);
    if (kind == PLANK || kind == HAMMER) geometry = p2_box(1.6f * size, 0.08f * size);
    if (kind == CAPSULE) geometry = p2_capsule(p2_scale(end, -1), end, 0.2f * size);
    if (kind == SHARD) geometry = p2_polygon(points, 3);
    if (kind == ROUNDED) geometry.radius = 0.2f * size;
    if (kind == DUMBBELL) geometry = p2_circle(p2_scale(end, -1), 0.25f * size);
    for (int i = 0; kind == STAR && i < 10; i++)
        points[i] = p2_rotate(p2_rot(i * PI / 5), p2_vec2(i % 2 ? 0.4f * size : size, 0));
    attach(room, body, def, kind == STAR ? p2_outline(points, 10) : geometry);
    if (kind == DUMBBELL || kind == HAMMER) attach(room, body, def, p2_circle(end, 0.25f * size));
}

static float log_between(random_t *random, double low, double high) {
    return expf(random_between(random, log(low), log(high)));
}

static void add_thrown_body(room_t *room, random_t *random, p2_shape_def_t material) {
    int index = room->body_count++, column = index % 3 - 1, row = (index / 3 + 1) % 3 - 1;
    double pitch = 0.5 * room->radius;
    float size = log_between(random, 0.04, 0.45 * pitch);
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC, def.flags = random_below(random, 2) ? P2_BODY_BULLET : 0;
    def.position = p2_point(column * pitch, row * pitch), def.angle = random_between(random, -PI, PI);
    float speed = log_between(random, 1, 300);
    def.velocity = p2_rotate(p2_rot(random_between(random, -PI, PI)), p2_vec2(speed, 0));
    def.angular_velocity = random_between(random, -1, 1) * fmin(speed / size, 100);
    assert_ok(p2_body_create(room->world, &def, &room->bodies[index]));
    material.density = log_between(random, 0.3, 3);
    add_shapes(room, room->bodies[index], random_below(random, BODY_KINDS), size, &material);
}

static void join_last_two(const room_t *room, random_t *random) {
    static const p2_joint_type_t types[] = {P2_JOINT_REVOLUTE, P2_JOINT_DISTANCE, P2_JOINT_WELD, P2_JOINT_DISTANCE};
    p2_body_id a = room->bodies[room->body_count - 2], b = room->bodies[room->body_count - 1];
    p2_point_t at_a = p2_body_position(room->world, a), at_b = p2_body_position(room->world, b);
    int kind = random_below(random, COUNT_OF(types));
    if (types[kind] != P2_JOINT_DISTANCE) at_a = at_b = p2_point((at_a.x + at_b.x) / 2, (at_a.y + at_b.y) / 2);
    p2_joint_def_t def = joint_between(room->world, types[kind], a, b, at_a, at_b);
    if (kind == 3) use_limit(&def, 0, def.length); /* a rope */
    add_joint(room->world, def);
}

static void start_walls(room_t *room, random_t *random) {
    room->walls = add_body(room->world, room->motion == ROOM_STILL ? P2_BODY_STATIC : P2_BODY_KINEMATIC, 0, 0);
    float pace = random_between(random, -1, 1);
    if (room->motion == ROOM_GLIDING) launch(room->world, room->walls, 40 * pace, 0);
    if (room->motion == ROOM_TURNING) assert_ok(p2_body_set_angular_velocity(room->world, room->walls, 4 * pace));
    room->shake = 20 * pace;
}

room_t random_room(uint64_t seed) {
    static const float restitutions[] = {0, 0.3f, 0.9f, 1};
    random_t random = {seed};
    room_t room = {open_world_with(p2_world_def()), .radius = log_between(&random, 1, 8)};
    wall_kind_t kind = random_below(&random, WALL_KINDS);
    room.motion = kind == TILES || random_below(&random, 2) ? ROOM_STILL : 1 + random_below(&random, 3);
    room.side_count = kind == TILES || random_below(&random, 2) ? 4 : 3 + random_below(&random, MAX_ROOM_SIDES - 2);
    if (room.motion == ROOM_TURNING || !random_below(&random, 4)) no_gravity(room.world);
    p2_shape_def_t material = p2_shape_def();
    material.restitution = restitutions[random_below(&random, COUNT_OF(restitutions))];
    material.friction = random_below(&random, 3) * 0.4f;
    start_walls(&room, &random);
    add_walls(&room, kind, &material);
    bool is_jointed = !random_below(&random, 3);
    for (int count = 1 + random_below(&random, room.side_count > 3 ? 6 : 3); room.body_count < count;) {
        add_thrown_body(&room, &random, material);
        if (is_jointed && room.body_count % 3 != 1) join_last_two(&room, &random);
    }
    (void)snprintf(room.description, sizeof room.description,
                   "walls %d, %d sides, radius %.2g, motion %d, %d bodies%s, restitution %g, friction %g", kind,
                   room.side_count, room.radius, room.motion, room.body_count, is_jointed ? " jointed" : "",
                   material.restitution, material.friction);
    return room;
}

void step_room(room_t *room) {
    double phase = 0.4 * room->step_count++;
    if (room->motion == ROOM_SHAKEN)
        launch(room->world, room->walls, 0.3 * room->shake * sin(phase), room->shake * cos(phase));
    step(room->world, 1);
}

static p2_point_t centroid_of(const room_t *room, p2_body_id body, p2_shape_id shape) {
    p2_geometry_t geometry;
    p2_mass_t mass;
    p2_vec2_t points[16];
    assert_ok(p2_shape_get_geometry(room->world, shape, &geometry, sizeof geometry, points, sizeof points, NULL));
    assert_ok(p2_geometry_mass(&geometry, 1, &mass, sizeof mass));
    return p2_transform_to_world(p2_body_transform(room->world, body), mass.center);
}

int count_leaks(const room_t *room) {
    p2_transform_t walls = p2_body_transform(room->world, room->walls);
    int leaks = 0;
    for (int i = 0; i < room->body_count; i++) {
        p2_shape_id shapes[2];
        int32_t count;
        assert_ok(p2_body_shapes(room->world, room->bodies[i], shapes, 2, &count));
        while (count--) {
            p2_vec2_t middle = p2_transform_to_local(walls, centroid_of(room, room->bodies[i], shapes[count]));
            bool is_inside = true;
            for (int side = 0; side < room->side_count; side++)
                is_inside &= p2_unrotate(side_of(room, side), middle).x < room->radius;
            leaks += !is_inside;
        }
    }
    return leaks;
}

/* In a frame that turns at omega, the centrifugal force has the potential -m omega^2 r^2 / 2. No point of the room is
 * further than twice its radius from the centre. */
double room_energy(const room_t *room) {
    const p2_world_t *world = room->world;
    p2_point_t center = p2_body_position(world, room->walls);
    double omega = p2_body_angular_velocity(world, room->walls), gravity = -world_def_of(world).gravity.y, sum = 0;
    double reach = room->radius / cos(PI / room->side_count);
    for (int i = 0; i < room->body_count; i++) {
        p2_body_id body = room->bodies[i];
        p2_mass_t mass = mass_of(world, body);
        p2_vec2_t r = p2_point_sub(p2_transform_to_world(p2_body_transform(world, body), mass.center), center);
        p2_vec2_t v = p2_sub(p2_sub(p2_body_velocity(world, body), p2_body_velocity(world, room->walls)),
                             p2_scale(p2_perp(r), omega));
        double spin = p2_body_angular_velocity(world, body) - omega;
        sum += mass.inertia * spin * spin / 2 + mass.mass * (p2_dot(v, v) / 2 + gravity * (r.y + reach) +
                                                             omega * omega * (reach * reach - p2_dot(r, r)) / 2);
    }
    return sum;
}
