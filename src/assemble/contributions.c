#include "assemble/contributions.h"

#include "base/memory.h"

/* Kinds are studied once for each region, or pair of regions. Those of one plus side form a chain,
 * whose links count from 1. */
typedef struct link {
    uint32_t minus_region, next;
} link;

typedef struct study {
    smc_planner *planner;
    const smc_rule_terms *terms;
    const smc_items *items;
    smc_contributions *found;
    size_t factor_count;
    smc_expr *factors; /* each term's load, and then its couplings */
    smc_expr *left;    /* what a region leaves of them */
    uint32_t *chains;  /* by region */
    link *links;       /* by kind */
    size_t link_capacity;
} study;

static sumac_status list_factors(study *job)
{
    const smc_rule_terms *const terms = job->terms;
    size_t count = 0;
    for (size_t t = 0; t < terms->count; t++)
        count += SMC_TEST_SLOTS + terms->terms[t].coupling_count;
    SMC_CHECK(SMC_NEW(job->planner->error, job->factors, count));
    SMC_CHECK(SMC_NEW(job->planner->error, job->left, count));
    for (size_t t = 0; t < terms->count; t++) {
        for (size_t slot = 0; slot < SMC_TEST_SLOTS; slot++)
            job->factors[job->factor_count++] = terms->terms[t].load[slot];
        for (size_t k = 0; k < terms->terms[t].coupling_count; k++)
            job->factors[job->factor_count++] = terms->terms[t].couplings[k].value;
    }
    return SUMAC_OK;
}

static smc_contribution summarise(const study *job)
{
    const smc_lowered_form *const form = &job->planner->binding.form;
    const smc_expr *left = job->left;
    smc_contribution kind = {0};
    for (size_t t = 0; t < job->terms->count; t++) {
        const smc_rule_term *const term = &job->terms->terms[t];
        for (uint32_t slot = 0; slot < SMC_TEST_SLOTS; slot++)
            if (*left++ != SMC_ZERO)
                kind.loads |= 1U << smc_field_of_slot(form, slot);
        for (size_t k = 0; k < term->coupling_count; k++)
            if (*left++ != SMC_ZERO)
                kind.columns[smc_field_of_slot(form, term->couplings[k].test)] |=
                    1U << smc_field_of_slot(form, term->couplings[k].trial);
    }
    return kind;
}

static sumac_status find_kind(study *job, uint32_t item, uint32_t *kind)
{
    smc_contributions *const found = job->found;
    const smc_item_side *const plus = &job->items->sides[0];
    const smc_item_side *const minus = &job->items->sides[smc_items_side_count(job->items) - 1];
    const smc_region_sample sample = {{plus->regions[item], minus->regions[item]},
                                      {plus->cells[item], minus->cells[item]}};
    uint32_t *const chain = &job->chains[sample.regions[0]];
    for (uint32_t next = *chain; next > 0; next = job->links[*kind].next) {
        *kind = next - 1;
        if (job->links[*kind].minus_region == sample.regions[1])
            return SUMAC_OK;
    }
    smc_error *const error = job->planner->error;
    SMC_CHECK(SMC_RESERVE(error, job->links, job->link_capacity, found->kind_count + 1));
    SMC_CHECK(SMC_RESERVE(error, found->kinds, found->kind_capacity, found->kind_count + 1));
    SMC_CHECK(smc_region_restrict(job->items->regions, &sample, job->factors, job->factor_count,
                                  &job->planner->plan->constants, job->left));
    *kind = (uint32_t)found->kind_count++;
    found->kinds[*kind] = summarise(job);
    job->links[*kind] = (link){sample.regions[1], *chain};
    *chain = *kind + 1;
    return SUMAC_OK;
}

static bool has_prescribed(const study *job, uint32_t item, uint32_t fields)
{
    const sumac_problem *const problem = job->planner->problem;
    for (uint32_t f = 0; job->planner->held && fields >> f; f++) {
        const smc_problem_field *const field = &problem->fields[f];
        uint32_t nodes[SMC_MAX_ITEM_NODES];
        const uint32_t count =
            fields >> f & 1 ? smc_items_nodes(job->items, item, field->space, nodes) : 0;
        for (uint32_t a = 0; a < count; a++)
            if (job->planner->held[field->first_node + nodes[a]])
                return true;
    }
    return false;
}

sumac_status smc_contributions_find(smc_planner *planner, const smc_rule_terms *terms,
                                    smc_items *items, smc_contributions *found)
{
    sumac_status status = SUMAC_OK;
    const smc_choices *const choices = &planner->plan->base.choices;
    const bool wants_matrix = !choices->is_vector_only || choices->is_matrix_free;
    study job = {.planner = planner, .terms = terms, .items = items, .found = found};
    uint32_t kept = 0;
    *found = (smc_contributions){0};
    SMC_TRY(list_factors(&job));
    SMC_TRY(SMC_NEW(planner->error, job.chains, items->regions->count));
    SMC_TRY(SMC_RESERVE(planner->error, job.links, job.link_capacity, items->regions->count));
    SMC_TRY(SMC_NEW(planner->error, found->kind_of_item, items->count));
    SMC_TRY(SMC_NEW(planner->error, found->constrained, items->count));
    for (uint32_t item = 0; item < items->count; item++) {
        uint32_t kind = 0, columns = 0;
        SMC_TRY(find_kind(&job, item, &kind));
        for (uint32_t f = 0; f < planner->binding.form.field_count; f++)
            columns |= found->kinds[kind].columns[f];
        if (has_prescribed(&job, item, columns))
            found->constrained[found->constrained_count++] = kept;
        else if (!found->kinds[kind].loads && !(wants_matrix && columns))
            continue;
        found->kind_of_item[kept] = kind;
        smc_items_move(items, item, kept++);
    }
    items->count = kept;
done:
    free(job.factors);
    free(job.left);
    free(job.chains);
    free(job.links);
    return status;
}

void smc_contributions_release(smc_contributions *found)
{
    free(found->kinds);
    free(found->kind_of_item);
    free(found->constrained);
    *found = (smc_contributions){0};
}
