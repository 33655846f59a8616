#include "post/recovery.h"

#include "base/builtins.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "post/fit.h"
#include "post/materials.h"
#include "post/pack.h"

#include <math.h>
#include <string.h>

/* Threads evaluate a chunk of cells, which then waits in the cache to be added. */
enum { CHUNK_VALUES = 1 << 20, RANGE_VALUES = 1 << 14 };

/* A node is singular if the volume there is this much less than at the cell's centre. */
static const double SINGULAR = 1e-6;

typedef struct worker {
    smc_pack pack;
    smc_lanes *fitted; /* by node, then by value */
} worker;

typedef struct totals {
    const smc_snapshot *snapshot;
    const smc_sampling *sampling;
    const smc_expressions *values;
    smc_expressions conditions;
    bool is_at_points;
    double *sums;
    uint32_t *counts; /* by point */
} totals;

/* The cells of one type. */
typedef struct sweep {
    const totals *all;
    const smc_finite_element *element;
    smc_formulas formulas;
    smc_stations centre, nodes, inner;
    smc_fit_table fit;
    size_t width, samples; /* of a cell: one for each node, or one for them all */
    size_t first, count;   /* the chunk's cells */
    double *chunk;         /* by cell, sample and value */
    worker workers[SMC_MAX_WORKERS];
} sweep;

static void add_scaled(smc_lanes *restrict sum, double weight, const smc_lanes *restrict term)
{
    for (size_t l = 0; l < SMC_PACK_CELLS; l++)
        sum->of[l] += weight * term->of[l];
}

static sumac_status extrapolate(const sweep *job, worker *own, smc_error *error)
{
    const size_t nodes = job->element->function_count;
    if (!own->fitted)
        SMC_CHECK(SMC_NEW(error, own->fitted, nodes * job->width));
    memset(own->fitted, 0, nodes * job->width * sizeof *own->fitted);
    for (uint32_t q = 0; q < job->inner.count; q++) {
        smc_pack_visit(&own->pack, &job->inner, q);
        for (size_t a = 0; a < nodes; a++)
            for (uint32_t k = 0; k < job->width; k++)
                add_scaled(&own->fitted[a * job->width + k], job->fit.weights[q * nodes + a],
                           smc_pack_root(&own->pack, k));
    }
    return SUMAC_OK;
}

/* Leaves a NaN at a singular node. Returns whether all the values are finite. */
static bool evaluate_at_nodes(const sweep *job, const smc_pack *pack, size_t count, double *into)
{
    const smc_lanes *const volume = smc_pack_root(pack, (uint32_t)job->width);
    const smc_lanes central = *volume;
    const size_t stride = job->samples * job->width;
    bool are_finite = true;
    for (uint32_t a = 0; a < job->samples; a++, into += job->width) {
        if (!job->formulas.are_uniform)
            smc_pack_visit(pack, &job->nodes, a);
        for (uint32_t k = 0; k < job->width; k++) {
            const double *const values = smc_pack_root(pack, k)->of;
            for (size_t l = 0; l < count; l++) {
                into[l * stride + k] = values[l];
                are_finite &= isfinite(values[l]) != 0;
            }
        }
        for (size_t l = 0; l < count; l++)
            for (size_t k = 0; !(volume->of[l] > SINGULAR * central.of[l]) && k < job->width; k++) {
                into[l * stride + k] = NAN;
                are_finite = false;
            }
    }
    return are_finite;
}

static sumac_status evaluate_cells(void *data, const smc_range *range)
{
    sweep *const job = data;
    worker *const own = &job->workers[range->worker];
    const size_t stride = job->samples * job->width;
    const bool is_at_points = job->all->is_at_points;
    for (size_t first = range->begin; first < range->end; first += SMC_PACK_CELLS) {
        const size_t count = SMC_MIN(range->end - first, SMC_PACK_CELLS);
        double *const into = job->chunk + first * stride;
        SMC_CHECK(smc_pack_load(&own->pack, &job->formulas, &job->centre, job->first + first, count,
                                range->error));
        if (!is_at_points && evaluate_at_nodes(job, &own->pack, count, into))
            continue;
        SMC_CHECK(extrapolate(job, own, range->error));
        for (size_t l = 0; l < count; l++)
            for (size_t k = 0; k < stride; k++)
                if (is_at_points || !isfinite(into[l * stride + k]))
                    into[l * stride + k] = own->fitted[k].of[l];
    }
    return SUMAC_OK;
}

