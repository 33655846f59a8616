#include "solve/multigrid_aggregates.h"

#include "base/builtins.h"
#include "base/parallel.h"
#include "device/host_memory.h"

#include <math.h>
#include <string.h>

/* A grade is a coupling's share of its row's strongest, and a bit if both rows find it strong. */
enum { TOP_GRADE = 127, MUTUAL = 128 };

/* A strong coupling has these shares of its row's strongest, and of the diagonal. The rows of
 * aggregates reach far, and with all their couplings the next level would be too coarse to help. */
static const double mesh_share = 0.02, aggregate_share = 0.25, diagonal_share = 1e-3;

/* Along the weak directions of a stretched cell, the mass leaves couplings of both signs, of up to
 * half the true ones. So the share rises if those of the wrong sign add up to more, against the
 * others, than a fair mesh of simplices has. */
static const double fair_wrong_share = 0.18, share_slope = 4, most_share = 0.6;

typedef struct row_strength {
    double strongest, threshold;
} row_strength;

typedef struct aggregation {
    const smc_blocks *matrix;
    const uint32_t *order;
    uint32_t components;
    smc_aggregates *made;
    double sign; /* of the diagonal */
    double least_share;
    row_strength *rows;
    uint32_t *joined; /* by node: the aggregate that it is to join */
} aggregation;

/* Positive where two nodes draw each other's values together. For isotropic elasticity the trace
 * is a multiple of the Laplacian's entry, and so does not depend on the axes. */
static inline double coupling(const aggregation *job, uint64_t k)
{
    if (job->matrix->width == 1)
        return -job->sign * job->matrix->values[k];
    const double *const block = smc_blocks_at(job->matrix, k);
    double trace = 0;
    for (size_t i = 0; i < job->components; i++)
        trace += block[i * (job->matrix->width + 1)];
    return -job->sign * trace;
}

static double least_diagonal(const aggregation *job, uint64_t k)
{
    const double *const block = smc_blocks_at(job->matrix, k);
    double least = fabs(block[0]);
    for (size_t i = 1; i < job->components; i++)
        least = SMC_MIN(least, fabs(block[i * (job->matrix->width + 1)]));
    return least;
}

static sumac_status measure_rows(void *data, const smc_range *range)
{
    const aggregation *const job = data;
    const smc_blocks *const matrix = job->matrix;
    for (size_t row = range->begin; row < range->end; row++) {
        double strongest = 0, net = 0, gross = 0, diagonal = 0;
        for (uint64_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
            if (matrix->columns[k] == row) {
                diagonal = least_diagonal(job, k);
                continue;
            }
            const double strength = coupling(job, k);
            strongest = SMC_MAX(strongest, strength);
            net += strength;
            gross += fabs(strength);
        }
        const double wrong_share = strongest > 0 ? (gross - net) / (gross + net) : 0;
        const double share = SMC_MIN(most_share, share_slope * (wrong_share - fair_wrong_share));
        job->rows[row] =
            (row_strength){strongest, SMC_MAX(SMC_MAX(share, job->least_share) * strongest,
                                              diagonal_share * diagonal)};
    }
    return SUMAC_OK;
}

static sumac_status grade_rows(void *data, const smc_range *range)
{
    const aggregation job = *(const aggregation *)data;
    const smc_blocks matrix = *job.matrix;
    uint8_t *restrict const grades = job.made->grades;
    for (size_t row = range->begin; row < range->end; row++) {
        const row_strength own = job.rows[row];
        const double to_grade = own.strongest > 0 ? (TOP_GRADE - 1) / own.strongest : 0;
        for (uint64_t k = matrix.starts[row]; k < matrix.starts[row + 1]; k++) {
            const double strength = coupling(&job, k), share = strength * to_grade + 1.5;
            const double capped = share < TOP_GRADE ? share : TOP_GRADE;
            const int is_strong = (strength > own.threshold) & (matrix.columns[k] != row);
            const int is_mutual = strength > job.rows[matrix.columns[k]].threshold;
            grades[k] = (uint8_t)(is_strong * ((int)SMC_MAX(capped, 1) + is_mutual * MUTUAL));
        }
    }
    return SUMAC_OK;
}

/* A node all of whose mutual neighbours are free takes them. Coefficients that jump make couplings
 * one-sided, so no aggregate grows across a jump. */
static void found_aggregates(const aggregation *job)
{
    const smc_blocks *const matrix = job->matrix;
    smc_aggregates *const made = job->made;
    for (size_t n = 0; n < matrix->row_count; n++) {
        const uint32_t node = job->order[n];
        const size_t last = matrix->row_count - 1;
        const uint64_t soon =
            matrix->starts[job->order[SMC_MIN(n + SMC_PREFETCH_DISTANCE / 2, last)]];
        SMC_PREFETCH(matrix->starts + job->order[SMC_MIN(n + SMC_PREFETCH_DISTANCE, last)]);
        SMC_PREFETCH(matrix->columns + soon);
        SMC_PREFETCH(made->grades + soon);
        bool is_free = made->of_node[node] == SMC_NO_AGGREGATE, has_neighbours = false;
        for (uint64_t k = matrix->starts[node]; is_free && k < matrix->starts[node + 1]; k++)
            if (made->grades[k] & MUTUAL) {
                has_neighbours = true;
                is_free = made->of_node[matrix->columns[k]] == SMC_NO_AGGREGATE;
            }
        if (!is_free || !has_neighbours)
            continue;
        for (uint64_t k = matrix->starts[node]; k < matrix->starts[node + 1]; k++)
            if (made->grades[k] & MUTUAL)
                made->of_node[matrix->columns[k]] = made->count;
        made->of_node[node] = made->count++;
    }
}

