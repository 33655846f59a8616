/* The points are the roots of a Jacobi polynomial on [-1, 1], found by bisection, which needs no
 * first guess from a cosine. The monic polynomials obey p[k+1] = (x - shift) p[k] - scale p[k-1].
 */
#include "element/gauss.h"

enum { BISECTIONS = 64 };

static double shift(double k, double power)
{
    return power == 0 ? 0 : -power * power / ((2 * k + power) * (2 * k + power + 2));
}

static double scale(double k, double power)
{
    const double sum = 2 * k + power, product = 2 * k * (k + power);
    return k == 0 ? 0 : product * product / (sum * sum * (sum * sum - 1));
}

/* The polynomials form a Sturm sequence: their changes of sign count the roots above x. */
static uint32_t count_roots_above(uint32_t count, double power, double x)
{
    double previous = 0, current = 1;
    uint32_t changes = 0;
    for (uint32_t k = 0; k < count; k++) {
        const double next = (x - shift(k, power)) * current - scale(k, power) * previous;
        changes += (next < 0) != (current < 0);
        previous = current;
        current = next;
    }
    return changes;
}

static double find_root(uint32_t count, double power, uint32_t index)
{
    double low = -1, high = 1;
    for (uint32_t step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        if (count_roots_above(count, power, middle) >= count - index)
            low = middle;
        else
            high = middle;
    }
    return high;
}

/* Christoffel's formula: the reciprocal of the sum of the squared orthonormal polynomials. */
static double weight_at(uint32_t count, double power, double x)
{
    double previous = 0, current = 1, squared_norm = 1, sum = 0;
    for (uint32_t k = 0; k < count; k++) {
        sum += current * current / squared_norm;
        const double next = (x - shift(k, power)) * current - scale(k, power) * previous;
        previous = current;
        current = next;
        squared_norm *= scale(k + 1, power);
    }
    return 1 / ((power + 1) * sum);
}

smc_gauss_rule smc_gauss_rule_of(uint32_t degree, uint32_t power)
{
    smc_gauss_rule rule = {.count = degree / 2 + 1};
    for (uint32_t i = 0; i < rule.count; i++) {
        double root = find_root(rule.count, power, i);
        if (power == 0) /* keeps the rule symmetric to the last bit */
            root = (root - find_root(rule.count, power, rule.count - 1 - i)) / 2;
        rule.points[i] = (1 + root) / 2;
        rule.weights[i] = weight_at(rule.count, power, root);
    }
    return rule;
}
