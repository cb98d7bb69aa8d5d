#include "solver/ldl.h"

P2_INLINE double inverse_pivot(double pivot, double mass) { return mass > 0 ? 1 / p2_max_d(pivot, mass) : 0; }

P2_INLINE void factor_diagonal(p2_diagonal_t *d, p2_triple_t mass) {
    double x = inverse_pivot(d->xx, mass.x), yx = d->yx * x, ax = d->ax * x;
    double y = inverse_pivot(d->yy - yx * d->yx, mass.y), rest = d->ay - ax * d->yx, ay = rest * y;
    *d = (p2_diagonal_t){x, yx, y, ax, ay, inverse_pivot(d->aa - ax * d->ax - ay * rest, mass.angle)};
}

/* L^-1 v, for the diagonal block's own L. */
P2_INLINE p2_triple_t forward(const p2_diagonal_t *d, p2_triple_t v) {
    double y = v.y - d->yx * v.x;
    return (p2_triple_t){v.x, y, v.angle - d->ax * v.x - d->ay * y};
}

P2_INLINE p2_triple_t div_by_pivots(const p2_diagonal_t *d, p2_triple_t v) {
    return (p2_triple_t){v.x * d->xx, v.y * d->yy, v.angle * d->aa};
}

/* v - B u. */
P2_INLINE p2_triple_t sub_product(p2_triple_t v, const p2_block_t *block, p2_triple_t u) {
    return (p2_triple_t){v.x - p2_triple_dot(block->x, u), v.y - p2_triple_dot(block->y, u),
                         v.angle - p2_triple_dot(block->angle, u)};
}

/* Takes l w^T from it. */
P2_INLINE void update_diagonal(p2_diagonal_t *d, const p2_block_t *l, const p2_block_t *w) {
    d->xx -= p2_triple_dot(l->x, w->x), d->yx -= p2_triple_dot(l->y, w->x), d->yy -= p2_triple_dot(l->y, w->y);
    d->ax -= p2_triple_dot(l->angle, w->x), d->ay -= p2_triple_dot(l->angle, w->y),
        d->aa -= p2_triple_dot(l->angle, w->angle);
}

/* Takes L D L^T of one column from the later ones. Each of those has all of its later rows, in the same order. */
P2_INLINE void update_later(const p2_matrix_t *matrix, uint32_t first, uint32_t count, const p2_block_t *scaled) {
    const uint32_t *rows = matrix->pattern->rows;
    for (uint32_t j = 0; j < count; j++) {
        update_diagonal(&matrix->diagonal[rows[first + j]], &matrix->blocks[first + j], &scaled[j]);
        for (uint32_t i = j + 1, block = matrix->pattern->starts[rows[first + j]]; i < count; i++) {
            while (rows[block] != rows[first + i]) block++;
            const p2_block_t *l = &matrix->blocks[first + i];
            p2_block_t *to = &matrix->blocks[block];
            *to = (p2_block_t){sub_product(to->x, &scaled[j], l->x), sub_product(to->y, &scaled[j], l->y),
                               sub_product(to->angle, &scaled[j], l->angle)};
        }
    }
}

void p2_factor(const p2_matrix_t *matrix, const p2_triple_t *masses) {
    const p2_pattern_t *pattern = matrix->pattern;
    for (uint32_t column = 0; column < pattern->body_count; column++) {
        factor_diagonal(&matrix->diagonal[column], masses[column]);
        const p2_diagonal_t d = matrix->diagonal[column];
        const uint32_t first = pattern->starts[column], count = pattern->starts[column + 1] - first;
        p2_block_t scaled[P2_MAX_COLUMN]; /* L D */
        for (uint32_t i = 0; i < count; i++) {
            p2_block_t *l = &matrix->blocks[first + i];
            scaled[i] = (p2_block_t){forward(&d, l->x), forward(&d, l->y), forward(&d, l->angle)};
            *l = (p2_block_t){div_by_pivots(&d, scaled[i].x), div_by_pivots(&d, scaled[i].y),
                              div_by_pivots(&d, scaled[i].angle)};
        }
        update_later(matrix, first, count, scaled);
    }
}

void p2_substitute(const p2_matrix_t *factors, p2_triple_t *x) {
    const p2_pattern_t *pattern = factors->pattern;
    for (uint32_t column = 0; column < pattern->body_count; column++) {
        p2_triple_t v = x[column] = forward(&factors->diagonal[column], x[column]);
        for (uint32_t i = pattern->starts[column]; i < pattern->starts[column + 1]; i++)
            x[pattern->rows[i]] = sub_product(x[pattern->rows[i]], &factors->blocks[i], v);
    }
    for (uint32_t column = pattern->body_count; column-- > 0;) {
        const p2_diagonal_t *d = &factors->diagonal[column];
        p2_triple_t v = div_by_pivots(d, x[column]);
        for (uint32_t i = pattern->starts[column]; i < pattern->starts[column + 1]; i++) {
            const p2_block_t *l = &factors->blocks[i];
            p2_triple_t later = x[pattern->rows[i]];
            v = p2_triple_mul_add(p2_triple_mul_add(p2_triple_mul_add(v, l->x, -later.x), l->y, -later.y), l->angle,
                                  -later.angle);
        }
        v.y -= d->ay * v.angle;
        v.x -= d->yx * v.y + d->ax * v.angle;
        x[column] = v;
    }
}
