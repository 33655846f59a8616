/* Which rule a plan takes, and how rules are saved. Plans are only estimated, and build nothing. */
#include "assemble/meshes.h"
#include "base/file.h"
#include "device/device.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { PATH_BYTES = 4096, SAVERS = 4, SAVES = 12 };

static char path[PATH_BYTES];

static sumac_status load_rules(const char *rules)
{
    char text[1024];
    const int length = snprintf(text, sizeof text, "sumac-tuning 1\n%s", rules);
    return sumac_context_load_tuning(test_context(), tap_write_file(path, text, (size_t)length));
}

static sumac_problem *problem_on(sumac_cell_type type, int64_t divisions, const char *form,
                                 const char *data)
{
    sumac_mesh *const mesh = plain_box(type, divisions);
    sumac_problem *const problem = make_problem(mesh, form, data);
    sumac_mesh_destroy(mesh);
    return problem;
}

static sumac_problem *heat_on(int64_t cells)
{
    return problem_on(SUMAC_CELL_LINE2, cells, "poisson", "");
}

/* Destroys the problem. */
static bool takes(sumac_problem *problem, const char *options, const char *expected)
{
    uint64_t bytes = 0;
    smc_device_begin_estimate(test_context());
    sumac_plan *const plan = make_plan(problem, options);
    const bool is_same = strcmp(sumac_plan_tuning(plan), expected) == 0;
    if (!is_same)
        tap_note("it took '%s', not '%s'", sumac_plan_tuning(plan), expected);
    sumac_plan_destroy(plan);
    smc_device_end_estimate(test_context(), &bytes);
    sumac_problem_destroy(problem);
    return is_same;
}

static void test_sizes(void)
{
    require(load_rules("for cells=1000 use tile-size=3\nfor cells=10 use tile-size=1\n"
                       "for cells=100 use tile-size=9\nfor cells=100 use tile-size=2\n"));
    tap_ok(takes(heat_on(30), "", "tile-size=1") && takes(heat_on(60), "", "tile-size=2") &&
               takes(heat_on(500), "", "tile-size=3"),
           "the nearest size serves, and the last of equals");
    tap_ok(takes(heat_on(499), "", "tile-size=2") && takes(heat_on(4), "", ""),
           "no rule serves a mesh of less than half its size");
    require(load_rules("for cells=10 use lanes=1\nfor use lanes=2\n"));
    tap_ok(takes(heat_on(1000), "", "lanes=1") && takes(heat_on(1001), "", "lanes=2"),
           "past 100 times its size, a rule gives way to one for any size");
}

static void test_options(void)
{
    require(load_rules("for use lanes=2 tile-size=7\n"));
    tap_ok(takes(heat_on(9), "lanes=4", "tile-size=7"), "the caller's option beats the file's");
    tap_ok(takes(heat_on(9), "tuning=off", ""), "a plan can do without the file");
    require(load_rules("for use lanes=2\nfor use shape=gpu tile-size=7\n"));
    tap_ok(takes(heat_on(9), "", "shape=gpu tile-size=7") &&
               takes(heat_on(9), "shape=cpu", "lanes=2"),
           "sizes for one shape do not reach the other");
    tap_ok(load_rules("for use lanes=2\nfor use lanes=3\n") == SUMAC_ERROR_INPUT &&
               takes(heat_on(9), "", ""),
           "a damaged file leaves no rule, of its own or from before");
}

static sumac_status save(sumac_problem *problem, const char *choices)
{
    const sumac_status status = sumac_problem_save_tuning(problem, NULL, choices);
    sumac_problem_destroy(problem);
    return status;
}

static sumac_problem *plate(const char *form, const char *data)
{
    return problem_on(SUMAC_CELL_QUAD4, 4, form, data);
}

