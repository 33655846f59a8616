#include "solve/matrix_free_coarse.h"

#include "base/memory.h"

static sumac_status give_modes(const smc_grid *grid, sumac_operator *op)
{
    sumac_status status = SUMAC_OK;
    const size_t rows = op->space.size, count = rows * grid->mode_count;
    sumac_vector *modes = NULL;
    double *columns = NULL;
    SMC_TRY(SMC_NEW(&op->space.context->error, columns, count));
    for (size_t k = 0; k < count; k++)
        columns[k] = grid->modes[k % rows * grid->mode_count + k / rows];
    SMC_TRY(
        sumac_operator_create_vector(op, "the near null space", (int32_t)grid->mode_count, &modes));
    SMC_TRY(sumac_vector_write(modes, columns, (int64_t)count));
    SMC_TRY(sumac_operator_set_near_null_space(op, modes));
done:
    sumac_vector_destroy(modes);
    free(columns);
    return status;
}

sumac_status smc_coarse_level_create(sumac_operator *fine, const smc_cycle_target *target,
                                     smc_coarse_level *level)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &target->context->error;
    smc_grid above = {0}, grid = {0};
    smc_transfer_map map = {0};
    smc_transpose restrictor = {0};
    smc_pattern *pattern = NULL;
    sumac_matrix *matrix = NULL;
    SMC_TRY(smc_grid_of_operator(fine, &above));
    SMC_TRY(smc_coarsen_by_space(&above, 1, &map, &grid, error));
    SMC_TRY(smc_coarse_pattern_create(fine, &map.prolongator, &pattern));
    SMC_TRY(smc_coarse_pattern_colour(pattern, level));
    SMC_TRY(smc_blocks_transpose(&map.prolongator, fine->space.numbering, &restrictor, error));
    SMC_TRY(smc_device_blocks_upload(target, &map.prolongator, 1, &level->prolongator));
    SMC_TRY(smc_device_blocks_upload_transpose(target, &map.prolongator, &restrictor,
                                               &level->restrictor));
    SMC_TRY(smc_matrix_create(pattern, target->precision, &matrix));
    SMC_TRY(sumac_operator_create_for_matrix(matrix, NULL, &level->op));
    SMC_TRY(give_modes(&grid, level->op));
    SMC_TRY(sumac_operator_create_vector(level->op, "multigrid's vectors", 1, &level->b));
    SMC_TRY(sumac_operator_create_vector(level->op, "multigrid's vectors", 1, &level->x));
done:
    sumac_matrix_destroy(matrix);
    smc_pattern_release(pattern);
    smc_transfer_map_release(&map);
    smc_transpose_release(&restrictor);
    smc_grid_release(&above);
    smc_grid_release(&grid);
    return status;
}

void smc_coarse_level_release(smc_coarse_level *level)
{
    smc_device_blocks_release(&level->prolongator);
    smc_device_blocks_release(&level->restrictor);
    sumac_vector_destroy(level->b);
    sumac_vector_destroy(level->x);
    sumac_operator_destroy(level->op);
    free(level->colours);
}

/* Stores one component's columns of one colour. An unknown that is held has none, and gets the
 * identity's. */
static void store_columns(const smc_coarse_level *level, uint32_t colour, size_t component,
                          const double *image, const smc_host_values *values)
{
    const smc_pattern *const pattern = level->op->matrix->pattern;
    const size_t side = pattern->numbering->components;
    for (size_t node = 0; node < pattern->numbering->node_count; node++)
        for (uint64_t k = pattern->row_starts[node]; k < pattern->row_starts[node + 1]; k++)
            for (size_t i = 0; level->colours[pattern->columns[k]] == colour && i < side; i++) {
                const double value = image[node * side + i];
                const bool is_diagonal = pattern->columns[k] == node && i == component;
                smc_host_value_set(values, (k * side + i) * side + component,
                                   is_diagonal && value == 0 ? 1 : value);
            }
}

sumac_status smc_coarse_level_probe(const smc_coarse_level *level, const sumac_operator *fine,
                                    sumac_vector *x, sumac_vector *y)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &fine->space.context->error;
    const smc_span span = smc_matrix_span(level->op->matrix);
    const size_t rows = level->op->space.size, side = level->op->space.numbering->components;
    smc_host_values values = {fine->space.precision, .memory = smc_allocate(error, span.bytes, 1)};
    double *column = NULL;
    SMC_TRY(values.memory ? SMC_NEW(error, column, rows) : SUMAC_ERROR_MEMORY);
    for (uint32_t colour = 0; colour < level->colour_count; colour++)
        for (size_t component = 0; component < side; component++) {
            for (size_t row = 0; row < rows; row++)
                column[row] = level->colours[row / side] == colour && row % side == component;
            SMC_TRY(sumac_vector_write(level->x, column, (int64_t)rows));
            SMC_TRY(smc_device_blocks_run(
                &level->prolongator, &(smc_cycle_step){SMC_STEP_MULTIPLY, .x = level->x, .y = x}));
            SMC_TRY(smc_operator_apply(fine, x, y));
            SMC_TRY(smc_device_blocks_run(
                &level->restrictor, &(smc_cycle_step){SMC_STEP_MULTIPLY, .x = y, .y = level->b}));
            SMC_TRY(sumac_vector_read(level->b, column, (int64_t)rows));
            store_columns(level, colour, component, column, &values);
        }
    SMC_TRY(smc_buffer_write(span.buffer, span.offset, span.bytes, values.memory));
done:
    free(values.memory);
    free(column);
    return status;
}
