#include "picture/files.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static sumac_series *start_series(const char *name)
{
    sumac_series *series = NULL;
    tap_require(sumac_series_create(context, tap_scratch_path(name), &series), context);
    return series;
}

static bool ends_as_xml(const char *file)
{
    static const char end[] = "</VTKFile>\n";
    return strlen(file) > strlen(end) && strcmp(file + strlen(file) - strlen(end), end) == 0;
}

/* Of the series whose step k is at time k; -1 if the list or a file that it names is not whole. */
static int whole_steps(const char *stem)
{
    char name[100];
    (void)snprintf(name, sizeof name, "%s.pvd", stem);
    char *const list = contents_of(tap_scratch_path(name));
    bool is_whole = ends_as_xml(list);
    int count = 0;
    for (const char *line = list; (line = strstr(line + 1, "<DataSet")); count++) {
        (void)snprintf(name, sizeof name, "%s_%04d.vtu", stem, count);
        char *const step = contents_of(tap_scratch_path(name));
        size_t size = 0;
        double *const time = unpack_array(step, "TimeValue", &size);
        is_whole &= strstr(line, name) && ends_as_xml(step) && time && *time == count;
        free(time);
        free(step);
    }
    free(list);
    return is_whole ? count : -1;
}

static void test_names(sumac_results *results)
{
    sumac_series *series = start_series("R&D <\"\xC3\xA9\"> 5%s.pvd");
    tap_require(sumac_series_add(series, 0.5, results), context);
    sumac_series_destroy(series);
    char *const list = contents_of(tap_scratch_path("R&D <\"\xC3\xA9\"> 5%s.pvd"));
    tap_ok(strstr(list, "<DataSet timestep=\"0.5\" part=\"0\" "
                        "file=\"R&#38;D &#60;&#34;\xC3\xA9&#34;&#62; 5%s_0000.vtu\"/>") &&
               access(tap_scratch_path("R&D <\"\xC3\xA9\"> 5%s_0000.vtu"), R_OK) == 0,
           "a step is named without its folder, and escaped");
    free(list);

    static const struct {
        const char *name, *cause;
        sumac_status status;
    } wrong[] = {{"latin\xE9.pvd", "use UTF-8", SUMAC_ERROR_FILE},
                 {"bell\a.pvd", "control characters", SUMAC_ERROR_FILE},
                 {"missing/u.pvd", "cannot write", SUMAC_ERROR_FILE},
                 {"u.vtu", "must end in .pvd", SUMAC_ERROR_ARGUMENT}};
    for (size_t w = 0; w < sizeof wrong / sizeof *wrong; w++) {
        const sumac_status status =
            sumac_series_create(context, tap_scratch_path(wrong[w].name), &series);
        tap_fails(status, wrong[w].status, sumac_context_message(context), wrong[w].cause,
                  "a series is refused at once with \"%s\"", wrong[w].cause);
    }
}

static void test_failed_step(sumac_results *results)
{
    sumac_series *series = start_series("run.pvd");
    tap_require(sumac_series_add(series, 0, results), context);
    tap_ok(whole_steps("run") == 1, "a series is whole after its first step");
    sumac_status status = sumac_series_add(series, NAN, results);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "not finite",
              "a time must be finite");
    (void)mkdir(tap_scratch_path("run_0001.vtu"), 0700);
    status = sumac_series_add(series, 1, results);
    tap_ok(status == SUMAC_ERROR_FILE && whole_steps("run") == 1,
           "a step that cannot be written leaves the others");
    (void)rmdir(tap_scratch_path("run_0001.vtu"));
    tap_require(sumac_series_add(series, 1, results), context);
    tap_ok(whole_steps("run") == 2, "and can be tried again");
    sumac_series_destroy(series);

    series = start_series("run.pvd");
    tap_ok(whole_steps("run") == 2, "a new series leaves an old one until it has a step");
    tap_require(sumac_series_add(series, 0, results), context);
    tap_ok(whole_steps("run") == 1, "and then replaces it");
    sumac_series_destroy(series);
}

/* The child reports each finished step by a byte, and is killed in the midst of a later one. */
static bool survives_kill(sumac_results *results, int steps, useconds_t delay)
{
    sumac_series *const series = start_series("killed.pvd");
    int ends[2], finished = 0;
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        abort();
    if (child == 0) {
        (void)close(ends[0]);
        for (int step = 0; sumac_series_add(series, step, results) == SUMAC_OK; step++)
            if (write(ends[1], "", 1) != 1)
                break;
        _exit(1);
    }
    (void)close(ends[1]);
    for (char byte; read(ends[0], &byte, 1) == 1;)
        if (++finished == steps) {
            (void)usleep(delay);
            (void)kill(child, SIGKILL);
        }
    (void)waitpid(child, NULL, 0);
    (void)close(ends[0]);
    sumac_series_destroy(series);
    return finished >= steps && whole_steps("killed") >= finished;
}

void test_series(void)
{
    sumac_results *const results = results_on(unit_box(SUMAC_CELL_HEX8, 6), 1, false, false);
    add_field(results, "u", VECTOR(3), give_position);
    test_names(results);
    test_failed_step(results);
    bool survives = true;
    for (useconds_t delay = 0; delay < 2000; delay += 200)
        survives &= survives_kill(results, 2, delay);
    tap_ok(survives, "a series has all its finished steps, whenever its writer is killed");
    destroy_results(results);
}
