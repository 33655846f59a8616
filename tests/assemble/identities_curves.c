/* Identities on lines, and on curves and surfaces in a larger space. */
#include "assemble/identities.h"

#include <math.h>

static void bend_in_plane(double p[3])
{
    const double angle = p[0];
    p[0] = cos(angle);
    p[1] = sin(angle);
}

static void wind_into_helix(double p[3])
{
    p[2] = 0.5 * p[0];
    bend_in_plane(p);
}

static void warp_into_saddle(double p[3])
{
    p[2] = 0.4 * (p[0] * p[0] - p[1] * p[1]) + 0.3 * p[0];
}

static void check_moved(const char *name, sumac_cell_type type, void (*move)(double[3]))
{
    const mesh_edit edit = {.move = move, .reverses_every = 2};
    check_identities(name, edited(distorted_box(type, 4), edit));
}

int main(void)
{
    check_moved("tri6 in 3D", SUMAC_CELL_TRI6, warp_into_saddle);
    if (!tap_is_full())
        return finish();
    check_moved("tri3 in 3D", SUMAC_CELL_TRI3, warp_into_saddle);
    check_moved("quad4 in 3D", SUMAC_CELL_QUAD4, warp_into_saddle);
    check_moved("line2 in 2D", SUMAC_CELL_LINE2, bend_in_plane);
    check_moved("line3 in 2D", SUMAC_CELL_LINE3, bend_in_plane);
    check_moved("line3 in 3D", SUMAC_CELL_LINE3, wind_into_helix);
    check_box_identities(SUMAC_CELL_LINE2);
    check_box_identities(SUMAC_CELL_LINE3);
    return finish();
}
