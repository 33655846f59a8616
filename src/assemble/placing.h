/* Copies numbers, from the host or the device, into one of a plan's arrays. */
#ifndef SUMAC_ASSEMBLE_PLACING_H
#define SUMAC_ASSEMBLE_PLACING_H

#include "assemble/form_data.h"

/* Some columns of an array. */
typedef struct smc_destination {
    const smc_buffer *buffer;
    uint32_t width, column;
    const smc_buffer *rows; /* by place, or NULL for the same order */
} smc_destination;

/* Builds the kernel, and makes a stage for arrays of up to `largest_bytes`. */
sumac_status smc_placing_prepare(smc_form_plan *plan, size_t largest_bytes);

/* Allocates nothing. */
sumac_status smc_place_numbers(const smc_form_plan *plan, const smc_numbers *numbers,
                               const smc_destination *to);

#endif
