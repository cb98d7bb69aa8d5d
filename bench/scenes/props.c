#include "props.h"

#include <math.h>

enum { TILES_A_STOREY = 1000, CRATES_A_STOREY = 100 };

vec centered_place(int i, int columns, int rows, double spacing) {
    vec place = grid_place(i, columns);
    return (vec){(place.x - (columns - 1) / 2.0) * spacing, (place.y - (rows - 1) / 2.0) * spacing};
}

vec uniform_heading(double size) {
    double heading = uniform(0, 2 * PI);
    return (vec){size * cos(heading), size * sin(heading)};
}

void add_debris(sim *s, vec at, int sort) {
    int body = sim_body(s, (body_def){.kind = DYNAMIC, .position = at, .angle = uniform(0, PI)});
    double size = uniform(0.25, 0.45);
    switch (sort % 4) {
    case 0: sim_circle(s, body, WOOD, (vec){0, 0}, size); break;
    case 1: sim_capsule(s, body, WOOD, (vec){-size / 2, 0}, (vec){size / 2, 0}, size / 2); break;
    case 2: box_on(s, body, WOOD, (vec){0, 0}, 1.6 * size, size); break;
    default: ngon_on(s, body, WOOD, (int)uniform(3, 9), size);
    }
}

void add_drum(sim *s, double side, double spin) {
    int drum = sim_body(s, (body_def){.kind = KINEMATIC, .spin = spin});
    for (int sign = -1; sign <= 1; sign += 2) {
        box_on(s, drum, WOOD, (vec){sign * (side / 2 + 1), 0}, 2, side + 4);
        box_on(s, drum, WOOD, (vec){0, sign * (side / 2 + 1)}, side + 4, 2);
    }
}

void drop_boxes(sim *s, int columns, int rows) {
    add_bin(s, WOOD, columns * 1.2 + 1, rows * 1.5, false);
    for (int i = 0; i < columns * rows; i++) {
        double x = centered_place(i, columns, rows, 1.2).x + uniform(-0.09, 0.09);
        add_box(s, dynamic_at(x, 0.6 + grid_place(i, columns).y * 1.1), WOOD, 1, 1);
    }
}

void add_swarm(sim *s, int columns, int rows) {
    add_bin(s, RUBBER, columns + 2, rows + 2, true);
    for (int i = 0; i < columns * rows; i++) {
        body_def def = dynamic_at(centered_place(i, columns, rows, 1).x, 1.5 + grid_place(i, columns).y);
        def.velocity = uniform_heading(5);
        add_ball(s, def, RUBBER, 0.1);
    }
}

void add_storeys(sim *s, int storeys) {
    int ground = sim_body(s, static_at(0, 0));
    for (int i = 0; i < storeys * TILES_A_STOREY; i++) {
        vec place = grid_place(i, TILES_A_STOREY);
        box_on(s, ground, WOOD, (vec){place.x + 0.5, place.y * 6 - 0.5}, 1, 1);
    }
    for (int i = 0; i < storeys * CRATES_A_STOREY; i++) {
        vec place = grid_place(i, storeys);
        add_box(s, dynamic_at(5.3 + place.y * 9.9, place.x * 6 + 0.4), WOOD, 0.8, 0.8);
    }
    run_for(s, 2);
}

vec somewhere_on_a_storey(int storeys, double above) {
    double x = uniform(5, TILES_A_STOREY - 5);
    return (vec){x, floor(uniform(0, storeys)) * 6 + above};
}

void spawn_and_remove(sim *s, int storeys, int step) {
    for (int i = 0; i < 10; i++) {
        add_debris(s, somewhere_on_a_storey(storeys, 3), i);
        if (step >= 100) sim_remove(s, sim_body_count(s) - 1001);
    }
}

static double tallied_fractions, tallied_casts;

void clear_tally(void) { tallied_fractions = tallied_casts = 0; }

void tally(double fractions, int casts) {
    tallied_fractions += fractions;
    tallied_casts += casts;
}

double mean_fraction(const sim *s) {
    (void)s;
    return tallied_fractions / tallied_casts;
}

static double one_if_awake(body_state b) { return b.awake; }
double share_awake(const sim *s) { return mean_of(s, one_if_awake); }
