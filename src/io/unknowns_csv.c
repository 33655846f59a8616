/* The list of unknowns, as CSV. A field's name is an identifier, so nothing needs quotes. */
#include "io/results.h"

#include "assemble/problem.h"
#include "io/chunked.h"

#include <inttypes.h>

enum { LINES_A_CHUNK = 8192 };

static sumac_status format_unknowns(const void *data, const smc_range *range, smc_chunk *chunk)
{
    const sumac_problem *const problem = data;
    const int64_t *const numbers = sumac_mesh_node_numbers(problem->mesh);
    const double *const coordinates = sumac_mesh_coordinates(problem->mesh);
    for (size_t unknown = range->begin; unknown < range->end; unknown++) {
        const char *field = NULL;
        int64_t node = 0;
        int32_t component = 0, is_fixed = 0;
        /* For an unknown in range this only reads, so threads may share the problem. */
        SMC_CHECK(
            sumac_problem_unknown(problem, (int64_t)unknown, &field, &node, &component, &is_fixed));
        const double *const x = &coordinates[3 * node];
        smc_chunk_add(chunk, "%zu,%" PRId64 ",%s,%" PRId32 ",%.17g,%.17g,%.17g,%" PRId32 "\n",
                      unknown + 1, numbers[node], field, component, x[0], x[1], x[2], is_fixed);
    }
    return SUMAC_OK;
}

sumac_status smc_write_unknowns_csv(smc_pending_file *file, const sumac_problem *problem,
                                    smc_error *error)
{
    (void)fputs("dof,node,field,component,x,y,z,fixed\n", file->stream);
    return smc_write_chunked(file, (size_t)sumac_problem_unknown_count(problem), LINES_A_CHUNK,
                             format_unknowns, problem, error);
}
