/* The convex problem that the direct solver poses for velocities, impacts and positions alike. Find x such that
 *     M (x - free) + G (x - reference) = sum of J^T impulse,    impulse = clamp(preload - stiffness J x, lower, upper)
 * where G acts on angles alone. The two sides' difference is the gradient of a piecewise quadratic cost, which Newton's
 * method with an exact line search minimises in a few rounds. */
#ifndef P2_SOLVER_NEWTON_H
#define P2_SOLVER_NEWTON_H

#include "body/coordinate.h"
#include "solver/ldl.h"

#define P2_UNBOUNDED 1e150 /* its square is finite */

typedef struct {
    p2_scalar_t c;
    uint32_t a, b;  /* bodies; those past the pattern's are fixed */
    uint32_t block; /* between the two, or P2_NONE */
    int8_t side;    /* the active set: -1 or 1 at a bound, else 0. It goes in as a guess */
    bool is_in_matrix;
    double stiffness, preload, lower, upper;
    double mass;           /* effective, of its two bodies alone */
    double scale;          /* turns a tolerance that is a length into one of C, which may be an angle */
    double speed, impulse; /* the result: J x, and the above */
    double change;         /* of J x along the line search */
} p2_row_t;

typedef struct {
    p2_matrix_t matrix;
    bool is_factored; /* clear it on changing a Jacobian, a stiffness or G */
    p2_row_t *rows;
    uint32_t row_count;
    double tolerance; /* of x, as a length or a speed */
    /* By body. */
    p2_triple_t *mass;           /* 0 along a locked axis */
    p2_triple_t *free, *step;    /* the latter is scratch */
    double *damping, *reference; /* G, and the angle's x that it draws toward */
} p2_system_t;

P2_INLINE double p2_row_speed(const p2_row_t *row, const p2_triple_t *x) {
    return p2_triple_dot(row->c.a, x[row->a]) + p2_triple_dot(row->c.b, x[row->b]);
}

/* `x` is the first guess and the result. Returns whether it converged; if not, `x` is fit to use, but no impulse is. */
bool p2_minimize(p2_system_t *system, p2_triple_t *x);

#endif
