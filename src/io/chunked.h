/* Long text files, formatted by all the threads a few chunks at a time and written in order. */
#ifndef SUMAC_IO_CHUNKED_H
#define SUMAC_IO_CHUNKED_H

#include "base/parallel.h"
#include "io/pending_file.h"

typedef struct smc_chunk smc_chunk;

/* Formats in the C locale. A failed allocation is reported once the chunk is complete. */
void smc_chunk_add(smc_chunk *chunk, const char *format, ...) SMC_PRINTF(2, 3);

/* Adds the lines of the range's items. It runs on any thread. */
typedef sumac_status smc_chunk_formatter(const void *data, const smc_range *range,
                                         smc_chunk *chunk);

/* Ends the file with `count` items, in chunks of `grain`, and finishes it. */
sumac_status smc_write_chunked(smc_pending_file *file, size_t count, size_t grain,
                               smc_chunk_formatter *format, const void *data, smc_error *error);

#endif