/* The aggregate to which the node's strong couplings add up to most, if any. */
static uint32_t best_aggregate(const aggregation *job, size_t node)
{
    enum { MOST_CANDIDATES = 32 };
    const smc_blocks *const matrix = job->matrix;
    uint32_t candidates[MOST_CANDIDATES + 1], totals[MOST_CANDIDATES + 1], count = 0;
    uint32_t best = SMC_NO_AGGREGATE, best_total = 0;
    for (uint64_t k = matrix->starts[node]; k < matrix->starts[node + 1]; k++) {
        const uint32_t aggregate = job->made->of_node[matrix->columns[k]];
        if (!job->made->grades[k] || aggregate == SMC_NO_AGGREGATE)
            continue;
        uint32_t at = 0;
        candidates[count] = aggregate;
        totals[count] = 0;
        while (candidates[at] != aggregate)
            at++;
        count += at == count && count < MOST_CANDIDATES;
        totals[at] += job->made->grades[k] & TOP_GRADE;
        if (totals[at] > best_total) {
            best = aggregate;
            best_total = totals[at];
        }
    }
    return best;
}

static sumac_status choose_aggregates(void *data, const smc_range *range)
{
    const aggregation *const job = data;
    for (size_t node = range->begin; node < range->end; node++) {
        const uint32_t own = job->made->of_node[node];
        job->joined[node] = own != SMC_NO_AGGREGATE ? own : best_aggregate(job, node);
    }
    return SUMAC_OK;
}

/* Those with only one-sided couplings join a neighbour, or else pair up with one. */
static void place_leftovers(const aggregation *job)
{
    const smc_blocks *const matrix = job->matrix;
    smc_aggregates *const made = job->made;
    for (size_t n = 0; n < matrix->row_count; n++) {
        const uint32_t node = job->order[n];
        if (made->of_node[node] != SMC_NO_AGGREGATE)
            continue;
        made->of_node[node] = best_aggregate(job, node);
        for (uint64_t k = matrix->starts[node];
             made->of_node[node] == SMC_NO_AGGREGATE && k < matrix->starts[node + 1]; k++)
            if ((made->grades[k] & TOP_GRADE) == TOP_GRADE)
                made->of_node[node] = made->of_node[matrix->columns[k]] = made->count++;
    }
}

/* So that the next level is as kind to caches as this one. */
static void renumber(const aggregation *job)
{
    smc_aggregates *const made = job->made;
    uint32_t *const numbers = job->joined, next = 0;
    memset(numbers, 0xff, made->count * sizeof *numbers);
    for (size_t node = 0; node < job->matrix->row_count; node++) {
        const uint32_t founded = made->of_node[node];
        if (founded == SMC_NO_AGGREGATE)
            continue;
        if (numbers[founded] == SMC_NO_AGGREGATE) {
            made->to_file[next] = founded;
            numbers[founded] = next++;
        }
        made->of_node[node] = numbers[founded];
    }
}

/* Held rows have a 1 whatever the others have, so one negative entry speaks for the matrix only if
 * no entry but 1 is positive. */
static double diagonal_sign(const smc_blocks *matrix)
{
    double sign = 1;
    for (uint32_t row = 0; row < matrix->row_count; row++) {
        const double *const block = smc_blocks_diagonal(matrix, row);
        if (block && block[0] > 0 && block[0] != 1)
            return 1;
        sign = block && block[0] < 0 ? -1 : sign;
    }
    return sign;
}

sumac_status smc_aggregates_find(const smc_blocks *matrix, const smc_grid *grid,
                                 smc_aggregates *aggregates, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const size_t nodes = matrix->row_count, grain = smc_blocks_grain(matrix);
    aggregation job = {.matrix = matrix,
                       .order = grid->numbering->to_device,
                       .components = smc_grid_coupled_components(grid),
                       .made = aggregates,
                       .sign = diagonal_sign(matrix),
                       .least_share = grid->leading_modes > 0 ? aggregate_share : mesh_share};
    *aggregates = (smc_aggregates){0};
    SMC_TRY(SMC_NEW_PAGES(error, job.rows, nodes));
    SMC_TRY(SMC_NEW_PAGES(error, job.joined, nodes));
    SMC_TRY(SMC_NEW_PAGES(error, aggregates->of_node, nodes));
    SMC_TRY(SMC_NEW_PAGES(error, aggregates->grades, smc_blocks_count(matrix)));
    SMC_TRY(smc_parallel_for(nodes, grain, measure_rows, &job, error));
    SMC_TRY(smc_parallel_for(nodes, grain, grade_rows, &job, error));
    memset(aggregates->of_node, 0xff, nodes * sizeof *aggregates->of_node);
    found_aggregates(&job);
    SMC_TRY(smc_parallel_for(nodes, grain, choose_aggregates, &job, error));
    memcpy(aggregates->of_node, job.joined, nodes * sizeof *job.joined);
    place_leftovers(&job);
    SMC_TRY(SMC_NEW(error, aggregates->to_file, aggregates->count));
    renumber(&job);
done:
    free(job.rows);
    free(job.joined);
    return status;
}

void smc_aggregates_release(smc_aggregates *aggregates)
{
    free(aggregates->of_node);
    free(aggregates->to_file);
    free(aggregates->grades);
    *aggregates = (smc_aggregates){0};
}
