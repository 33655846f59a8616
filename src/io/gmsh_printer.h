/* The values of an MSH file, written one after another as text or as binary data. The stream
 * remembers a failed write until it is closed. */
#ifndef SUMAC_IO_GMSH_PRINTER_H
#define SUMAC_IO_GMSH_PRINTER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct smc_gmsh_printer {
    FILE *stream;
    bool is_binary;
    const char *separator; /* goes before the next value in text */
} smc_gmsh_printer;

/* Long loops ask, so that a full disk or an interrupt ends them at once. */
bool smc_gmsh_is_sound(const smc_gmsh_printer *out);

/* Values by their type in binary data. Reals need the C locale. */
void smc_gmsh_put_int(smc_gmsh_printer *out, int32_t value);
void smc_gmsh_put_size(smc_gmsh_printer *out, int64_t value);
void smc_gmsh_put_reals(smc_gmsh_printer *out, const double *values, size_t count);
void smc_gmsh_end_record(smc_gmsh_printer *out);

/* "$Name", and "$EndName" after values. */
void smc_gmsh_put_header(smc_gmsh_printer *out, const char *name);
void smc_gmsh_put_footer(smc_gmsh_printer *out, const char *name);

#endif
