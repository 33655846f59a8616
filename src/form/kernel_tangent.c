#include "form/kernel_tangent.h"

#include "base/memory.h"
#include "form/kernel_contraction.h"
#include "form/kernel_emit.h"
#include "form/kernel_moments.h"
#include "form/residues.h"
#include "form/transform.h"

#include <string.h>

/* An entry between gradients is numbered by its indices (i, s, j, t), as digits in base 3. */
enum { GRADIENT_ENTRIES = 3 * 3 * 3 * 3 };

typedef struct indices {
    uint32_t i, s, j, t;
} indices;

static indices indices_of(uint32_t entry)
{
    return (indices){entry / 27, entry / 9 % 3, entry / 3 % 3, entry % 3};
}

/* The first slots of the gradient, and of a matrix times it. */
enum { GRADIENT = 1 };

static uint32_t first_slot_of(uint32_t matrix)
{
    return SMC_SLOTS + 3 * matrix;
}

static smc_expr *gradient_entry(smc_tangent *tangent, indices at)
{
    return &tangent->entries[at.i][GRADIENT + at.s][at.j][GRADIENT + at.t];
}

bool smc_tangent_is_symmetric(const smc_tangent *tangent)
{
    for (uint32_t test = 0; test < 3 * SMC_TANGENT_SLOTS; test++)
        for (uint32_t trial = 0; trial < test; trial++) {
            const uint32_t i = test % 3, s = test / 3, j = trial % 3, t = trial / 3;
            if (tangent->entries[i][s][j][t] != tangent->entries[j][t][i][s])
                return false;
        }
    return true;
}

static void copy_jacobian(const smc_term *term, smc_tangent *tangent)
{
    *tangent = (smc_tangent){0};
    for (uint32_t k = 0; k < SMC_JACOBIAN_SIZE; k++) {
        const uint32_t test = k / SMC_FIELD_SLOTS, trial = k % SMC_FIELD_SLOTS;
        tangent->entries[test / SMC_SLOTS][test % SMC_SLOTS][trial / SMC_SLOTS][trial % SMC_SLOTS] =
            term->jacobian[k];
    }
}

static void add_product(smc_graph *graph, smc_expr a, smc_expr b, smc_expr *sum)
{
    *sum = smc_add(graph, *sum, smc_multiply(graph, a, b));
}

/* The derivative of cofactor (i, s) by entry (j, t) of F. */
static smc_expr cofactor_slope(smc_graph *graph, const smc_isotropic_solid *solid, indices at)
{
    if (at.i == at.j || at.s == at.t)
        return SMC_ZERO;
    const smc_expr other = solid->matrices[SMC_DEFORMATION][3 - at.i - at.j][3 - at.s - at.t];
    const bool turn_alike = (at.j == (at.i + 1) % 3) == (at.t == (at.s + 1) % 3);
    return turn_alike ? other : smc_negate(graph, other);
}

/* The same for F F' F. */
static smc_expr cube_slope(smc_graph *graph, const smc_isotropic_solid *solid, indices at)
{
    const smc_expr(*const f)[3] = solid->matrices[SMC_DEFORMATION];
    smc_expr sum = SMC_ZERO;
    for (uint32_t k = 0; at.i == at.j && k < 3; k++)
        add_product(graph, f[k][at.s], f[k][at.t], &sum);
    sum = smc_add(graph, sum, at.s == at.t ? solid->left_stretch[at.i][at.j] : SMC_ZERO);
    add_product(graph, f[at.i][at.t], f[at.j][at.s], &sum);
    return sum;
}

static smc_expr dense_entry(smc_graph *graph, const smc_isotropic_solid *solid, indices at)
{
    smc_expr sum = at.i == at.j && at.s == at.t ? solid->stress[SMC_DEFORMATION] : SMC_ZERO;
    add_product(graph, solid->stress[SMC_COFACTORS], cofactor_slope(graph, solid, at), &sum);
    add_product(graph, solid->stress[SMC_CUBE], cube_slope(graph, solid, at), &sum);
    for (uint32_t m = 0; m < SMC_STRESS_MATRICES; m++) {
        smc_expr slope = SMC_ZERO;
        for (uint32_t n = 0; n < SMC_STRESS_MATRICES; n++)
            add_product(graph, solid->stiffness[m][n], solid->matrices[n][at.j][at.t], &slope);
        add_product(graph, solid->matrices[m][at.i][at.s], slope, &sum);
    }
    return sum;
}

