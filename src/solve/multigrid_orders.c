/* Interpolation from a smaller space on the same cells. */
#include "solve/multigrid_transfer.h"

#include "base/memory.h"
#include "solve/anatomy.h"

#include <math.h>
#include <string.h>

/* Shape functions are this near to 0 or 1 only where they are so exactly. */
static const double rounding = 1e-10;

/* The coarse functions that are not zero at a fine function's node. */
typedef struct stencil {
    uint32_t count;
    uint8_t functions[SMC_MAX_CELL_NODES];
    double weights[SMC_MAX_CELL_NODES];
} stencil;

/* Where a fine node was first met. */
typedef struct source {
    const stencil *stencil;
    const uint32_t *coarse_nodes; /* of that cell */
} source;

typedef struct interpolation {
    const smc_grid *fine;
    smc_grid *coarse;
    stencil *stencils[SMC_CELL_TYPES];
    source *sources; /* by stored fine node */
    uint32_t *twins; /* by the coarse space's node: the first fine node at the same place */
    smc_error *error;
} interpolation;

static void fill_stencil(const smc_finite_element *fine, uint32_t function,
                         const smc_finite_element *coarse, stencil *made)
{
    double point[3], values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
    smc_finite_element_node(fine, function, point);
    smc_finite_element_evaluate(coarse, point, values, gradients);
    for (uint32_t k = 0; k < coarse->function_count; k++)
        if (fabs(values[k]) > rounding) {
            made->functions[made->count] = (uint8_t)k;
            made->weights[made->count++] = values[k];
        }
}

static sumac_status visit_cells(interpolation *job, sumac_cell_type type)
{
    const smc_space *const fine = job->fine->space, *const coarse = job->coarse->space;
    const size_t functions = fine->elements[type].function_count;
    SMC_CHECK(SMC_NEW(job->error, job->stencils[type], functions));
    stencil *const stencils = job->stencils[type];
    for (uint32_t f = 0; f < functions; f++)
        fill_stencil(&fine->elements[type], f, &coarse->elements[type], &stencils[f]);
    for (size_t cell = 0; cell < fine->mesh->blocks[type].count; cell++) {
        const uint32_t *const coarse_nodes =
            coarse->cell_nodes[type] + cell * coarse->elements[type].function_count;
        for (size_t f = 0; f < functions; f++) {
            const uint32_t node =
                job->fine->numbering->to_device[fine->cell_nodes[type][cell * functions + f]];
            if (job->sources[node].stencil)
                continue;
            job->sources[node] = (source){&stencils[f], coarse_nodes};
            uint32_t *const twin = &job->twins[coarse_nodes[stencils[f].functions[0]]];
            if (stencils[f].count == 1 && *twin == SMC_NO_INDEX)
                *twin = node;
        }
    }
    return SUMAC_OK;
}

/* A coarse node has its twin's place in the stored order, its modes and its supports. One whose
 * twin is a slave stays free, since the nodes around it must still follow its masters. */
static sumac_status describe_coarse(const interpolation *job)
{
    sumac_status status = SUMAC_OK;
    const smc_grid *const fine = job->fine;
    smc_grid *const coarse = job->coarse;
    const uint32_t nodes = coarse->space->node_count, side = fine->numbering->components;
    const size_t size = (size_t)side * fine->mode_count;
    uint32_t *to_file = NULL, next = 0;
    coarse->mode_count = fine->mode_count;
    SMC_TRY(SMC_NEW(job->error, to_file, nodes));
    SMC_TRY(SMC_NEW(job->error, coarse->modes, nodes * size));
    SMC_TRY(SMC_NEW(job->error, coarse->is_held, (size_t)nodes * side));
    for (size_t node = 0; node < fine->numbering->node_count; node++) {
        const source *const from = &job->sources[node];
        if (!from->stencil || job->twins[from->coarse_nodes[from->stencil->functions[0]]] != node)
            continue;
        memcpy(coarse->modes + next * size, fine->modes + node * size, size * sizeof(double));
        for (size_t k = 0; k < side; k++)
            coarse->is_held[(size_t)next * side + k] =
                fine->is_held[node * side + k] & SMC_PRESCRIBED;
        to_file[next++] = from->coarse_nodes[from->stencil->functions[0]];
    }
    for (uint32_t node = 0; node < nodes; node++)
        if (job->twins[node] == SMC_NO_INDEX)
            to_file[next++] = node;
    SMC_TRY(smc_numbering_create(nodes, side, to_file, &coarse->numbering, job->error));
done:
    free(to_file);
    return status;
}

static sumac_status fill_prolongator(const interpolation *job, smc_blocks *made)
{
    const smc_grid *const fine = job->fine, *const coarse = job->coarse;
    const uint32_t side = fine->numbering->components;
    *made = (smc_blocks){.row_count = fine->numbering->node_count,
                         .column_count = coarse->numbering->node_count,
                         .height = side,
                         .width = side};
    SMC_CHECK(SMC_NEW(job->error, made->starts, (size_t)made->row_count + 1));
    for (size_t node = 0; node < made->row_count; node++)
        made->starts[node + 1] = job->sources[node].stencil ? job->sources[node].stencil->count : 0;
    smc_blocks_sum_lengths(made);
    SMC_CHECK(SMC_NEW(job->error, made->values, smc_blocks_count(made) * side * side));
    SMC_CHECK(smc_blocks_allocate(made, job->error));
    for (size_t node = 0; node < made->row_count; node++) {
        const source *const from = &job->sources[node];
        for (uint64_t n = 0, k = made->starts[node]; from->stencil && n < from->stencil->count;
             n++, k++) {
            const size_t column = made->columns[k] =
                coarse->numbering->to_device[from->coarse_nodes[from->stencil->functions[n]]];
            for (size_t i = 0; i < side; i++)
                if (!fine->is_held[node * side + i] && !coarse->is_held[column * side + i])
                    smc_blocks_at(made, k)[i * (side + 1)] = from->stencil->weights[n];
        }
    }
    return SUMAC_OK;
}

sumac_status smc_coarsen_by_space(const smc_grid *fine, uint32_t order, smc_transfer_map *map,
                                  smc_grid *coarse, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const smc_space *const space = fine->space;
    interpolation job = {.fine = fine, .coarse = coarse, .error = error};
    SMC_TRY(smc_space_create(space->retained, order, false, &coarse->own_space));
    coarse->space = coarse->own_space;
    SMC_TRY(SMC_NEW(error, job.sources, space->node_count));
    SMC_TRY(SMC_NEW(error, job.twins, coarse->space->node_count));
    memset(job.twins, 0xff, coarse->space->node_count * sizeof *job.twins);
    for (uint32_t type = 0; type < SMC_CELL_TYPES; type++)
        if (smc_has_cells(space->mesh, (sumac_cell_type)type))
            SMC_TRY(visit_cells(&job, (sumac_cell_type)type));
    SMC_TRY(describe_coarse(&job));
    SMC_TRY(fill_prolongator(&job, &map->prolongator));
done:
    for (size_t type = 0; type < SMC_CELL_TYPES; type++)
        free(job.stencils[type]);
    free(job.sources);
    free(job.twins);
    return status;
}
