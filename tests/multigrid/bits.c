/* The default solve has the same bits on every device and host. After a deliberate change of the
 * arithmetic, copy the new checksums here from the test's log. */
#include "base/memory.h"
#include "device/device.h"
#include "multigrid/fixture.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Large enough that the set-up's loops have several ranges. */
static const struct {
    bool is_quick;
    uint64_t checksum;
    recipe made_of;
} cases[] = {
    {true, 0x259b8db4b2d66c89, {"poisson", SUMAC_CELL_HEX8, {27, 28, 29}, .held = "xmin"}},
    {true,
     0x2631edcba7a0df93,
     {"elasticity", SUMAC_CELL_TET4, {14, 15, 16}, "xmin", .settings = "E=3 nu=0.3"}},
    {false,
     0xf7f6d070141e7247,
     {"elasticity", SUMAC_CELL_TET10, {7, 8, 9}, "xmin", .settings = "E=3 nu=0.3"}},
    {false, 0x633361a910e589e9, {"poisson", SUMAC_CELL_TRI3, {24, 25}, "xmin", .order = 3}},
};

static void check_solution(size_t k, const sample *system, const char *options, const char *variant)
{
    sample_iterations(system, options);
    const uint64_t checksum = checksum_of(system->x);
    tap_ok(checksum == cases[k].checksum, "%s on %s, %s: 0x%016" PRIx64, cases[k].made_of.form,
           sumac_cell_type_name(cases[k].made_of.type), variant, checksum);
}

static void check_plan(size_t k, const char *options)
{
    recipe made_of = cases[k].made_of;
    made_of.options = options;
    sample system = system_create(&made_of);
    check_solution(k, &system, NULL, options);
    sample_destroy(&system);
}

static void check_threads(size_t k, const sample *system)
{
    const char *const given = getenv("SUMAC_THREADS");
    char saved[16];
    (void)snprintf(saved, sizeof saved, "%s", given ? given : "");
    (void)setenv("SUMAC_THREADS", "1", 1);
    check_solution(k, system, NULL, "one thread");
    (void)setenv("SUMAC_THREADS", "7", 1);
    check_solution(k, system, NULL, "seven threads");
    (void)setenv("SUMAC_THREADS", saved, 1);
}

/* As for a device with memory of its own, from which the set-up must fetch the matrix. */
static void check_separate_memory(size_t k, const sample *system)
{
    smc_device_traits *const traits = &sample_context->device->traits, saved = *traits;
    traits->shares_host_memory = false;
    check_solution(k, system, NULL, "separate memory");
    *traits = saved;
}

void test_bits(void)
{
    for (size_t k = 0; k < SMC_LENGTH(cases); k++) {
        if (!cases[k].is_quick && !tap_is_full())
            continue;
        sample system = system_create(&cases[k].made_of);
        check_solution(k, &system, "shape=cpu", "the CPU's shape");
        check_solution(k, &system, "shape=gpu", "the GPU's shape");
        check_threads(k, &system);
        check_separate_memory(k, &system);
        sample_destroy(&system);
        check_plan(k, "numbering=sumac");
        if (tap_is_full() && cases[k].is_quick)
            check_plan(k, "layout=csr");
    }
}
