/* Restitution: drops, cradles and a gas. */
#include "experiments/experiment.h"

#include <math.h>

/* The apex after the given number of bounces, against the height of the drop times restitution^(2 * bounces). */
static double apex_error(trial t, double restitution, int bounces) {
    double k = complete(&t, CIRCLE, 0.5);
    sim *s = on_earth(t);
    material m = {.density = 1, .restitution = restitution};
    add_floor(s, m, 10 * fmax(1, k));
    body_def def = dynamic_at(0, 4.25 * k);
    def.upright = t.shape != CIRCLE; /* a flat landing is unstable, and would end in a tumble */
    int ball = add_subject(s, t, def, m);
    double apex = 0;
    double last_rise = 0;
    for (int step = 0, seen = 0; step < 6000 * sqrt(k) && seen <= bounces; step++) {
        sim_step(s);
        body_state b = sim_state(s, ball);
        seen += last_rise < 0 && b.velocity.y > 0;
        if (seen == bounces) apex = fmax(apex, b.position.y - t.size / 2);
        last_rise = b.velocity.y;
    }
    return finish(s, 100 * fabs(apex / (4 * k * pow(restitution, 2 * bounces)) - 1));
}

double elastic_bounce(trial t) { return apex_error(t, 1, 20); }
double damped_bounce(trial t) { return apex_error(t, 0.6, 2); }

/* Bodies at 4 m/s strike a row whose members are `gap` apart: as many leave at full speed, and the rest stop. */
double cradle_of(trial t, int strikers, int resting, double gap) {
    complete(&t, CIRCLE, 1);
    sim *s = in_space(t);
    double pitch = extent_of(t.shape, t.size).x + gap;
    for (int i = -strikers; i < resting; i++) {
        body_def def = dynamic_at(i * pitch - (i < 0 ? 1.03 : 0), 0);
        def.velocity.x = i < 0 ? 4 : 0;
        add_subject(s, t, def, RUBBER);
    }
    run_for(s, 1 + resting * gap / 4);
    double error = 0;
    for (int i = 0; i < strikers + resting; i++)
        error = worse(error, fabs(sim_state(s, i).velocity.x - (i >= resting ? 4 : 0)));
    return finish(s, 100 * error / 4);
}

double newtons_cradle(trial t) { return cradle_of(t, 1, 4, 0); }

double elastic_gas(trial t) {
    double k = complete(&t, CIRCLE, 0.6);
    sim *s = in_space(t);
    add_bin(s, RUBBER, 22 * k, 22 * k, true);
    for (int i = 0; i < 100; i++) {
        vec place = grid_place(i, 10);
        body_def def = dynamic_at((place.x * 2 - 9) * k, (place.y * 2 + 2) * k);
        def.velocity = uniform_within(12 * sqrt(k), 12 * sqrt(k));
        add_subject(s, t, def, RUBBER);
    }
    double before = kinetic_energy(s);
    run_for(s, 20 * fmin(1, sqrt(k)));
    return finish(s, 100 * fabs(kinetic_energy(s) / before - 1));
}