/* Replaces the entries between gradients by shorter expressions. */
static void write_dense(smc_graph *graph, const smc_isotropic_solid *solid, smc_tangent *tangent)
{
    bool is_symmetric = true;
    for (uint32_t m = 0; m < SMC_STRESS_MATRICES; m++)
        for (uint32_t n = 0; n < m; n++)
            is_symmetric &= solid->stiffness[m][n] == solid->stiffness[n][m];
    for (uint32_t k = 0; k < GRADIENT_ENTRIES; k++) {
        const indices at = indices_of(k), mirror = {at.j, at.t, at.i, at.s};
        *gradient_entry(tangent, at) =
            dense_entry(graph, solid, is_symmetric && k % 9 < k / 9 ? mirror : at);
    }
}

/* What multiplies component s of F times the test function's gradient, and t of the trial's. */
static smc_expr deformed_entry(smc_graph *graph, const smc_isotropic_solid *solid, indices at)
{
    const int count = (at.i == at.j && at.s == at.t) + (at.i == at.t && at.j == at.s);
    return smc_multiply(graph, smc_constant(graph, count), solid->stress[SMC_CUBE]);
}

/* The same for the cofactors, whose derivative is made of their own products over det F. */
static smc_expr cofactor_entry(smc_graph *graph, const smc_isotropic_solid *solid, indices at)
{
    const int sign = (at.i == at.s && at.j == at.t) - (at.i == at.t && at.j == at.s);
    const smc_expr ratio = smc_divide(graph, solid->stress[SMC_COFACTORS], solid->determinant);
    return smc_multiply(graph, smc_constant(graph, sign), ratio);
}

/* Moves all that it can of the entries between gradients to further slots. It divides by det F only
 * if the form does, since some materials are meant to survive being flattened. */
static void write_factored(smc_graph *graph, const smc_isotropic_solid *solid, smc_tangent *tangent)
{
    const uint32_t deformed = first_slot_of(SMC_DEFORMATION),
                   cofactors = first_slot_of(SMC_COFACTORS);
    memcpy(tangent->rows, solid->matrices, sizeof tangent->rows);
    for (uint32_t k = 0; k < GRADIENT_ENTRIES; k++) {
        const indices at = indices_of(k);
        smc_expr(*const test)[3][SMC_TANGENT_SLOTS] = tangent->entries[at.i];
        smc_expr sum = at.i == at.j && at.s == at.t ? solid->stress[SMC_DEFORMATION] : SMC_ZERO;
        if (at.s == at.t)
            add_product(graph, solid->stress[SMC_CUBE], solid->left_stretch[at.i][at.j], &sum);
        if (solid->is_singular_if_flat)
            test[cofactors + at.s][at.j][cofactors + at.t] = cofactor_entry(graph, solid, at);
        else
            add_product(graph, solid->stress[SMC_COFACTORS], cofactor_slope(graph, solid, at),
                        &sum);
        test[deformed + at.s][at.j][deformed + at.t] = deformed_entry(graph, solid, at);
        *gradient_entry(tangent, at) = sum;
    }
    for (uint32_t s = 0; s < SMC_FURTHER_SLOTS; s++)
        for (uint32_t t = 0; t < SMC_FURTHER_SLOTS; t++) {
            smc_expr *const entry = &tangent->entries[s % 3][SMC_SLOTS + s][t % 3][SMC_SLOTS + t];
            *entry = smc_add(graph, *entry, solid->stiffness[s / 3][t / 3]);
        }
}

/* Estimates for one point of a cell. A compact state maps the functions again for each block,
 * unless the cell is affine. */
typedef struct cost {
    size_t total, of_block, state_size;
} cost;

