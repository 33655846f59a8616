/* The functions that kernels/form_element.cl declares. */
#ifndef SUMAC_FORM_KERNEL_FUNCTIONS_H
#define SUMAC_FORM_KERNEL_FUNCTIONS_H

#include "form/kernel_emit.h"

/* Writes form_state() and form_block(), and sets the source's state size, parts and symmetry. */
sumac_status smc_emit_matrix(smc_emitter *emitter);

/* Writes form_load(). */
sumac_status smc_emit_load(smc_emitter *emitter);

#endif
