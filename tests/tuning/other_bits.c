/* `sumac tune` itself, on a driver under which every candidate seems to give other bits. */
#include "support/tap.h"

#include <stdio.h>
#include <unistd.h>

static uint64_t checksums_taken;

/* The linker gives these their names. */
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
__typeof__(sumac_vector_checksum) __wrap_sumac_vector_checksum;
int __real_main(int argc, char **argv);
int __wrap_main(void);

sumac_status __wrap_sumac_vector_checksum(const sumac_vector *vector, uint64_t *checksum)
{
    (void)vector;
    *checksum = checksums_taken++;
    return SUMAC_OK;
}

int __wrap_main(void)
{
    char words[][16] = {"sumac", "tune", "--form=poisson", "--type=tri3", "--cells=50", "--tuning"};
    char path[4096];
    char *arguments[] = {words[0], words[1], words[2], words[3], words[4], words[5], path, NULL};
    (void)snprintf(path, sizeof path, "%s", tap_scratch_path("a.tuning"));
    const int status = __real_main(7, arguments);
    tap_ok(status == 1 && checksums_taken == 2 && access(path, F_OK) != 0,
           "the first other checksum ends the search, and nothing is saved");
    return tap_done();
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
