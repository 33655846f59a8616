/* Recovery, probes and reactions, in one program so that it is linked once. */
#include "post/fixture.h"

#include "support/faults.h"

static long run_with_faults(sumac_context *context, uint64_t *digest)
{
    long failures = 0;
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    study own = {0};
    double flux[2], u[9] = {0, 1, 2, 3, 5, 7, 11, 13, 17};
    const char text[] = "field u : scalar\nparam idle = 0, k = 1\nresidual idle * test(u)\n"
                        "flux = k * grad(u) * sin(x) / x\noutput flux";
    tap_require(sumac_mesh_create_box(context, SUMAC_CELL_TRI6, (int64_t[]){1, 1}, &mesh), context);
    tap_require(sumac_form_parse(context, text, "faults", &form), context);
    tap_require(sumac_problem_create(mesh, form, &own.problem), context);
    tap_require(give(own.problem, "k=if(x<y,2,3); fix u=0@xmin"), context);
    tap_require(sumac_plan_create(own.problem, NULL, &own.plan), context);
    tap_require(sumac_plan_create_vector(own.plan, &own.state), context);
    tap_require(sumac_vector_write(own.state, u, 9), context);
    fault_start();
    PERSIST(sumac_results_create(own.problem, own.plan, &own.results));
    PERSIST(sumac_results_update(own.results, own.state));
    PERSIST(sumac_results_probe(own.results, (double[]){-1e-8, 0.3, 0}, "flux", flux, 2));
    PERSIST(sumac_results_copy(own.results, "u", u, 9));
    fault_digest(digest, u, sizeof u);
    PERSIST(sumac_results_reaction(own.results, "u", "xmin", u, 1));
    fault_digest(digest, flux, sizeof flux);
    end_study(&own);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return failures;
}

int main(void)
{
    test_recovery();
    test_probes();
    test_reactions();
    fault_sweep("results", run_with_faults, 7);
    return finish();
}
