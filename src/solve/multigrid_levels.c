/* Multigrid's set-up, level by level. */
#include "solve/multigrid.h"

#include "base/parallel.h"
#include "device/host_memory.h"
#include "solve/anatomy.h"
#include "solve/multigrid_bottom.h"

#include <inttypes.h>
#include <string.h>

/* Inverting n unknowns takes n^3 operations, which may be so many for each entry of the matrix. */
enum { LEAST_BOTTOM = 200, MOST_BOTTOM = 1000, BOTTOM_WORK_AN_ENTRY = 3 };

enum { LEAST_DEGREE = 2, NODES_A_RANGE = 1 << 14 };

static sumac_status stop_timer(sumac_context *context, sumac_status status)
{
    smc_context_stop_timer(context);
    return status;
}

#define TIMED(context, name, call)                                                                 \
    (smc_context_start_timer(context, name), stop_timer(context, call))

static bool suits_bottom(const smc_hierarchy *hierarchy, const smc_grid *grid)
{
    const uint64_t n = smc_numbering_unknown_count(grid->numbering);
    const uint64_t entries = smc_pattern_value_count(hierarchy->op->matrix->pattern);
    return n <= LEAST_BOTTOM || (n <= MOST_BOTTOM && n * n * n <= BOTTOM_WORK_AN_ENTRY * entries);
}

typedef struct reordering {
    const smc_numbering *numbering;
    size_t size;
    const double *in_file_order;
    double *stored;
} reordering;

static sumac_status reorder_modes(void *data, const smc_range *range)
{
    const reordering job = *(const reordering *)data;
    for (size_t node = range->begin; node < range->end; node++)
        for (size_t v = 0; v < job.size; v++)
            job.stored[node * job.size + v] =
                job.in_file_order[job.numbering->to_file[node] * job.size + v];
    return SUMAC_OK;
}

/* Slaves keep their modes if a lower order comes next, where they are free. */
sumac_status smc_grid_of_operator(sumac_operator *op, smc_grid *grid)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &op->space.context->error;
    const smc_anatomy *anatomy = NULL;
    double *modes = NULL;
    SMC_CHECK(smc_operator_anatomy(op, &anatomy));
    const smc_anatomy_field *const field = &anatomy->fields[0];
    if (anatomy->field_count > 1)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "multigrid takes one field, and the form has %" PRIu32
                        "; the saddle preconditioner takes several",
                        anatomy->field_count);
    smc_numbering *const numbering = grid->numbering =
        smc_numbering_retain(op->matrix ? op->matrix->pattern->numbering : op->space.numbering);
    const bool has_lower_space =
        smc_has_lower_space(field->space) && numbering->components == field->components;
    smc_anatomy unslaved = *anatomy;
    if (has_lower_space) {
        SMC_CHECK(SMC_NEW(error, grid->is_held, anatomy->row_count));
        for (size_t row = 0; row < anatomy->row_count; row++)
            grid->is_held[row] = anatomy->is_held[row] & SMC_PRESCRIBED;
        unslaved.is_held = grid->is_held;
        grid->space = field->space;
    }
    SMC_TRY(smc_field_modes(&unslaved, 0, &grid->mode_count, &modes, error));
    if (has_lower_space)
        memcpy(grid->is_held, anatomy->is_held, anatomy->row_count);
    if (SMC_MAX(grid->mode_count, numbering->components) > SMC_MAX_BLOCK_SIDE)
        SMC_TRY(SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                         "multigrid takes at most %d unknowns at a node, and as many columns in a "
                         "near null space",
                         SMC_MAX_BLOCK_SIDE));
    const size_t size = (size_t)numbering->components * grid->mode_count;
    SMC_TRY(SMC_NEW_PAGES(error, grid->modes, numbering->node_count * size));
    SMC_TRY(smc_parallel_for(numbering->node_count, NODES_A_RANGE, reorder_modes,
                             &(reordering){numbering, size, modes, grid->modes}, error));
done:
    free(modes);
    return status;
}

/* Adds a level, unless nothing in this one is strongly coupled. */
static sumac_status coarsen(smc_hierarchy *hierarchy, smc_level *level, const smc_blocks *matrix)
{
    smc_error *const error = &hierarchy->target.context->error;
    smc_level *const next = level + 1;
    if (smc_has_lower_space(level->grid.space)) {
        const smc_space *const space = level->grid.space;
        SMC_CHECK(smc_coarsen_by_space(&level->grid, space->is_discontinuous ? space->order : 1,
                                       &level->map, &next->grid, error));
        free(level->grid.modes);
        level->grid.modes = NULL;
    } else {
        SMC_CHECK(smc_coarsen_by_aggregates(matrix, &level->grid,

                                            &level->map, &next->grid, error));
    }
    if (!next->grid.numbering)
        return SUMAC_OK;
    hierarchy->level_count++;
    SMC_CHECK(smc_cycle_vector_create(&hierarchy->target, next->grid.numbering, &next->b));
    return smc_cycle_vector_create(&hierarchy->target, next->grid.numbering, &next->x);
}

