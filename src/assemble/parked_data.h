/* A fused plan in worksets may park its arrays at the nodes on the host, if the device has little
 * room and cannot read them there. Each workset then carries a copy of its own nodes' values, and
 * the host does what kernels would to set them. */
#ifndef SUMAC_ASSEMBLE_PARKED_DATA_H
#define SUMAC_ASSEMBLE_PARKED_DATA_H

#include "assemble/placing.h"

/* Decides, given the bytes of those arrays. */
bool smc_planner_parks_data(const smc_planner *planner, uint64_t bytes);

/* These wait for the queue. They are smc_place_numbers() and smc_data_find_increments(). */
sumac_status smc_parked_place(const smc_form_plan *plan, const smc_numbers *numbers,
                              const smc_destination *to);
sumac_status smc_parked_find_increments(const smc_form_plan *plan, const smc_buffer *prescribed);

/* Renews the worksets' copies of an array, or with NULL of all. */
void smc_parked_refresh(const smc_form_plan *plan, const smc_buffer *array);

#endif
