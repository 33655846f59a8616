/* No tuning of the CPU shapes changes a bit. */
#include "assemble/bits.h"
#include "device/device.h"

static const char *const few[] = {"shape=cpu tile-size=7 lanes=2 layout=csr", NULL};

static const char *const many[] = {"shape=cpu tile-size=1 lanes=1 state=compact",
                                   "shape=cpu tile-size=7 lanes=2 layout=csr",
                                   "shape=cpu tile-size=1000000 lanes=8 state=full",
                                   "shape=cpu tile-size=100 lanes=16",
                                   "shape=cpu strategy=rank lanes=16 layout=csr line-length=1",
                                   "shape=cpu strategy=globalnz lanes=2 layout=csr state=compact",
                                   NULL};

static const char *const numberings[] = {"shape=cpu", "shape=cpu numbering=sumac", NULL};

static const char *const layouts[] = {"shape=cpu", "shape=cpu numbering=sumac",
                                      "shape=cpu lanes=4 layout=csr", "shape=cpu lanes=1", NULL};

/* Threads share out rows in long runs, so only a large mesh gives each of them some. */
static void check_threads(const char *options)
{
    sumac_mesh *const mesh = distorted_box(SUMAC_CELL_TET4, 24);
    sumac_problem *const problem = rich_problem(mesh, RICH_HEAT);
    setenv("SUMAC_THREADS", "1", 1);
    host_system expected = assemble_problem(problem, options);
    setenv("SUMAC_THREADS", "7", 1);
    host_system system = assemble_problem(problem, options);
    unsetenv("SUMAC_THREADS");
    tap_ok(same_bits(&system, &expected), "one thread or seven: %s", options);
    release_system(&system);
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* With so small a cache, a small K takes many tiles and is streamed. The box's cells come in rows,
 * so the cells of some packs share nodes and those of others do not. */
static void check_small_cache(sumac_cell_type type, const char *const *schedules)
{
    require(smc_device_require(test_context(), SMC_DOUBLE));
    smc_device_traits *const traits = &test_context()->device->traits, real = *traits;
    traits->cache_bytes = traits->unit_cache_bytes = 64 << 10;
    check_schedules("a small cache", distorted_box(type, 8), RICH_ELASTICITY, schedules);
    *traits = real;
}

int main(void)
{
    check_schedules("tet4", oracle_mesh("tet4"), RICH_ELASTICITY, tap_is_full() ? many : few);
    check_small_cache(SUMAC_CELL_TET4, tap_is_full() ? layouts : numberings);
    check_threads("strategy=tiled");
    if (!tap_is_full())
        return finish();
    check_schedules("hex8", oracle_mesh("hex8"), RICH_HEAT, many);
    check_schedules("tri6", oracle_mesh("tri6"), RICH_CRYSTAL, many);
    check_schedules("quad4", oracle_mesh("quad4"), RICH_FLOW, many);
    check_small_cache(SUMAC_CELL_QUAD9, layouts);
    check_schedules("a tile with wide codes", distorted_box(SUMAC_CELL_TET4, 17), RICH_ELASTICITY,
                    (const char *[]){"shape=cpu tile-size=1000000", NULL});
    check_threads("shape=gpu");
    check_threads("strategy=rank");
    check_threads("strategy=globalnz");
    return finish();
}
