/* What solves a system where the options leave that open. No choice depends on the device. */
#ifndef SUMAC_SOLVE_CHOICE_H
#define SUMAC_SOLVE_CHOICE_H

#include "solve/preconditioner.h"

typedef struct smc_attempt {
    smc_method_name method;
    smc_preconditioner_name preconditioner;
    int64_t patience;       /* the iterations after which it gives way, or 0 */
    uint32_t least_restart; /* or 0 */
} smc_attempt;

enum { SMC_MAX_ATTEMPTS = 3 };

/* Each is made if the one before it fails. */
typedef struct smc_attempts {
    uint32_t count;
    smc_attempt list[SMC_MAX_ATTEMPTS];
} smc_attempts;

smc_preconditioner_name smc_default_preconditioner(const sumac_operator *op);
smc_attempts smc_choose_attempts(const sumac_operator *op, const smc_solver_choices *choices);

#endif