static void test_likeness(void)
{
    require(load_rules(""));
    require(save(plate("elasticity", "E=1; nu=0.3"), "tile-size=5"));
    tap_ok(takes(problem_on(SUMAC_CELL_QUAD4, 6, "plane-stress", "E=2; nu=0.1; force=[x,1]"), "",
                 "tile-size=5"),
           "tuning carries over to another form and mesh");
    tap_ok(takes(plate("poisson", ""), "", "") &&
               takes(problem_on(SUMAC_CELL_TRI3, 4, "elasticity", "E=1; nu=0.3"), "", "") &&
               takes(plate("elasticity", "E=1+x; nu=0.3"), "", "") &&
               takes(plate("neohookean", "E=1; nu=0.3; state u=[x,y]/9"), "", ""),
           "but not to other components, cells or kinds of term");
    static const char *const others[] = {"fusion=off", "strategy=rank", "precision=single",
                                         "results=vector", "quadrature=5"};
    for (size_t k = 0; k < SMC_LENGTH(others); k++)
        tap_ok(takes(plate("elasticity", "E=1; nu=0.3"), others[k], ""), "nor to %s", others[k]);
}

static size_t count_in_file(const char *part)
{
    char *text = NULL;
    size_t size = 0, count = 0;
    require(smc_file_read(path, &text, &size, &test_context()->error));
    for (size_t k = 0; k < size; k++)
        count += smc_starts_with(text + k, part);
    free(text);
    return count;
}

static void test_saving(void)
{
    require(load_rules("# mine\n"));
    require(save(heat_on(10), "lanes=1"));
    require(save(heat_on(50), "lanes=2"));
    require(save(heat_on(10), ""));
    tap_ok(count_in_file("\nfor ") == 2 && count_in_file("# mine") == 1 &&
               takes(heat_on(10), "", "") && takes(heat_on(50), "", "lanes=2"),
           "saving replaces the rule of the same case, and keeps the rest");
    sumac_status status = save(heat_on(10), "lanes=1\nfor use precision=single");
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(test_context()), "lanes must be",
              "choices cannot add lines");
    tap_write_file(path, "precious", 8);
    status = save(heat_on(10), "lanes=1");
    tap_ok(status == SUMAC_ERROR_INPUT && count_in_file("precious") == 1 &&
               count_in_file("for") == 0,
           "a file that is no tuning file is not replaced");
    require(sumac_context_load_tuning(test_context(), "none"));
    tap_ok(!sumac_context_tuning_file(test_context()) &&
               save(heat_on(10), "") == SUMAC_ERROR_ARGUMENT,
           "'none' has no file to save to");
}

static void *save_several(void *first_cells)
{
    sumac_context *context = NULL;
    sumac_form *form = NULL;
    tap_require(sumac_context_create(&context), NULL);
    tap_require(sumac_form_load(context, "poisson", &form), context);
    (void)sumac_context_load_tuning(context, path); /* which may not exist yet */
    for (int64_t k = 0; k < SAVES; k++) {
        const int64_t cells = *(const int64_t *)first_cells + k;
        sumac_mesh *mesh = NULL;
        sumac_problem *problem = NULL;
        tap_require(sumac_mesh_create_box(context, SUMAC_CELL_LINE2, &cells, &mesh), context);
        tap_require(sumac_problem_create(mesh, form, &problem), context);
        tap_require(save(problem, "lanes=1"), context);
        sumac_mesh_destroy(mesh);
    }
    sumac_form_destroy(form);
    sumac_context_destroy(context);
    return NULL;
}

static void test_saving_at_once(void)
{
    pthread_t threads[SAVERS];
    int64_t first_cells[SAVERS];
    size_t started = 0;
    (void)remove(path);
    for (; started < SAVERS; started++) {
        first_cells[started] = 1 + (int64_t)started * SAVES;
        if (pthread_create(&threads[started], NULL, save_several, &first_cells[started]) != 0)
            break;
    }
    while (started > 0)
        (void)pthread_join(threads[--started], NULL);
    tap_ok(count_in_file("\nfor ") == (size_t)SAVERS * SAVES && count_in_file("\ndevice ") == 1,
           "contexts that save at once lose no rule");
}

int main(void)
{
    (void)snprintf(path, sizeof path, "%s", tap_scratch_path("a.tuning"));
    setenv("SUMAC_TUNING", tap_write_file(path, "sumac-tuning 1\nfor use lanes=1", 30), 1);
    tap_ok(takes(heat_on(9), "", "lanes=1"), "the first plan reads the file unasked");
    test_sizes();
    test_options();
    test_likeness();
    test_saving();
    test_saving_at_once();
    return finish();
}
