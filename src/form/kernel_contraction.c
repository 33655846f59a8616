#include "form/kernel_contraction.h"

#include "base/memory.h"
#include "form/kernel_emit.h"
#include "form/residues.h"
#include "form/transform.h"

#include <string.h>

enum { MIN_SHARED_DIVISIONS = 3 };

typedef struct node_uses {
    uint32_t count, as_divisor;
    bool stays;
} node_uses;

typedef struct contraction {
    smc_graph *graph;
    node_uses *uses;
    smc_residues residues;
} contraction;

static bool is_delicate(smc_operation operation, uint32_t operand)
{
    switch (operation) {
    case SMC_OP_NEGATE:
    case SMC_OP_ADD:
    case SMC_OP_SUBTRACT:
    case SMC_OP_MULTIPLY:
    case SMC_OP_FMA:
        return false;
    case SMC_OP_DIVIDE:
        return operand == 1;
    case SMC_OP_SELECT:
        return operand == 0;
    default:
        return true;
    }
}

static void count_uses(const smc_graph *graph, const smc_expr *roots, size_t count, node_uses *uses)
{
    for (size_t k = 0; k < count; k++)
        uses[roots[k]].count++;
    for (smc_expr expr = graph->count; expr-- > 0;) {
        const smc_node *const node = &graph->nodes[expr];
        if (uses[expr].count == 0)
            continue;
        uses[expr].stays |= smc_is_known_to_host(graph, expr);
        for (uint32_t k = 0; k < smc_operand_count(node->operation); k++) {
            uses[node->operands[k]].count++;
            uses[node->operands[k]].stays |= uses[expr].stays || is_delicate(node->operation, k);
        }
        if (node->operation == SMC_OP_DIVIDE && !uses[expr].stays)
            uses[node->operands[1]].as_divisor++;
    }
}

static bool can_fuse(const contraction *job, smc_expr operand, smc_expr image)
{
    return job->uses[operand].count == 1 && !smc_is_known_to_host(job->graph, image) &&
           job->graph->nodes[image].operation == SMC_OP_MULTIPLY;
}

/* Of two products, the residues pick one. The nodes' numbers would depend on which kernels were
 * generated before, and on the order in which parameters were set. */
static smc_expr contract_sum(const contraction *job, smc_expr self, const smc_expr images[3])
{
    smc_graph *const graph = job->graph;
    const smc_node sum = graph->nodes[self];
    bool fuses[2];
    for (uint32_t k = 0; k < 2; k++)
        fuses[k] = can_fuse(job, sum.operands[k], images[k]);
    if (fuses[0] && fuses[1])
        for (uint32_t k = 0; k < 2; k++)
            fuses[k] =
                job->residues.values[sum.operands[k]] < job->residues.values[sum.operands[1 - k]];
    if (!fuses[0] && !fuses[1])
        return smc_graph_rebuild(graph, self, images);
    const smc_node product = graph->nodes[images[fuses[1]]];
    smc_expr factor = product.operands[0], addend = images[fuses[0]];
    if (sum.operation == SMC_OP_SUBTRACT && fuses[0])
        addend = smc_negate(graph, addend);
    else if (sum.operation == SMC_OP_SUBTRACT)
        factor = smc_negate(graph, factor);
    return smc_fma(graph, factor, product.operands[1], addend);
}

static smc_expr contract_node(void *data, smc_expr self, const smc_expr images[3])
{
    const contraction *const job = data;
    smc_graph *const graph = job->graph;
    const smc_node node = graph->nodes[self];
    if (job->uses[self].stays)
        return self;
    if (node.operation == SMC_OP_ADD || node.operation == SMC_OP_SUBTRACT)
        return contract_sum(job, self, images);
    if (node.operation == SMC_OP_DIVIDE &&
        job->uses[node.operands[1]].as_divisor >= MIN_SHARED_DIVISIONS)
        return smc_multiply(graph, images[0], smc_divide(graph, SMC_ONE, images[1]));
    return smc_graph_rebuild(graph, self, images);
}

sumac_status smc_contract(smc_graph *graph, const smc_expr *roots, size_t count, smc_expr *results,
                          smc_error *error)
{
    sumac_status status = SUMAC_OK;
    contraction job = {.graph = graph, .residues = {.blurs_supplies = true}};
    memmove(results, roots, count * sizeof *roots);
    SMC_TRY(SMC_NEW(error, job.uses, graph->count));
    SMC_TRY(smc_residues_extend(&job.residues, graph, error));
    count_uses(graph, results, count, job.uses);
    smc_graph_rewrite(graph, results, count, contract_node, &job, results);
done:
    free(job.uses);
    free(job.residues.values);
    return status;
}