static sumac_status find_cost(smc_graph *graph, const smc_tangent *tangent, const smc_cell *cell,
                              cost *own, smc_error *error)
{
    smc_moments moments;
    uint8_t *marks = NULL;
    smc_moments_find(tangent, &moments);
    const bool is_affine = cell->is_simplex && cell->order == 1;
    const size_t nodes = cell->node_count, mapping = 3 * (size_t)moments.slot_count;
    const size_t blocks =
        smc_tangent_is_symmetric(tangent) ? nodes * (nodes + 1) / 2 : nodes * nodes;
    own->of_block = smc_moments_cost(&moments) + (is_affine ? 0 : mapping);
    own->state_size =
        moments.coefficient_count + (is_affine ? nodes * moments.slot_count : mapping);
    own->total = nodes * mapping + blocks * own->of_block;

    SMC_CHECK(smc_contract(graph, moments.factors, moments.factor_count, moments.factors, error));
    SMC_CHECK(SMC_NEW(error, marks, graph->count));
    smc_graph_mark(graph, moments.factors, moments.factor_count, marks);
    for (smc_expr expr = 0; expr < graph->count; expr++)
        own->total += marks[expr] && !smc_is_known_to_host(graph, expr) &&
                      graph->nodes[expr].operation != SMC_OP_NEGATE;
    free(marks);
    return SUMAC_OK;
}

/* Schedules weigh a block and the state differently, so neither may grow. A tangent that cancels
 * to nothing stays as written, since a term must have a slot. */
static sumac_status keep_cheaper(smc_graph *graph, const smc_cell *cell, const smc_tangent *other,
                                 smc_tangent *best, smc_error *error)
{
    cost own, least;
    SMC_CHECK(find_cost(graph, other, cell, &own, error));
    SMC_CHECK(find_cost(graph, best, cell, &least, error));
    if (own.state_size > 0 && own.total < least.total && own.of_block <= least.of_block &&
        own.state_size <= least.state_size)
        *best = *other;
    return SUMAC_OK;
}

static bool agree(const uint32_t *values, smc_tangent *one, smc_tangent *other)
{
    for (uint32_t k = 0; k < GRADIENT_ENTRIES; k++)
        if (values[*gradient_entry(one, indices_of(k))] !=
            values[*gradient_entry(other, indices_of(k))])
            return false;
    return true;
}

static void weigh(smc_graph *graph, smc_expr weight, smc_isotropic_solid *solid)
{
    for (uint32_t m = 0; m < SMC_STRESS_MATRICES; m++) {
        solid->stress[m] = smc_multiply(graph, weight, solid->stress[m]);
        for (uint32_t n = 0; n < SMC_STRESS_MATRICES; n++)
            solid->stiffness[m][n] = smc_multiply(graph, weight, solid->stiffness[m][n]);
    }
}

/* The stress of a form with rates has a weight in K, which is tried second. */
static sumac_status try_solid(smc_graph *graph, const smc_cell *cell, smc_isotropic_solid *solid,
                              smc_tangent *tangent, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const smc_expr weights[] = {SMC_ONE, smc_leaf_of(graph, SMC_LEAF_SETTING, SMC_SETTING_WEIGHTS)};
    smc_residues residues = {0};
    smc_tangent other = *tangent;
    for (size_t k = 0; k < SMC_LENGTH(weights); k++) {
        weigh(graph, weights[k], solid);
        write_dense(graph, solid, &other);
        SMC_TRY(smc_residues_extend(&residues, graph, error));
        if (!agree(residues.values, &other, tangent))
            continue;
        SMC_TRY(keep_cheaper(graph, cell, &other, tangent, error));
        write_factored(graph, solid, &other);
        SMC_TRY(keep_cheaper(graph, cell, &other, tangent, error));
        break;
    }
done:
    free(residues.values);
    return status;
}

sumac_status smc_tangent_choose(smc_graph *graph, const smc_term *term, const smc_cell *cell,
                                smc_tangent *tangent, smc_error *error)
{
    copy_jacobian(term, tangent);
    /* Only a nonlinear solid in three dimensions has enough coefficients to gain. */
    if (!smc_depends_on(graph, *gradient_entry(tangent, indices_of(GRADIENT_ENTRIES - 1)),
                        SMC_LEAF_FIELD))
        return SUMAC_OK;
    smc_isotropic_solid solid;
    bool is_found = false;
    SMC_CHECK(smc_guess_isotropic_solid(graph, term, &solid, &is_found, error));
    return is_found ? try_solid(graph, cell, &solid, tangent, error) : SUMAC_OK;
}
