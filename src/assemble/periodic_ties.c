/* The equations that periodic facets give the nodes of continuous fields. */
#include "assemble/periodic.h"
#include "assemble/position.h"
#include "base/memory.h"
#include "space/periodic.h"

#include <math.h>

/* An entry this near a whole number is one, so that a quarter turn only swaps components. */
#define SNAP 1e-12
#define ORTHOGONALITY 1e-6

/* What a map does to a vector. */
typedef struct turn {
    double matrix[3][3];
    bool is_identity, is_orthogonal;
} turn;

static turn turn_of(const smc_affine_map *map, uint32_t dimension)
{
    turn found = {.is_identity = true, .is_orthogonal = true};
    for (uint32_t i = 0; i < dimension; i++) {
        for (uint32_t j = 0; j < dimension; j++) {
            const double entry = map->linear[i][j];
            double product = 0;
            for (uint32_t k = 0; k < dimension; k++)
                product += map->linear[k][i] * map->linear[k][j];
            found.matrix[i][j] = fabs(entry - round(entry)) <= SNAP ? round(entry) : entry;
            found.is_identity &= found.matrix[i][j] == (i == j);
            found.is_orthogonal &= fabs(product - (i == j)) <= ORTHOGONALITY;
        }
    }
    return found;
}

/* Says whether the part's values turn with the map. */
static sumac_status check_turn(const sumac_problem *problem, const smc_field_part *part,
                               const turn *rotation, bool *turns)
{
    const smc_declaration *const declared = &problem->form->fields[part->field].declared;
    *turns = !rotation->is_identity && declared->rank == 1 && !declared->has_extent;
    if (*turns && !rotation->is_orthogonal)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "the periodic map stretches or shears, so it cannot turn the vector '%s'",
                        declared->name);
    if (!rotation->is_identity && !*turns && smc_shape_size(part->shape) > 1)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED,
                        "the periodic map is no translation, and '%s' is no vector in space; name "
                        "each of its components that is a scalar",
                        declared->name);
    return SUMAC_OK;
}

/* `rotation` is NULL if the values do not turn, and `jump` if there is none. */
static sumac_status tie_nodes(sumac_problem *problem, const smc_field_part *part,
                              smc_node_pair pair, const turn *rotation, const double *jump)
{
    const smc_problem_field *const field = &problem->fields[part->field];
    const uint32_t slave = field->first_unknown + pair.slave * field->components;
    const uint32_t master = field->first_unknown + pair.master * field->components;
    for (uint32_t k = 0; k < smc_shape_size(part->shape); k++) {
        const uint32_t component = part->first + k;
        const smc_equation equation = {.slave = slave + component,
                                       .master_count = rotation ? field->components : 1,
                                       .gap = jump ? jump[k] : 0,
                                       .is_mutual = true};
        smc_master masters[3] = {{master + component, 1}};
        for (uint32_t j = 0; rotation && j < field->components; j++)
            masters[j] = (smc_master){master + j, rotation->matrix[component][j]};
        SMC_CHECK(smc_equations_add(&problem->ties, equation, masters, problem->error));
    }
    return SUMAC_OK;
}

static sumac_status tie_part(sumac_problem *problem, const smc_periodicity *periodicity,
                             const smc_field_part *part, const turn *rotation)
{
    sumac_status status = SUMAC_OK;
    const smc_space *const space = problem->fields[part->field].space;
    const size_t width = smc_shape_size(part->shape);
    smc_node_pair *pairs = NULL;
    size_t pair_count = 0;
    uint8_t *is_slave = NULL;
    double *jumps = NULL;
    bool turns = false;
    SMC_TRY(check_turn(problem, part, rotation, &turns));
    SMC_TRY(smc_space_pair_nodes(space, &problem->exterior.list, periodicity->facets,
                                 periodicity->facet_count, &pairs, &pair_count));
    if (periodicity->jump) {
        SMC_TRY(SMC_NEW(problem->error, is_slave, space->node_count));
        SMC_TRY(SMC_NEW(problem->error, jumps, space->node_count * width));
        for (size_t k = 0; k < pair_count; k++)
            is_slave[pairs[k].slave] = 1;
        SMC_TRY(smc_interpolate(space, periodicity->jump, part->shape, is_slave, jumps));
    }
    for (size_t k = 0; k < pair_count; k++)
        SMC_TRY(tie_nodes(problem, part, pairs[k], turns ? rotation : NULL,
                          jumps ? jumps + pairs[k].slave * width : NULL));
done:
    free(pairs);
    free(is_slave);
    free(jumps);
    return status;
}

static sumac_status tie_named(sumac_problem *problem, const smc_periodicity *periodicity,
                              const char *unknown, const turn *rotation)
{
    smc_field_part part;
    SMC_CHECK(smc_find_part(problem, unknown, &part));
    if (part.rate > 0)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "'%s' is a rate, which has a state but cannot be made periodic", unknown);
    if (!problem->fields[part.field].space->is_discontinuous)
        return tie_part(problem, periodicity, &part, rotation);
    if (periodicity->jump)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED,
                        "'%s' is discontinuous, so its periodic jump belongs in the form", unknown);
    return SUMAC_OK;
}

sumac_status smc_problem_tie_periodic(sumac_problem *problem, const smc_periodicity *periodicity)
{
    const turn rotation = turn_of(&periodicity->map, problem->mesh->space_dimension);
    if (problem->interior.facets && !rotation.is_identity)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED,
                        "%s has an integral over interior facets, so it can be periodic only by a "
                        "translation",
                        problem->form->name);
    if (periodicity->unknown)
        return tie_named(problem, periodicity, periodicity->unknown, &rotation);
    for (uint32_t f = 0; f < problem->form->field_count; f++)
        SMC_CHECK(
            tie_named(problem, periodicity, problem->form->fields[f].declared.name, &rotation));
    return SUMAC_OK;
}
