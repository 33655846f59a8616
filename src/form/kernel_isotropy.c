/* With its invariants frozen into leaves, the stress is a polynomial in F, and one monomial of one
 * entry tells what multiplies each matrix. The invariants keep the values that the form gives. */
#include "form/kernel_isotropy.h"

#include "base/memory.h"
#include "form/kernel_invariants.h"
#include "form/residues.h"
#include "form/transform.h"

#include <string.h>

enum { ENTRIES = 9, FITTED_ENTRY = 1 };

/* I1 and I2 are the squared norms of F and of its cofactors, and J is its determinant. */
typedef enum multiplier { BY_ONE, BY_I1, BY_J, BY_I2, BY_I1_SQUARED, MULTIPLIERS } multiplier;

/* The polynomials that stresses and the derivatives of invariants are made of. Entry (0, 1) of each
 * has a monomial that the others lack, given by its power of each entry of F. `derivative` is the
 * polynomial's own by that monomial's factors. */
static const struct {
    uint32_t matrix;
    multiplier multiplier;
    uint8_t powers[ENTRIES];
    int8_t derivative;
} polynomials[] = {
    {SMC_DEFORMATION, BY_ONE, {0, 1, 0, 0, 0, 0, 0, 0, 0}, 1},
    {SMC_DEFORMATION, BY_I1, {0, 1, 0, 0, 0, 0, 0, 0, 2}, 2},
    {SMC_DEFORMATION, BY_J, {1, 1, 0, 0, 1, 0, 0, 0, 1}, 1},
    {SMC_COFACTORS, BY_ONE, {0, 0, 0, 0, 0, 1, 1, 0, 0}, 1},
    {SMC_COFACTORS, BY_I1, {0, 0, 0, 0, 0, 1, 1, 0, 2}, 2},
    {SMC_COFACTORS, BY_J, {1, 0, 0, 0, 1, 1, 1, 0, 1}, 1},
    {SMC_COFACTORS, BY_I2, {1, 1, 0, 1, 1, 1, 1, 0, 0}, -2},
    {SMC_COFACTORS, BY_I1_SQUARED, {0, 0, 0, 0, 0, 1, 1, 0, 4}, 24},
    {SMC_CUBE, BY_ONE, {1, 0, 0, 1, 1, 0, 0, 0, 0}, 1},
};

typedef struct search {
    smc_graph *graph;
    smc_tensor gradient, deformation;
    smc_expr multipliers[MULTIPLIERS];
    smc_invariants invariants;
    smc_expr slopes[SMC_MAX_INVARIANTS]
                   [SMC_STRESS_MATRICES];  /* what their derivatives are made of */
    uint32_t zeroed_entries, slope_matrix; /* for the maps of leaves */
} search;

static uint32_t slot_of(uint32_t entry)
{
    return entry / 3 * SMC_SLOTS + 1 + entry % 3;
}

/* A frozen invariant is the variable of its place in the list. */
static smc_expr freeze(void *data, smc_expr self, const smc_expr images[3])
{
    const search *const job = data;
    for (uint32_t k = 0; k < job->invariants.count; k++)
        if (job->invariants.nodes[k] == self)
            return smc_leaf_of(job->graph, SMC_LEAF_VARIABLE, k);
    return smc_graph_rebuild(job->graph, self, images);
}

static smc_expr thaw(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    return leaf == SMC_LEAF_VARIABLE ? ((const search *)data)->invariants.nodes[index] : self;
}

static smc_expr slope_of_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)self;
    const search *const job = data;
    return leaf == SMC_LEAF_VARIABLE ? job->slopes[index][job->slope_matrix] : SMC_ZERO;
}

static smc_expr zero_entry(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)leaf;
    (void)index;
    const search *const job = data;
    for (uint32_t k = 0; k < ENTRIES; k++)
        if (job->zeroed_entries >> k & 1 && job->gradient.entries[k] == self)
            return smc_constant(job->graph, k % 4 == 0 ? -1 : 0);
    return self;
}

/* At F = 0. An entry is zeroed as early as can be, to keep the graph small. */
static smc_expr derivative_of(search *job, smc_expr polynomial, const uint8_t *powers)
{
    smc_graph *const graph = job->graph;
    job->zeroed_entries = 0;
    for (uint32_t k = 0; k < ENTRIES; k++)
        job->zeroed_entries |= (uint32_t)(powers[k] == 0) << k;
    smc_graph_substitute(graph, &polynomial, 1, zero_entry, job, &polynomial);
    for (uint32_t k = 0; k < ENTRIES; k++) {
        for (uint32_t power = 0; power < powers[k]; power++)
            smc_graph_differentiate(graph, &polynomial, 1, job->gradient.entries[k], &polynomial);
        job->zeroed_entries = 1U << k;
        smc_graph_substitute(graph, &polynomial, 1, zero_entry, job, &polynomial);
    }
    return polynomial;
}

/* Finds what multiplies each matrix, in frozen invariants, from entry (0, 1) of their sum. */
static void fit(search *job, smc_expr entry, smc_expr scalars[SMC_STRESS_MATRICES])
{
    smc_graph *const graph = job->graph;
    smc_expr multipliers[MULTIPLIERS];
    smc_graph_rewrite(graph, &entry, 1, freeze, job, &entry);
    smc_graph_rewrite(graph, job->multipliers, MULTIPLIERS, freeze, job, multipliers);
    memset(scalars, 0, SMC_STRESS_MATRICES * sizeof *scalars);
    for (size_t k = 0; k < SMC_LENGTH(polynomials); k++) {
        smc_expr *const scalar = &scalars[polynomials[k].matrix];
        const smc_expr derivative = derivative_of(job, entry, polynomials[k].powers);
        const smc_expr coefficient =
            smc_divide(graph, derivative, smc_constant(graph, polynomials[k].derivative));
        *scalar = smc_add(graph, *scalar,
                          smc_multiply(graph, coefficient, multipliers[polynomials[k].multiplier]));
    }
}

