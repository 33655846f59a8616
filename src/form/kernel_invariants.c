#include "form/kernel_invariants.h"

#include "base/memory.h"
#include "form/residues.h"
#include "form/transform.h"

/* The graph's residues, and the same with another deformation in place of F. */
typedef struct probe {
    const smc_invariant_request *request;
    smc_residues plain, moved;
    smc_error *error;
} probe;

static sumac_status move(probe *job, const smc_tensor *deformation)
{
    smc_graph *const graph = job->request->graph;
    const smc_tensor identity = smc_tensor_identity(3);
    const smc_tensor gradient = smc_tensor_apply(graph, SMC_OP_SUBTRACT, deformation, &identity);
    SMC_CHECK(smc_residues_extend(&job->plain, graph, job->error));
    SMC_CHECK(smc_residues_extend(&job->moved, graph, job->error));
    for (uint32_t k = 0; k < smc_shape_size(gradient.shape); k++)
        job->moved.values[job->request->gradient->entries[k]] =
            job->plain.values[gradient.entries[k]];
    smc_residues_refresh(&job->moved, graph);
    return SUMAC_OK;
}

/* Cayley's (I - W)^-1 (I + W), for a skew W of three variables. */
static smc_tensor arbitrary_rotation(smc_graph *graph, uint32_t first_variable)
{
    smc_tensor plus = smc_tensor_identity(3);
    for (uint32_t k = 0; k < 3; k++) {
        const smc_expr variable = smc_leaf_of(graph, SMC_LEAF_VARIABLE, first_variable + k);
        plus.entries[k * 3 + (k + 1) % 3] = variable;
        plus.entries[(k + 1) % 3 * 3 + k] = smc_negate(graph, variable);
    }
    const smc_tensor minus = smc_tensor_transpose(&plus);
    const smc_tensor inverse = smc_tensor_inverse(graph, &minus);
    return smc_tensor_contract(graph, &inverse, &plus);
}

static sumac_status rotate(probe *job)
{
    smc_graph *const graph = job->request->graph;
    const smc_tensor left = arbitrary_rotation(graph, 0);
    const smc_tensor right = arbitrary_rotation(graph, 3);
    const smc_tensor half_turned = smc_tensor_contract(graph, &left, job->request->deformation);
    const smc_tensor turned = smc_tensor_contract(graph, &half_turned, &right);
    return move(job, &turned);
}

static bool is_invariant(const probe *job, smc_expr expr)
{
    return job->plain.values[expr] == job->moved.values[expr];
}

/* Lists none if there are too many. */
static void list_invariants(const probe *job, const uint8_t *marks, smc_invariants *invariants)
{
    for (smc_expr expr = 0; expr < job->moved.count; expr++) {
        const smc_expr *const operands = job->request->graph->nodes[expr].operands;
        if (!marks[expr] || !is_invariant(job, expr) ||
            (is_invariant(job, operands[0]) && is_invariant(job, operands[1]) &&
             is_invariant(job, operands[2])))
            continue;
        if (invariants->count == SMC_MAX_INVARIANTS) {
            invariants->count = 0;
            return;
        }
        invariants->nodes[invariants->count++] = expr;
    }
}

/* Among the marked nodes. A selection may be there to guard the division. */
static bool divides_by_zero(const smc_graph *graph, const uint8_t *marks, uint32_t count,
                            const uint32_t *values)
{
    bool divides = false;
    for (smc_expr expr = 0; expr < count; expr++) {
        const smc_node *const node = &graph->nodes[expr];
        if (!marks[expr])
            continue;
        if (node->operation == SMC_OP_SELECT)
            return false;
        divides |= node->operation == SMC_OP_DIVIDE && values[node->operands[1]] == 0;
        divides |= node->operation == SMC_OP_POW && values[node->operands[0]] == 0 &&
                   graph->nodes[node->operands[1]].value < 0;
    }
    return divides;
}

/* An invariant such as the squared norm of a strain has a double zero at F = I. The form keeps its
 * digits at tiny strains, and a derivative made of matrices that are all close to I would not. */
static sumac_status refuse_double_zeros(probe *job, smc_invariants *invariants)
{
    const smc_tensor identity = smc_tensor_identity(3);
    smc_expr slopes[SMC_MAX_INVARIANTS];
    smc_graph_differentiate(job->request->graph, invariants->nodes, invariants->count,
                            job->request->gradient->entries[0], slopes);
    SMC_CHECK(move(job, &identity));
    for (uint32_t k = 0; k < invariants->count; k++)
        if (job->moved.values[invariants->nodes[k]] == 0 && job->moved.values[slopes[k]] == 0)
            invariants->count = 0;
    return SUMAC_OK;
}

sumac_status smc_invariants_find(const smc_invariant_request *request, smc_invariants *invariants,
                                 smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_graph *const graph = request->graph;
    probe job = {.request = request, .error = error};
    uint8_t *marks = NULL;
    *invariants = (smc_invariants){0};
    const smc_expr stress_size = smc_tensor_inner(graph, request->stress, request->stress);
    SMC_TRY(rotate(&job));
    if (!is_invariant(&job, stress_size))
        goto done;
    const uint32_t marked = graph->count;
    SMC_TRY(SMC_NEW(error, marks, marked));
    smc_graph_mark(graph, request->roots, request->root_count, marks);
    list_invariants(&job, marks, invariants);

    smc_tensor flat = *request->deformation;
    flat.entries[6] = flat.entries[7] = flat.entries[8] = SMC_ZERO;
    SMC_TRY(move(&job, &flat));
    invariants->is_singular_if_flat = divides_by_zero(graph, marks, marked, job.moved.values);
    SMC_TRY(refuse_double_zeros(&job, invariants));
done:
    free(marks);
    free(job.plain.values);
    free(job.moved.values);
    return status;
}
