#include "element/bernstein.h"

#include <stddef.h>

uint32_t smc_bernstein_size(const uint32_t degrees[3])
{
    return (degrees[0] + 1) * (degrees[1] + 1) * (degrees[2] + 1);
}

void smc_bernstein_point(const uint32_t degrees[3], uint32_t term, double point[3])
{
    for (uint32_t d = 0; d < 3; term /= degrees[d++] + 1)
        point[d] = degrees[d] > 0 ? (double)(term % (degrees[d] + 1)) / degrees[d] : 0;
}

static size_t stride_of(const uint32_t degrees[3], uint32_t axis)
{
    size_t stride = 1;
    for (uint32_t d = 0; d < axis; d++)
        stride *= degrees[d] + 1;
    return stride;
}

/* Newton's divided differences, then Horner's scheme carried out in Bernstein's basis. */
static void interpolate_line(double *line, size_t stride, uint32_t degree)
{
    double differences[SMC_MAX_BERNSTEIN_DEGREE + 1];
    for (uint32_t i = 0; i <= degree; i++)
        differences[i] = line[i * stride];
    for (uint32_t k = 1; k <= degree; k++)
        for (uint32_t i = degree; i >= k; i--)
            differences[i] = (differences[i] - differences[i - 1]) / k;

    line[0] = differences[degree];
    for (uint32_t reached = 1; reached <= degree; reached++) {
        const uint32_t k = degree - reached;
        const double at_start = -(double)k, at_end = reached; /* the factor degree * t - k */
        for (uint32_t i = reached + 1; i-- > 0;) {
            const double own = i < reached ? (reached - i) * at_start * line[i * stride] : 0;
            const double lower = i > 0 ? i * at_end * line[(i - 1) * stride] : 0;
            line[i * stride] = differences[k] + (own + lower) / reached;
        }
    }
}

void smc_bernstein_interpolate(smc_bernstein *polynomial)
{
    const size_t size = smc_bernstein_size(polynomial->degrees);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t degree = polynomial->degrees[axis];
        const size_t stride = stride_of(polynomial->degrees, axis);
        for (size_t slab = 0; degree > 1 && slab < size; slab += stride * (degree + 1))
            for (size_t first = slab; first < slab + stride; first++)
                interpolate_line(polynomial->terms + first, stride, degree);
    }
}

/* De Casteljau's algorithm. The whole becomes the upper half; the lower is put after it. */
static smc_bernstein halve(smc_bernstein *whole, uint32_t axis)
{
    const size_t size = smc_bernstein_size(whole->degrees), degree = whole->degrees[axis];
    const size_t stride = stride_of(whole->degrees, axis);
    smc_bernstein lower = *whole;
    lower.terms += size;
    for (size_t slab = 0; slab < size; slab += stride * (degree + 1)) {
        for (size_t first = slab; first < slab + stride; first++) {
            double *const upper = whole->terms + first;
            lower.terms[first] = upper[0];
            for (size_t k = 1; k <= degree; k++) {
                for (size_t i = 0; i + k <= degree; i++)
                    upper[i * stride] = (upper[i * stride] + upper[(i + 1) * stride]) / 2;
                lower.terms[first + k * stride] = upper[0];
            }
        }
    }
    return lower;
}

/* The coefficients at the corners are values. */
static bool has_corner_below(const smc_bernstein *polynomial, double level)
{
    for (uint32_t corner = 0; corner < 8; corner++) {
        size_t term = 0;
        for (uint32_t d = 0; d < 3; d++)
            if (corner >> d & 1)
                term += polynomial->degrees[d] * stride_of(polynomial->degrees, d);
        if (polynomial->terms[term] < level)
            return true;
    }
    return false;
}

static bool search(smc_bernstein *polynomial, double level, uint32_t depth)
{
    const uint32_t size = smc_bernstein_size(polynomial->degrees), axis = depth % 3;
    bool may_fall = false;
    for (uint32_t term = 0; term < size; term++)
        may_fall |= polynomial->terms[term] < level;
    if (!may_fall)
        return false;
    if (has_corner_below(polynomial, level))
        return true;
    if (depth == (polynomial->degrees[0] > 5 ? SMC_BERNSTEIN_HALVINGS : 3 * 6))
        return false;
    if (polynomial->degrees[axis] <= 1) /* then the least value is at one end */
        return search(polynomial, level, depth + 1);
    smc_bernstein lower = halve(polynomial, axis);
    return search(&lower, level, depth + 1) || search(polynomial, level, depth + 1);
}

bool smc_bernstein_falls_below(smc_bernstein *polynomial, double level)
{
    return search(polynomial, level, 0);
}
