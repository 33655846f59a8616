/* The kernels and stock forms that the build copies into the library. */
#ifndef SUMAC_BASE_EMBEDDED_H
#define SUMAC_BASE_EMBEDDED_H

typedef struct smc_embedded_file {
    const char *path; /* from the top of the source tree: "kernels/real.cl" */
    const char *text;
} smc_embedded_file;

/* Ends with a null path. */
extern const smc_embedded_file smc_embedded_files[];

/* NULL if there is no such file. */
const char *smc_embedded_text(const char *path);

#endif
