/* Gives values banks of local memory, so that neither the work-items that write them together nor
 * those that read them together collide. */
#ifndef SUMAC_SUM_BANKS_H
#define SUMAC_SUM_BANKS_H

#include "base/error.h"

#include <stddef.h>

/* GPUs serve this many doubles at once, if no two lie in one bank. */
enum { SMC_BANK_BITS = 4, SMC_BANKS = 1 << SMC_BANK_BITS };

/* One access by up to SMC_BANKS work-items. */
typedef struct smc_access {
    uint32_t taken;             /* a bit for each bank */
    uint32_t values[SMC_BANKS]; /* by bank, where taken */
} smc_access;

/* Value v is written by access v / SMC_BANKS. Starts zeroed, and is reused from tile to tile. */
typedef struct smc_banking {
    smc_access *accesses; /* the writes, then the reads */
    uint32_t *reads;      /* by value */
    uint8_t *banks;       /* by value: the result */
    size_t write_count, access_capacity, read_capacity, bank_capacity;
} smc_banking;

sumac_status smc_banking_start(smc_banking *banking, size_t write_count, size_t read_count,
                               smc_error *error);

/* At most once for a value, and SMC_BANKS times for a read. Earlier values may change banks. */
void smc_banking_add(smc_banking *banking, uint32_t value, uint32_t read);

/* Gives the values that nothing reads the banks that are left. */
void smc_banking_finish(smc_banking *banking);
void smc_banking_release(smc_banking *banking);

#endif
