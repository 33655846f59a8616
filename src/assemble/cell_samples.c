#include "assemble/cell_samples.h"

#include "base/memory.h"
#include "element/basis.h"
#include "element/bernstein.h"
#include "element/quadrature.h"
#include "mesh/jacobian.h"

/* Four stencils and a weight. */
enum { MAX_SAMPLE_SIZE = 4 * (1 + 2 * SMC_MAX_CELL_NODES) + 1 };

/* As fine as the host looks. */
enum { FINE_LINE_STEPS = 64 };

typedef struct sample_list {
    sumac_cell_type type;
    uint32_t count;
    size_t size;
    double *values;
} sample_list;

static void add_stencil(sample_list *list, const smc_stencil *stencil)
{
    list->values[list->size++] = stencil->count;
    for (uint32_t k = 0; k < stencil->count; k++) {
        list->values[list->size++] = stencil->nodes[k];
        list->values[list->size++] = stencil->weights[k];
    }
}

static void add_tangents(sample_list *list, const double point[3])
{
    smc_jacobian jacobian;
    smc_jacobian_at(list->type, point, &jacobian);
    for (uint32_t d = 0; d < smc_cell_of(list->type)->dimension; d++)
        add_stencil(list, &jacobian.tangents[d]);
    list->count++;
}

static sumac_status upload(const sumac_plan *plan, const sample_list *list, smc_samples *samples)
{
    samples->count = list->count;
    return smc_buffer_create_reals(plan->context, "the shape functions",
                                   plan->choices.schedule.precision, list->size, list->values,
                                   &samples->stencils);
}

sumac_status smc_samples_for_check(const sumac_plan *plan, sumac_cell_type type,
                                   smc_samples *samples)
{
    const smc_cell *const cell = smc_cell_of(type);
    /* Unlike a quadratic line's, such a density can dip between nodes, and samples cost little. */
    static const uint32_t fine_line[3] = {FINE_LINE_STEPS};
    const bool is_fine_line = cell->dimension == 1 && cell->order > 2;
    const uint32_t *const degrees = is_fine_line ? fine_line : smc_density_degrees(type);
    const bool is_affine = cell->is_simplex && cell->order == 1;
    /* A pyramid's map has no gradient at its apex, which is its last node. */
    const uint32_t nodes = is_affine ? 0 : cell->node_count - (cell->shape == SMC_PYRAMID);
    const uint32_t grid = is_affine ? 0 : smc_bernstein_size(degrees);
    sample_list list = {.type = type};
    SMC_CHECK(
        SMC_NEW(&plan->context->error, list.values, (size_t)(1 + nodes + grid) * MAX_SAMPLE_SIZE));

    double centre[3] = {0}, cube[3], point[3];
    for (uint32_t v = 0; v < cell->vertex_count; v++) {
        smc_lattice_point(cell->shape, v, point);
        for (uint32_t d = 0; d < 3; d++)
            centre[d] += point[d] / cell->vertex_count;
    }
    add_tangents(&list, centre);
    for (uint32_t a = 0; a < nodes; a++) {
        smc_cell_node(type, a, point);
        add_tangents(&list, point);
    }
    samples->first_count = list.count;
    for (uint32_t term = 0; term < grid; term++) {
        smc_bernstein_point(degrees, term, cube);
        smc_shape_from_cube(cell->shape, cube, point);
        add_tangents(&list, point);
    }
    const sumac_status status = upload(plan, &list, samples);
    free(list.values);
    return status;
}

sumac_status smc_samples_of_rule(const sumac_plan *plan, sumac_cell_type type, uint32_t degree,
                                 smc_samples *samples)
{
    sumac_status status = SUMAC_OK;
    const smc_cell *const cell = smc_cell_of(type);
    sample_list list = {.type = type};
    smc_rule rule = {0};
    SMC_TRY(smc_rule_create(cell->shape, degree, &rule, &plan->context->error));
    SMC_TRY(SMC_NEW(&plan->context->error, list.values, (size_t)rule.count * MAX_SAMPLE_SIZE));
    for (uint32_t q = 0; q < rule.count; q++) {
        double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
        smc_basis_evaluate(type, rule.points[q], values, gradients);
        const smc_stencil position = smc_stencil_of(values, cell->node_count);
        add_tangents(&list, rule.points[q]);
        add_stencil(&list, &position);
        list.values[list.size++] = rule.weights[q];
    }
    status = upload(plan, &list, samples);
done:
    smc_rule_release(&rule);
    free(list.values);
    return status;
}
