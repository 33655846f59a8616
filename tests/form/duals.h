/* Hyper-dual numbers, and vectors and matrices of them, with the C library's functions. */
#ifndef SUMAC_TESTS_FORM_DUALS_H
#define SUMAC_TESTS_FORM_DUALS_H

#include "tree.h"

#include <math.h>

/* A value; its derivative along the trial function; that which the form itself is taking, by
 * position, time, a name or the test function; and the mixed one. */
typedef struct dual {
    double value, outer, inner, mixed;
} dual;

/* A vector is the first column, and a scalar the first entry. The rest is zero. */
typedef struct value {
    dual at[3][3];
} value;

/* a + factor * b */
static inline dual sum(dual a, double factor, dual b)
{
    return (dual){a.value + factor * b.value, a.outer + factor * b.outer,
                  a.inner + factor * b.inner, a.mixed + factor * b.mixed};
}

static inline dual product(dual a, dual b)
{
    return (dual){a.value * b.value, a.outer * b.value + a.value * b.outer,
                  a.inner * b.value + a.value * b.inner,
                  a.mixed * b.value + a.outer * b.inner + a.inner * b.outer + a.value * b.mixed};
}

/* From a function's value and its first two derivatives. */
static inline dual compose(dual a, double f, double slope, double bend)
{
    return (dual){f, slope * a.outer, slope * a.inner, slope * a.mixed + bend * a.outer * a.inner};
}

static inline dual apply(tree_kind kind, dual a)
{
    const double x = a.value, h = tanh(x), w = 1 / (1 + x * x);
    switch (kind) {
    case SQRT:
        return compose(a, sqrt(x), 0.5 / sqrt(x), -0.25 / (x * sqrt(x)));
    case EXP:
        return compose(a, exp(x), exp(x), exp(x));
    case LOG:
        return compose(a, log(x), 1 / x, -1 / (x * x));
    case SIN:
        return compose(a, sin(x), cos(x), -sin(x));
    case COS:
        return compose(a, cos(x), -sin(x), -cos(x));
    case TANH:
        return compose(a, h, 1 - h * h, -2 * h * (1 - h * h));
    case ATAN:
        return compose(a, atan(x), w, -2 * x * w * w);
    case COSH:
        return compose(a, cosh(x), sinh(x), cosh(x));
    case ABS:
        return compose(a, fabs(x), (x > 0) - (x < 0), 0);
    default:
        return compose(a, 1 / x, -1 / (x * x), 2 / (x * x * x));
    }
}

#define FOR_EACH(i, j)                                                                             \
    for (int(i) = 0; (i) < 3; (i)++)                                                               \
        for (int(j) = 0; (j) < 3; (j)++)

static inline value scalar(dual a)
{
    return (value){.at[0][0] = a};
}

static inline value blend(double first, value a, double second, value b)
{
    FOR_EACH (i, j)
        a.at[i][j] = sum(sum((dual){0}, first, a.at[i][j]), second, b.at[i][j]);
    return a;
}

static inline value scaled(dual factor, value a)
{
    FOR_EACH (i, j)
        a.at[i][j] = product(factor, a.at[i][j]);
    return a;
}

static inline value transposed(value a)
{
    value result;
    FOR_EACH (i, j)
        result.at[i][j] = a.at[j][i];
    return result;
}

static inline value times(value a, value b)
{
    value result = {0};
    FOR_EACH (i, j)
        for (int k = 0; k < 3; k++)
            result.at[i][j] = sum(result.at[i][j], 1, product(a.at[i][k], b.at[k][j]));
    return result;
}

static inline dual inner(value a, value b)
{
    dual result = {0};
    FOR_EACH (i, j)
        result = sum(result, 1, product(a.at[i][j], b.at[i][j]));
    return result;
}

static inline value identity(int size)
{
    value result = {0};
    for (int i = 0; i < size; i++)
        result.at[i][i].value = 1;
    return result;
}

static inline value cofactors(value a, int size)
{
    value result = {0};
    for (int i = size; i < 3; i++)
        a.at[i][i].value = 1;
    FOR_EACH (i, j) {
        const dual *const next = a.at[(i + 1) % 3], *const last = a.at[(i + 2) % 3];
        if (i < size && j < size)
            result.at[i][j] = sum(product(next[(j + 1) % 3], last[(j + 2) % 3]), -1,
                                  product(next[(j + 2) % 3], last[(j + 1) % 3]));
    }
    return result;
}

static inline dual determinant(value a, int size)
{
    return sum((dual){0}, 1.0 / size, inner(a, cofactors(a, size)));
}

#endif
