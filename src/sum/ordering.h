/* An order of a connectivity's rows in which neighbours lie close, found without coordinates. */
#ifndef SUMAC_SUM_ORDERING_H
#define SUMAC_SUM_ORDERING_H

#include "space/numbering.h"
#include "sum/connectivity.h"

sumac_status smc_connectivity_order(const sumac_connectivity *connectivity, smc_numbering **order);

#endif
