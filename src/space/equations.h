/* Linear constraints on unknowns: u[slave] = sum of weight * u[master], plus a gap. */
#ifndef SUMAC_SPACE_EQUATIONS_H
#define SUMAC_SPACE_EQUATIONS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct smc_master {
    uint32_t unknown;
    double weight;
} smc_master;

typedef struct smc_equation {
    uint32_t slave;
    uint32_t master_count;
    size_t first_master; /* they are distinct and ascending, and none has a weight of 0 */
    double gap;
    bool is_mutual; /* as periodicity is: any of its unknowns may be made the slave */
} smc_equation;

/* Starts zeroed. */
typedef struct smc_equations {
    smc_equation *list;
    size_t count, capacity;
    smc_master *masters;
    size_t master_count, master_capacity;
} smc_equations;

/* Takes `equation.master_count` masters, in any order and perhaps repeated. */
sumac_status smc_equations_add(smc_equations *equations, smc_equation equation,
                               const smc_master *masters, smc_error *error);

/* Drops all but the first `count`. */
void smc_equations_truncate(smc_equations *equations, size_t count);
void smc_equations_release(smc_equations *equations);

static inline const smc_master *smc_masters_of(const smc_equations *equations,
                                               const smc_equation *equation)
{
    return equations->masters + equation->first_master;
}

/* By unknown, and then by weight. */
int smc_compare_masters(const void *first, const void *second);

/* Gives the equations in an order that depends only on what they say, by slave first. Release the
 * copy with free(). */
sumac_status smc_equations_sort(const smc_equations *equations, smc_equation **sorted,
                                smc_error *error);

#endif
