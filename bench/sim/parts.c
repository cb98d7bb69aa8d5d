#include "sim/parts.h"

#include <math.h>

static uint64_t random_state = 1;

void restart_uniform(void) { random_state = 1; }

double uniform(double low, double high) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(random_state >> 11) * 0x1p-53;
}

vec uniform_within(double x, double y) {
    double first = uniform(-x, x);
    return (vec){first, uniform(-y, y)};
}

double length(vec v) { return hypot(v.x, v.y); }
double distance(vec a, vec b) { return hypot(a.x - b.x, a.y - b.y); }

void run_for(sim *s, double seconds) {
    for (long steps = lround(seconds / SIM_DT); steps > 0; steps--) sim_step(s);
}

static void rounded_box_on(sim *s, int body, material m, vec c, vec size, double radius) {
    double x = size.x / 2 - radius;
    double y = size.y / 2 - radius;
    vec corners[] = {{c.x - x, c.y - y}, {c.x + x, c.y - y}, {c.x + x, c.y + y}, {c.x - x, c.y + y}};
    sim_rounded(s, body, m, corners, 4, radius);
}

void box_on(sim *s, int body, material m, vec center, double width, double height) {
    rounded_box_on(s, body, m, center, (vec){width, height}, 0);
}

void ngon_on(sim *s, int body, material m, int sides, double radius) {
    vec corners[SIM_MAX_VERTICES];
    for (int i = 0; i < sides; i++)
        corners[i] = (vec){radius * cos(2 * PI * i / sides), radius * sin(2 * PI * i / sides)};
    sim_polygon(s, body, m, corners, sides);
}

static void cut_box_on(sim *s, int body, material m, vec size, double cut) {
    double x = size.x / 2;
    double y = size.y / 2;
    vec corners[] = {{cut - x, -y}, {x - cut, -y}, {x, cut - y},  {x, y - cut},
                     {x - cut, y},  {cut - x, y},  {-x, y - cut}, {-x, cut - y}};
    sim_polygon(s, body, m, corners, 8);
}

int add_shaped(sim *s, body_def def, material m, shape_kind shape, vec size) {
    int body = sim_body(s, def);
    double thickness = fmin(size.x, size.y);
    vec cap = {(size.x - thickness) / 2, (size.y - thickness) / 2};
    switch (shape) {
    case CIRCLE: sim_circle(s, body, m, (vec){0, 0}, size.y / 2); break;
    case BOX: box_on(s, body, m, (vec){0, 0}, size.x, size.y); break;
    case CAPSULE: sim_capsule(s, body, m, (vec){-cap.x, -cap.y}, cap, thickness / 2); break;
    case POLYGON: cut_box_on(s, body, m, size, 0.15 * thickness); break;
    case ROUNDED: rounded_box_on(s, body, m, (vec){0, 0}, size, 0.15 * thickness); break;
    }
    return body;
}

vec extent_of(shape_kind shape, double height) { return (vec){shape == CAPSULE ? 2 * height : height, height}; }

int add_box(sim *s, body_def def, material m, double width, double height) {
    return add_shaped(s, def, m, BOX, (vec){width, height});
}

int add_ball(sim *s, body_def def, material m, double radius) {
    return add_shaped(s, def, m, CIRCLE, extent_of(CIRCLE, 2 * radius));
}

int add_floor(sim *s, material m, double width) {
    int body = sim_body(s, static_at(0, 0));
    box_on(s, body, m, (vec){0, -1}, width, 2);
    return body;
}

int add_bin(sim *s, material m, double width, double height, bool closed) {
    int body = add_floor(s, m, width + 4);
    box_on(s, body, m, (vec){-width / 2 - 1, height / 2}, 2, height);
    box_on(s, body, m, (vec){width / 2 + 1, height / 2}, 2, height);
    if (closed) box_on(s, body, m, (vec){0, height + 1}, width + 4, 2);
    return body;
}

int add_pyramid(sim *s, shape_kind shape, double size, int rows) {
    /* Shorter capsules would rest on the round ends of those below. */
    vec extent = {shape == CAPSULE ? 3 * size : size, size};
    int top = -1;
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < rows - row; i++) {
            body_def def = dynamic_at((i - (rows - row - 1) / 2.0) * extent.x, (row + 0.5) * size);
            top = add_shaped(s, def, WOOD, shape, extent);
        }
    return top;
}

static bool is_dynamic(const sim *s, int body) { return sim_exists(s, body) && sim_state(s, body).kind == DYNAMIC; }

double mean_of(const sim *s, double (*value)(body_state)) {
    double sum = 0;
    int count = 0;
    for (int body = 0; body < sim_body_count(s); body++) {
        if (!is_dynamic(s, body)) continue;
        sum += value(sim_state(s, body));
        count++;
    }
    return sum / count;
}

static double height_of(body_state b) { return b.position.y; }
static double speed_squared_of(body_state b) { return pow(length(b.velocity), 2); }

double mean_height(const sim *s) { return mean_of(s, height_of); }
double mean_speed_squared(const sim *s) { return mean_of(s, speed_squared_of); }

double kinetic_energy(const sim *s) {
    double energy = 0;
    for (int body = 0; body < sim_body_count(s); body++) {
        if (!is_dynamic(s, body)) continue;
        body_state b = sim_state(s, body);
        body_mass m = sim_mass(s, body);
        energy += (m.mass * speed_squared_of(b) + m.inertia * b.spin * b.spin) / 2;
    }
    return energy;
}
