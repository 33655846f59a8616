/* The default solver takes few iterations, whatever the size, the cells or the coefficients. */
#include "base/memory.h"
#include "multigrid/fixture.h"

#include <inttypes.h>
#include <string.h>

#define HEX SUMAC_CELL_HEX8
#define TET SUMAC_CELL_TET4
#define STEEL "E=210e9 nu=0.3"
#define INCLUSIONS "if(sin(9*x)*sin(9*y)*sin(9*z)>0.2,1e6,1)"

typedef struct rate_case {
    const char *name;
    int64_t most_iterations;
    recipe made_of;
} rate_case;

static const rate_case quick_cases[] = {
    {"flat cells", 17, {"poisson", HEX, {48, 8, 8}, .held = "ymin"}},
    {"long cells", 12, {"poisson", HEX, {3, 40, 40}, .held = "ymin"}},
    {"a tiny conductivity", 10, {"poisson", HEX, {12, 12, 12}, "xmin", .settings = "k=1e-60"}},
    {"a negative conductivity", 10, {"poisson", HEX, {12, 12, 12}, "xmin", .settings = "k=-2"}},
    {"elasticity", 14, {"elasticity", TET, {12, 12, 12}, "xmin", .settings = STEEL}},
    {"a slender beam", 18, {"elasticity", TET, {120, 3, 3}, "x<1e-9", STEEL, .length = 40}},
    {"a thin plate", 42, {"elasticity", TET, {2, 24, 24}, "y<1e-9", STEEL, .length = 0.03}},
};

static const rate_case full_cases[] = {
    {"triangles", 12, {"poisson", SUMAC_CELL_TRI3, {200, 200}, .held = "xmin"}},
    {"a line", 11, {"poisson", SUMAC_CELL_LINE2, {3000}, .held = "xmin"}},
    {"flat tetrahedra", 11, {"poisson", TET, {100, 10, 10}, .held = "ymin"}},
    {"stiff inclusions", 12, {"poisson", TET, {24, 24, 24}, "xmin", .settings = "k=" INCLUSIONS}},
    {"periodic sides", 10, {"poisson", HEX, {16, 16, 16}, "xmin", .is_periodic = true}},
    {"a mass matrix", 10, {"mass", TET, {12, 12, 12}, .held = NULL}},
    {"order 2", 12, {"poisson", TET, {12, 12, 12}, "xmin", .order = 2}},
    {"order 4", 16, {"poisson", SUMAC_CELL_QUAD4, {24, 24}, "xmin", .order = 4}},
    {"interior penalty",
     11,
     {"poisson-dg", SUMAC_CELL_TRI3, {32, 32}, NULL, "dirichlet=1", .order = 2}},
    {"larger elasticity", 15, {"elasticity", TET, {32, 32, 32}, "xmin", .settings = STEEL}},
    {"elastic hexahedra", 14, {"elasticity", HEX, {16, 16, 16}, "xmin", .settings = STEEL}},
    {"flat elastic hexahedra",
     26,
     {"elasticity", HEX, {6, 16, 16}, "y<1e-9", STEEL, .length = 0.05}},
    {"elastic tet10", 18, {"elasticity", SUMAC_CELL_TET10, {8, 8, 8}, "xmin", .settings = STEEL}},
    {"plane strain", 16, {"elasticity", SUMAC_CELL_TRI3, {96, 96}, "xmin", .settings = STEEL}},
    {"rubber", 42, {"elasticity", TET, {12, 12, 12}, "xmin", .settings = "E=1 nu=0.49"}},
    {"elastic inclusions",
     17,
     {"elasticity", TET, {16, 16, 16}, "xmin", .settings = "nu=0.3 E=" INCLUSIONS}},
    {"periodic elasticity",
     14,
     {"elasticity", TET, {12, 12, 12}, "xmin", STEEL, .is_periodic = true}},
    {"single precision", 6, {"poisson", HEX, {24, 24, 24}, "xmin", .options = "precision=single"}},
    {"elasticity in single precision",
     8,
     {"elasticity", TET, {10, 10, 10}, "xmin", STEEL, .options = "precision=single"}},
};

static bool took_first_choice(const sumac_solver *solver)
{
    const char *const name = sumac_solver_description(solver);
    return strstr(name, "CG with multigrid") == name && !strstr(name, "failed");
}

static void check_rate(const rate_case *tested)
{
    sample system = system_create(&tested->made_of);
    sumac_solver *const solver = sample_solver(&system, NULL);
    const int64_t iterations = solve_with(&system, solver);
    tap_ok(iterations <= tested->most_iterations && took_first_choice(solver),
           "%s: %" PRId64 " iterations of %s", tested->name, iterations,
           sumac_solver_description(solver));
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

/* A mapping moves no bytes on a CPU, but it is still a command. */
typedef struct traffic {
    double commands, bytes;
    int64_t allocations;
} traffic;

static traffic traffic_so_far(void)
{
    static const char *const ways[] = {"to host", "to device"};
    traffic all = {.allocations = sumac_context_counter(sample_context, SUMAC_COUNTER_ALLOCATIONS)};
    sumac_profile *profile = NULL;
    MUST(sumac_profile_create(sample_context, &profile));
    for (size_t k = 0; k < SMC_LENGTH(ways); k++) {
        const int32_t row = sumac_profile_find(profile, SUMAC_TABLE_TRANSFERS, ways[k]);
        all.commands +=
            sumac_profile_value(profile, SUMAC_TABLE_TRANSFERS, row, SUMAC_COLUMN_COUNT);
        all.bytes += sumac_profile_value(profile, SUMAC_TABLE_TRANSFERS, row, SUMAC_COLUMN_BYTES);
    }
    sumac_profile_destroy(profile);
    return all;
}

static void check_grid(sumac_cell_type type, int64_t n)
{
    enum { MOST_ITERATIONS = 16, MOST_BYTES_A_COMMAND = 64, MOST_OTHER_COMMANDS = 12 };
    sample system = system_create(
        &(recipe){"poisson", type, {n, n, n}, "boundary", .options = "numbering=sumac"});
    sumac_solver *const solver = sample_solver(&system, NULL);
    const int64_t iterations = solve_with(&system, solver);
    tap_ok(iterations <= MOST_ITERATIONS && took_first_choice(solver) &&
               sumac_solver_residual(solver) <= 1e-8,
           "%s grid of %" PRId64 ": %" PRId64 " iterations", sumac_cell_type_name(type), n,
           iterations);
    const traffic before = traffic_so_far();
    solve_with(&system, solver);
    const traffic after = traffic_so_far();
    const double commands = after.commands - before.commands, bytes = after.bytes - before.bytes;
    tap_ok(commands > 0 && commands <= (double)(iterations + MOST_OTHER_COMMANDS) &&
               bytes <= commands * MOST_BYTES_A_COMMAND && after.allocations == before.allocations,
           "once set up, it allocates nothing, and moves %.0f bytes in %.0f commands", bytes,
           commands);
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

void test_rates(void)
{
    for (int64_t n = 16; n <= (tap_is_full() ? 128 : 32); n *= 2)
        check_grid(HEX, n);
    for (int64_t n = 16; tap_is_full() && n <= 64; n *= 2)
        check_grid(TET, n);
    for (size_t k = 0; k < SMC_LENGTH(quick_cases); k++)
        check_rate(&quick_cases[k]);
    for (size_t k = 0; tap_is_full() && k < SMC_LENGTH(full_cases); k++)
        check_rate(&full_cases[k]);
}