/* Gives the level's transfers their values. */
static sumac_status make_transfers(const smc_cycle_target *target, smc_level *level,
                                   const smc_blocks *matrix, const smc_diagonal *diagonal,
                                   smc_transpose *restrictor)
{
    smc_error *const error = &target->context->error;
    const smc_blocks *const prolongator = &level->map.prolongator;
    /* Without its weak couplings, a Laplacian's D^-1 A has no eigenvalue above 2, and elasticity's
     * few above 3. */
    const double cap = matrix->height == 1 ? 2 : 3;
    const double damping = 4.0 / 3 / SMC_MIN(level->smoother.radius, cap);
    SMC_CHECK(smc_blocks_transpose(prolongator, level->grid.numbering, restrictor, error));
    if (level->map.aggregate_of) {
        if (!level->map.bases)
            SMC_CHECK(smc_find_coarse_modes(&level->grid, restrictor, &level->map, &level[1].grid,
                                            error));
        SMC_CHECK(smc_smooth_prolongator(matrix, &level->grid, diagonal->inverse, damping,
                                         &level->map, error));
    } else if (level->restrictor.values.bytes > 0) {
        return SUMAC_OK;
    }
    SMC_CHECK(smc_device_blocks_upload(target, prolongator, 1, &level->prolongator));
    return smc_device_blocks_upload_transpose(target, prolongator, restrictor, &level->restrictor);
}

/* Makes the next level's matrix. */
static sumac_status project(const smc_cycle_target *target, smc_level *level,
                            const smc_blocks *matrix, const smc_diagonal *diagonal)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = target->context;
    smc_blocks *const prolongator = &level->map.prolongator;
    smc_transpose restrictor = {0};
    SMC_TRY(
        TIMED(context, "transfers", make_transfers(target, level, matrix, diagonal, &restrictor)));
    SMC_TRY(TIMED(context, "coarse matrices",
                  smc_blocks_project(matrix, prolongator, &restrictor, &level->coarse_matrix,
                                     &context->error)));
    if (level->map.aggregate_of) {
        free(prolongator->values);
        prolongator->values = NULL;
    }
done:
    smc_transpose_release(&restrictor);
    return status;
}

/* The step from a high order to order 1 is a long one, and leaves more to the smoother. */
static uint32_t choose_degree(const smc_space *space)
{
    return space && !space->is_discontinuous ? SMC_MAX(LEAST_DEGREE, space->order) : LEAST_DEGREE;
}

static sumac_status set_up_level(smc_hierarchy *hierarchy, uint32_t index, const smc_blocks *matrix,
                                 bool is_new)
{
    sumac_status status = SUMAC_OK;
    const smc_cycle_target *const target = &hierarchy->target;
    smc_error *const error = &target->context->error;
    smc_level *const level = &hierarchy->levels[index];
    const smc_numbering *const numbering = level->grid.numbering;
    smc_diagonal diagonal = {0};
    SMC_TRY(TIMED(target->context, "smoothers",
                  smc_diagonal_invert(matrix, numbering, &diagonal, error)));
    if (index == 0 && diagonal.first_zero != UINT64_MAX)
        SMC_TRY(SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                         "multigrid cannot take the zero on the diagonal in row %" PRIu64,
                         diagonal.first_zero));
    if (suits_bottom(hierarchy, &level->grid)) {
        hierarchy->has_bottom = true;
        SMC_TRY(TIMED(target->context, "last level",
                      smc_bottom_invert(target, matrix, numbering, &diagonal, &hierarchy->bottom)));
        goto done;
    }
    level->smoother.degree = choose_degree(level->grid.space);
    SMC_TRY(TIMED(target->context, "smoothers",
                  smc_smoother_prepare(&level->smoother, target, matrix, numbering, &diagonal)));
    if (is_new)
        SMC_TRY(TIMED(target->context, "coarsening", coarsen(hierarchy, level, matrix)));
    if (index + 1 < hierarchy->level_count)
        SMC_TRY(project(target, level, matrix, &diagonal));
done:
    free(diagonal.inverse);
    return status;
}

sumac_status smc_hierarchy_set_up(smc_hierarchy *hierarchy)
{
    sumac_status status = SUMAC_OK;
    const sumac_matrix *const matrix = hierarchy->op->matrix;
    smc_level *const levels = hierarchy->levels;
    const bool is_new = hierarchy->level_count == 0;
    smc_matrix_view view = {0};
    if (is_new) {
        hierarchy->level_count = 1;
        SMC_CHECK(TIMED(hierarchy->target.context, "near null space",
                        smc_grid_of_operator(hierarchy->op, &levels[0].grid)));
        if (smc_pattern_block_size(matrix->pattern) == matrix->pattern->numbering->components &&
            !smc_matrix_is_on_host(matrix))
            levels[0].smoother.matrix.pattern = matrix->pattern;
    }
    status =
        TIMED(hierarchy->target.context, "matrix to host", smc_matrix_view_open(matrix, &view));
    if (status == SUMAC_OK)
        status = set_up_level(hierarchy, 0, &view.blocks, is_new);
    smc_matrix_view_close(&view);
    for (uint32_t index = 1; status == SUMAC_OK && index < hierarchy->level_count; index++) {
        status = set_up_level(hierarchy, index, &levels[index - 1].coarse_matrix, is_new);
        smc_blocks_empty(&levels[index - 1].coarse_matrix);
    }
    return status;
}

void smc_hierarchy_release_levels(smc_hierarchy *hierarchy)
{
    for (smc_level *level = hierarchy->levels; level < hierarchy->levels + SMC_MAX_LEVELS;
         level++) {
        smc_grid_release(&level->grid);
        smc_smoother_release(&level->smoother);
        sumac_vector_destroy(level->b);
        sumac_vector_destroy(level->x);
        smc_transfer_map_release(&level->map);
        smc_blocks_release(&level->coarse_matrix);
        smc_device_blocks_release(&level->prolongator);
        smc_device_blocks_release(&level->restrictor);
    }
    smc_device_blocks_release(&hierarchy->bottom);
    *hierarchy = (smc_hierarchy){.op = hierarchy->op, .target = hierarchy->target};
}
