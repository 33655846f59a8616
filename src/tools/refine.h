/* --refine, which every command that has a mesh takes. */
#ifndef SUMAC_TOOLS_REFINE_H
#define SUMAC_TOOLS_REFINE_H

#include "tools/command.h"

#define REFINE_OPTION                                                                              \
    {                                                                                              \
        .name = "refine", .value = "N", .help = "halve every edge N times"                         \
    }

/* Past this, even one line has more cells than 32 bits can number. */
enum { MAX_REFINEMENTS = 32 };

/* Replaces the mesh with its refinement. A failure leaves it as it was. */
static inline exit_status refine_mesh(const sumac_context *context, int32_t levels,
                                      sumac_mesh **mesh)
{
    sumac_mesh *fine = NULL;
    if (levels == 0)
        return SUCCEEDED;
    CHECK(outcome(context, sumac_mesh_refine(*mesh, levels, &fine)));
    sumac_mesh_destroy(*mesh);
    *mesh = fine;
    return SUCCEEDED;
}

#endif