static void find_scalars(search *job, smc_expr stress_entry, smc_isotropic_solid *solid)
{
    smc_graph *const graph = job->graph;
    for (uint32_t k = 0; k < job->invariants.count; k++) {
        smc_expr derivative;
        smc_graph_differentiate(graph, &job->invariants.nodes[k], 1,
                                job->gradient.entries[FITTED_ENTRY], &derivative);
        fit(job, derivative, job->slopes[k]);
    }
    fit(job, stress_entry, solid->stress);
    for (job->slope_matrix = 0; job->slope_matrix < SMC_STRESS_MATRICES; job->slope_matrix++) {
        smc_expr column[SMC_STRESS_MATRICES];
        smc_graph_chain(graph, solid->stress, SMC_STRESS_MATRICES, slope_of_leaf, job, column);
        smc_graph_substitute(graph, column, SMC_STRESS_MATRICES, thaw, job, column);
        for (uint32_t m = 0; m < SMC_STRESS_MATRICES; m++)
            solid->stiffness[m][job->slope_matrix] = column[m];
    }
    smc_graph_substitute(graph, solid->stress, SMC_STRESS_MATRICES, thaw, job, solid->stress);
}

/* Makes nodes of the zeros and the symmetry that the scalars have in value. */
static void tidy_scalars(const uint32_t *values, smc_isotropic_solid *solid)
{
    for (uint32_t m = 0; m < SMC_STRESS_MATRICES; m++) {
        if (values[solid->stress[m]] == 0)
            solid->stress[m] = SMC_ZERO;
        for (uint32_t n = 0; n < SMC_STRESS_MATRICES; n++) {
            smc_expr *const scalar = &solid->stiffness[m][n];
            if (values[*scalar] == 0)
                *scalar = SMC_ZERO;
            else if (n < m && values[*scalar] == values[solid->stiffness[n][m]])
                *scalar = solid->stiffness[n][m];
        }
    }
}

static void find_matrices(search *job, smc_isotropic_solid *solid)
{
    smc_graph *const graph = job->graph;
    const smc_tensor identity = smc_tensor_identity(3), *const deformation = &job->deformation;
    job->gradient.shape = identity.shape;
    for (uint32_t k = 0; k < ENTRIES; k++)
        job->gradient.entries[k] = smc_leaf_of(graph, SMC_LEAF_FIELD, slot_of(k));
    job->deformation = smc_tensor_apply(graph, SMC_OP_ADD, &identity, &job->gradient);
    const smc_tensor transpose = smc_tensor_transpose(deformation);
    const smc_tensor cofactors = smc_tensor_cofactors(graph, deformation);
    const smc_tensor stretch = smc_tensor_contract(graph, deformation, &transpose);
    const smc_tensor cube = smc_tensor_contract(graph, &stretch, deformation);
    memcpy(solid->matrices[SMC_DEFORMATION], deformation->entries, sizeof *solid->matrices);
    memcpy(solid->matrices[SMC_COFACTORS], cofactors.entries, sizeof *solid->matrices);
    memcpy(solid->matrices[SMC_CUBE], cube.entries, sizeof *solid->matrices);
    memcpy(solid->left_stretch, stretch.entries, sizeof solid->left_stretch);
    solid->determinant = smc_tensor_determinant(graph, deformation);
    smc_expr *const by = job->multipliers;
    by[BY_ONE] = SMC_ONE;
    by[BY_I1] = smc_tensor_inner(graph, deformation, deformation);
    by[BY_J] = solid->determinant;
    by[BY_I2] = smc_tensor_inner(graph, &cofactors, &cofactors);
    by[BY_I1_SQUARED] = smc_multiply(graph, by[BY_I1], by[BY_I1]);
}

sumac_status smc_guess_isotropic_solid(smc_graph *graph, const smc_term *term,
                                       smc_isotropic_solid *solid, bool *is_found, smc_error *error)
{
    search job = {.graph = graph};
    smc_tensor stress = {.shape = smc_matrix_shape(3, 3)};
    for (uint32_t k = 0; k < ENTRIES; k++)
        stress.entries[k] = smc_negate(graph, term->load[slot_of(k)]);
    find_matrices(&job, solid);
    smc_expr roots[1 + MULTIPLIERS] = {stress.entries[FITTED_ENTRY]};
    memcpy(roots + 1, job.multipliers, sizeof job.multipliers);
    const smc_invariant_request request = {graph,   &job.gradient, &job.deformation,
                                           &stress, roots,         SMC_LENGTH(roots)};
    SMC_CHECK(smc_invariants_find(&request, &job.invariants, error));
    *is_found = job.invariants.count > 0;
    if (!*is_found)
        return SUMAC_OK;
    solid->is_singular_if_flat = job.invariants.is_singular_if_flat;
    find_scalars(&job, stress.entries[FITTED_ENTRY], solid);

    smc_residues residues = {0};
    SMC_CHECK(smc_residues_extend(&residues, graph, error));
    tidy_scalars(residues.values, solid);
    free(residues.values);
    return SUMAC_OK;
}
