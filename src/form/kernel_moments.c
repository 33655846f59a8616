#include "form/kernel_moments.h"

static smc_expr coefficient(const smc_tangent *tangent, uint32_t i, uint32_t j, uint32_t pair)
{
    return tangent->entries[i][pair / SMC_TANGENT_SLOTS][j][pair % SMC_TANGENT_SLOTS];
}

static uint32_t mirror_of(uint32_t pair)
{
    return pair % SMC_TANGENT_SLOTS * SMC_TANGENT_SLOTS + pair / SMC_TANGENT_SLOTS;
}

/* Compares the coefficients that a pair meets with another's, or with zero. */
static bool meet_the_same(const smc_tangent *tangent, uint32_t pair, uint32_t other)
{
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t j = 0; j < 3; j++)
            if (coefficient(tangent, i, j, pair) !=
                (other == SMC_NO_MOMENT ? SMC_ZERO : coefficient(tangent, i, j, other)))
                return false;
    return true;
}

/* The first of the pairs that meet the same coefficients, taking each with its mirror image. */
static uint32_t find_moment(const smc_tangent *tangent, uint32_t pair)
{
    if (meet_the_same(tangent, pair, SMC_NO_MOMENT))
        return SMC_NO_MOMENT;
    for (uint32_t other = 0;; other++) {
        if (meet_the_same(tangent, pair, other))
            return other;
        if (meet_the_same(tangent, pair, mirror_of(other)))
            return mirror_of(other);
    }
}

static void list_coefficient(smc_expr value, smc_moments *moments)
{
    uint32_t seen = 0;
    while (seen < moments->coefficient_count && moments->factors[seen] != value)
        seen++;
    if (seen == moments->coefficient_count && value != SMC_ZERO)
        moments->factors[moments->coefficient_count++] = value;
}

void smc_moments_find(const smc_tangent *tangent, smc_moments *moments)
{
    bool is_used[SMC_TANGENT_SLOTS] = {false};
    *moments = (smc_moments){.tangent = tangent};
    for (uint32_t pair = 0; pair < SMC_SLOT_PAIRS; pair++) {
        moments->moment_of[pair] = find_moment(tangent, pair);
        if (moments->moment_of[pair] != SMC_NO_MOMENT)
            is_used[pair / SMC_TANGENT_SLOTS] = is_used[pair % SMC_TANGENT_SLOTS] = true;
    }
    for (uint32_t pair = 0; pair < SMC_SLOT_PAIRS; pair++)
        for (uint32_t k = 0; k < 3 * 3; k++)
            list_coefficient(coefficient(tangent, k / 3, k % 3, pair), moments);
    moments->factor_count = moments->coefficient_count;
    for (uint32_t slot = 0; slot < SMC_TANGENT_SLOTS; slot++) {
        if (!is_used[slot])
            continue;
        moments->slots[moments->slot_count++] = slot;
        for (uint32_t k = 0; slot >= SMC_SLOTS && k < 3; k++)
            moments->factors[moments->factor_count++] = tangent->rows[slot - SMC_SLOTS][k];
    }
}

uint32_t smc_moments_cost(const smc_moments *moments)
{
    uint32_t cost = 0;
    for (uint32_t pair = 0; pair < SMC_SLOT_PAIRS; pair++) {
        cost += moments->moment_of[pair] != SMC_NO_MOMENT;
        for (uint32_t k = 0; moments->moment_of[pair] == pair && k < 3 * 3; k++)
            cost += coefficient(moments->tangent, k / 3, k % 3, pair) != SMC_ZERO;
    }
    return cost;
}

void smc_moments_add(const smc_moments *moments, smc_graph *graph, const smc_expr *test,
                     const smc_expr *trial, smc_expr *sums)
{
    for (uint32_t s = 0; s < SMC_TANGENT_SLOTS; s++)
        for (uint32_t t = s; t < SMC_TANGENT_SLOTS; t++) {
            const uint32_t upper = moments->moment_of[s * SMC_TANGENT_SLOTS + t];
            const uint32_t lower =
                s < t ? moments->moment_of[t * SMC_TANGENT_SLOTS + s] : SMC_NO_MOMENT;
            if (upper == lower && upper != SMC_NO_MOMENT) {
                const smc_expr product = smc_multiply(graph, test[s], trial[t]);
                const smc_expr mirrored = smc_multiply(graph, test[t], trial[s]);
                sums[upper] = smc_add(graph, sums[upper], smc_add(graph, product, mirrored));
                continue;
            }
            if (upper != SMC_NO_MOMENT)
                sums[upper] = smc_fma(graph, test[s], trial[t], sums[upper]);
            if (lower != SMC_NO_MOMENT)
                sums[lower] = smc_fma(graph, test[t], trial[s], sums[lower]);
        }
}

/* The sum of the moments that one coefficient multiplies in value (i, j). */
static smc_expr sum_for(const smc_moments *moments, smc_graph *graph, const smc_expr *sums,
                        uint32_t i, uint32_t j, smc_expr wanted)
{
    smc_expr own[SMC_SLOT_PAIRS], total = SMC_ZERO;
    for (uint32_t pair = 0; pair < SMC_SLOT_PAIRS; pair++) {
        const bool counts =
            moments->moment_of[pair] == pair && coefficient(moments->tangent, i, j, pair) == wanted;
        own[pair] = counts ? sums[pair] : SMC_ZERO;
    }
    for (uint32_t pair = 0; pair < SMC_SLOT_PAIRS; pair++) {
        const uint32_t mirror = mirror_of(pair);
        if (pair <= mirror)
            total = smc_add(graph, total,
                            smc_add(graph, own[pair], pair < mirror ? own[mirror] : SMC_ZERO));
    }
    return total;
}

void smc_moments_apply(const smc_moments *moments, smc_graph *graph, const smc_expr *values,
                       const smc_expr *sums, uint32_t components, smc_expr *block)
{
    for (uint32_t k = 0; k < components * components; k++)
        for (uint32_t c = 0; c < moments->coefficient_count; c++) {
            const smc_expr sum =
                sum_for(moments, graph, sums, k / components, k % components, moments->factors[c]);
            block[k] = smc_fma(graph, values[c], sum, block[k]);
        }
}

bool smc_moments_favour_fluxes(const smc_moments *moments, uint32_t components)
{
    uint32_t products = 0;
    for (uint32_t pair = 0; pair < SMC_SLOT_PAIRS; pair++)
        products += moments->moment_of[pair] != SMC_NO_MOMENT;
    return components == 1 && products > 2 * SMC_SLOTS &&
           !smc_tangent_is_symmetric(moments->tangent);
}

void smc_moments_find_flux(const smc_moments *moments, smc_graph *graph, const smc_expr *values,
                           const smc_expr *test, smc_expr *flux)
{
    for (uint32_t t = 0; t < SMC_SLOTS; t++) {
        flux[t] = SMC_ZERO;
        for (uint32_t s = 0; s < SMC_SLOTS; s++)
            for (uint32_t c = 0; c < moments->coefficient_count; c++)
                if (moments->factors[c] ==
                    coefficient(moments->tangent, 0, 0, s * SMC_TANGENT_SLOTS + t))
                    flux[t] = smc_fma(graph, values[c], test[s], flux[t]);
    }
}
