/* Long runs of records that are alike are read on several threads. That is only ever an attempt: it
 * stops before the first record that is different or faulty, and leaves that one, and any message,
 * to the reader of single records. */
#ifndef SUMAC_IO_GMSH_RUNS_H
#define SUMAC_IO_GMSH_RUNS_H

#include "io/gmsh_scanner.h"

/* A run is worth trying after every so many single records. */
enum { SMC_GMSH_RUN_INTERVAL = 64 };

/* A run is read in batches, whose records count from 0. */
typedef struct smc_gmsh_run {
    size_t record_bytes; /* of the record before it; exact for binary data */
    bool is_certain;     /* only a fault can end it early */
    void *data;
    sumac_status (*reserve)(void *data, size_t count);
    /* Called from several threads, with scanners of their own. False for an unfit record. */
    bool (*read)(const void *data, smc_gmsh_scanner *scanner, size_t record);
    /* Takes the batch's first records, which were all read. */
    sumac_status (*keep)(void *data, size_t count);
} smc_gmsh_run;

/* Moves past at most `most` records, and returns how many. */
int64_t smc_gmsh_read_run(smc_gmsh_scanner *scanner, const smc_gmsh_run *run, int64_t most);

#endif