/* A thread reads the whole chunk, and adds to its own points. */
static sumac_status add_cells(void *data, const smc_range *range)
{
    const sweep *const job = data;
    const size_t nodes = job->element->function_count, width = job->width;
    const size_t step = job->samples > 1 ? width : 0;
    const uint32_t *points =
        job->all->sampling->cell_points[job->formulas.type] + job->first * nodes;
    const uint32_t *const end = points + job->count * nodes;
    for (size_t cell = 0; cell < job->count; cell++, points += nodes)
        for (size_t a = 0; a < nodes; a++) {
            if (end - (points + a) > SMC_PREFETCH_DISTANCE) {
                const size_t later = points[a + SMC_PREFETCH_DISTANCE];
                /* Another thread's point must stay in its cache. */
                const size_t own =
                    later >= range->begin && later < range->end ? later : range->begin;
                SMC_PREFETCH(job->all->sums + own * width);
                SMC_PREFETCH(job->all->sums + own * width + width - 1);
            }
            if (points[a] < range->begin || points[a] >= range->end)
                continue;
            const double *const values = job->chunk + cell * job->samples * width + a * step;
            double *const sums = job->all->sums + points[a] * width;
            for (size_t k = 0; k < width; k++)
                sums[k] += values[k];
            job->all->counts[points[a]]++;
        }
    return SUMAC_OK;
}

static sumac_status prepare(sweep *job, sumac_cell_type type)
{
    const totals *const all = job->all;
    const smc_snapshot *const snapshot = all->snapshot;
    const uint32_t nodes = job->element->function_count;
    const uint32_t degree =
        all->is_at_points ? snapshot->plan->points.degrees[type] : 2 * job->element->order;
    double points[SMC_MAX_CELL_NODES][3];
    for (uint32_t a = 0; a < nodes; a++)
        smc_finite_element_node(job->element, a, points[a]);
    SMC_CHECK(smc_formulas_create(snapshot, type, all->values, &all->conditions, &job->formulas));
    job->samples = job->formulas.are_uniform ? 1 : nodes;
    SMC_CHECK(smc_fit_table_create(job->element, degree, &job->fit, snapshot->problem->error));
    SMC_CHECK(smc_stations_create(&job->formulas, NULL, 1, &job->centre));
    SMC_CHECK(smc_stations_create(&job->formulas, points, nodes, &job->nodes));
    return smc_stations_create(&job->formulas, job->fit.rule.points, job->fit.rule.count,
                               &job->inner);
}

static sumac_status sweep_type(const totals *all, sumac_cell_type type)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = all->snapshot->problem->error;
    const size_t cells = all->sampling->space->mesh->blocks[type].count;
    const size_t points = all->sampling->point_count;
    sweep job = {all, &all->sampling->space->elements[type], .width = all->values->count};
    SMC_TRY(prepare(&job, type));
    const size_t stride = job.samples * job.width;
    const size_t grain = smc_round_up(smc_divide_up(RANGE_VALUES, stride), SMC_PACK_CELLS);
    const size_t chunk = SMC_MIN(cells, grain * (CHUNK_VALUES / RANGE_VALUES));
    const size_t share = cells > grain ? smc_divide_up(points, smc_worker_count()) : points;
    SMC_TRY(SMC_NEW(error, job.chunk, chunk * stride));
    for (; job.first < cells; job.first += chunk) {
        job.count = SMC_MIN(cells - job.first, chunk);
        SMC_TRY(smc_parallel_for(job.count, grain, evaluate_cells, &job, error));
        SMC_TRY(smc_parallel_for(points, share, add_cells, &job, error));
    }
done:
    for (size_t k = 0; k < SMC_MAX_WORKERS; k++) {
        smc_pack_release(&job.workers[k].pack);
        free(job.workers[k].fitted);
    }
    free(job.chunk);
    smc_stations_release(&job.centre);
    smc_stations_release(&job.nodes);
    smc_stations_release(&job.inner);
    smc_fit_table_release(&job.fit);
    smc_formulas_release(&job.formulas);
    return status;
}

sumac_status smc_recover(const smc_snapshot *snapshot, const smc_sampling *sampling,
                         const smc_expressions *values, bool is_at_points, double **means)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = snapshot->problem->error;
    totals all = {snapshot, sampling, values, .is_at_points = is_at_points};
    *means = NULL;
    SMC_TRY(smc_materials_find_conditions(snapshot, &all.conditions));
    SMC_TRY(SMC_NEW(error, all.sums, sampling->point_count * values->count));
    SMC_TRY(SMC_NEW(error, all.counts, sampling->point_count));
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        if (smc_has_cells(snapshot->problem->mesh, type))
            SMC_TRY(sweep_type(&all, type));
    for (size_t point = 0; point < sampling->point_count; point++)
        for (size_t k = 0; k < values->count; k++)
            all.sums[point * values->count + k] /= all.counts[point];
    *means = all.sums;
    all.sums = NULL;
done:
    free(all.conditions.list);
    free(all.sums);
    free(all.counts);
    return status;
}
