/* Loading, using and saving tuning, when any one allocation fails. */
#include "base/file.h"
#include "support/faults.h"
#include "support/tap.h"

#include <stdlib.h>
#include <string.h>

static void digest_file(const char *path, uint64_t *digest)
{
    smc_error error = {0};
    char *text = NULL;
    size_t size = 0;
    while (smc_file_read(path, &text, &size, &error) == SUMAC_ERROR_MEMORY)
        continue;
    fault_digest(digest, text, size);
    smc_error_release(&error);
    free(text);
}

static long tune_and_plan(sumac_context *context, uint64_t *digest)
{
    static const char text[] = "sumac-tuning 1\nfor use tile-size=2\nfor type=hex8 use lanes=1\n";
    const char *const path = tap_write_file(tap_scratch_path("a.tuning"), text, strlen(text));
    long failures = 0;
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    int64_t entries = 0;
    PERSIST(sumac_mesh_create_box(context, SUMAC_CELL_LINE2, (const int64_t[]){5}, &mesh));
    PERSIST(sumac_form_parse(context, "field u : scalar\nresidual u * test(u)", "mass", &form));
    PERSIST(sumac_problem_create(mesh, form, &problem));
    fault_start();
    PERSIST(sumac_context_load_tuning(context, path));
    PERSIST(sumac_problem_save_tuning(problem, NULL, "tile-size=3"));
    PERSIST(sumac_plan_estimate(problem, NULL, NULL, &entries, NULL));
    fault_digest(digest, &entries, sizeof entries);
    digest_file(path, digest);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return failures;
}

int main(void)
{
    fault_sweep("tuning", tune_and_plan, 3);
    return tap_done();
}
