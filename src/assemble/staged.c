#include "assemble/staged.h"

#include "assemble/block_sum.h"
#include "base/memory.h"
#include "linalg/vector.h"

typedef struct integral {
    smc_stage *stage;
    bool is_constrained; /* F needs some of its matrices */
} integral;

struct smc_staged {
    size_t count;
    integral *integrals; /* in the order of summation, and as the sum's sources */
    smc_block_sum *sum;
};

/* What is needed only while planning. The arrays are as the plan's integrals. */
typedef struct draft {
    smc_planner *planner;
    smc_domain_items domains[SMC_DOMAINS];
    size_t list_count;
    smc_contributions *contributions;
    smc_block_source *sources;
} draft;

void smc_staged_destroy(smc_staged *staged)
{
    if (!staged)
        return;
    for (size_t k = 0; k < staged->count; k++)
        smc_stage_destroy(staged->integrals[k].stage);
    smc_block_sum_destroy(staged->sum);
    free(staged->integrals);
    free(staged);
}

static sumac_status create_terms(const smc_planner *planner, const smc_items *items,
                                 smc_rule_terms *terms)
{
    const smc_domain domain = items->regions->domain;
    const sumac_cell_type types[2] = {items->sides[0].type, items->sides[1].type};
    return smc_planner_create_terms(planner, domain, types,
                                    smc_planner_degree(planner, domain, types[0]),
                                    planner->problem->state != NULL, terms);
}

static sumac_status add_integral(const draft *job, smc_items *items)
{
    sumac_status status = SUMAC_OK;
    smc_planner *const planner = job->planner;
    smc_staged *const staged = planner->plan->staged;
    smc_contributions *const found = &job->contributions[staged->count];
    integral *const own = &staged->integrals[staged->count];
    smc_rule_terms terms = {0};
    SMC_TRY(create_terms(planner, items, &terms));
    SMC_TRY(smc_contributions_find(planner, &terms, items, found));
    if (items->count == 0) {
        smc_contributions_release(found);
        goto done;
    }
    const smc_integral_request request = {.items = items,
                                          .terms = &terms,
                                          .wants_matrices =
                                              !planner->plan->base.choices.is_vector_only,
                                          .chosen_count = found->constrained_count,
                                          .chosen = found->constrained};
    smc_block_source *const source = &job->sources[staged->count++];
    own->is_constrained = found->constrained_count > 0;
    SMC_TRY(smc_stage_create_integral(planner, &request, &own->stage));
    *source = (smc_block_source){items, found, smc_stage_layout_of(own->stage)};
done:
    smc_rule_terms_release(&terms);
    return status;
}

static sumac_status plan_integrals(draft *job)
{
    smc_planner *const planner = job->planner;
    SMC_CHECK(SMC_NEW(planner->error, planner->plan->staged, 1));
    smc_staged *const staged = planner->plan->staged;
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        if (smc_binding_has_integral(&planner->binding, domain))
            SMC_CHECK(smc_domain_items_create(planner, domain, &job->domains[domain]));
        job->list_count += job->domains[domain].count;
    }
    SMC_CHECK(SMC_NEW(planner->error, staged->integrals, job->list_count));
    SMC_CHECK(SMC_NEW(planner->error, job->contributions, job->list_count));
    SMC_CHECK(SMC_NEW(planner->error, job->sources, job->list_count));
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
        for (size_t k = 0; k < job->domains[domain].count; k++)
            SMC_CHECK(add_integral(job, &job->domains[domain].lists[k]));
    return smc_block_sum_create(planner, job->sources, staged->count, &staged->sum);
}

sumac_status smc_planner_add_stages(smc_planner *planner)
{
    draft job = {.planner = planner};
    const sumac_status status = plan_integrals(&job);
    for (size_t k = 0; job.contributions && k < job.list_count; k++)
        smc_contributions_release(&job.contributions[k]);
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
        smc_domain_items_release(&job.domains[domain]);
    free(job.contributions);
    free(job.sources);
    return status;
}

sumac_status smc_staged_assemble(const smc_staged *staged, sumac_matrix *matrix,
                                 sumac_vector *vector)
{
    for (size_t k = 0; k < staged->count; k++) {
        const integral *const own = &staged->integrals[k];
        smc_span matrices = {0}, vectors = {0};
        if (matrix || (vector && own->is_constrained))
            matrices = smc_block_sum_matrices(staged->sum, k);
        if (vector)
            vectors = smc_block_sum_vectors(staged->sum, k);
        if (matrices.bytes > 0 || vectors.bytes > 0)
            SMC_CHECK(smc_stage_run_integral(own->stage, matrices, !matrix, vectors));
    }
    if (vector)
        SMC_CHECK(smc_block_sum_vector(staged->sum, smc_vector_span(vector)));
    return matrix ? smc_block_sum_matrix(staged->sum, smc_matrix_span(matrix)) : SUMAC_OK;
}
