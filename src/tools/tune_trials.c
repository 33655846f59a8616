/* sumac tune: makes the plans that the search asks for, checks their bits, and races them. */
#include "tools/interrupt.h"
#include "tools/timing.h"
#include "tools/tune.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_ROUNDS = 5, FINAL_FACTOR = 3, MOST_ROUNDS = 999, LEAST_ROUNDS = 2 };

/* A turn runs a plan twice, so that one run finds the caches as reassembly does; and more often if
 * it is quick. */
enum { LEAST_REPEATS = 2, MOST_REPEATS = 50 };
#define TURN_SECONDS 0.004

/* A race is given up if every round has the first ratio, and a default at the second. */
#define HOPELESS 1.25
#define CLEAR_WIN 0.95

/* Starts zeroed. */
typedef struct trial {
    sumac_plan *plan;
    sumac_matrix *matrix; /* NULL for F alone */
    sumac_vector *vector;
    uint64_t checksum;
    double seconds; /* the least in its latest race */
} trial;

typedef struct tuner {
    sumac_context *context;
    const tune_request *request;
    const sumac_problem *problem;
    tuned_case *result;
    bool is_atomic;
    int32_t rounds, repeats;
    trial best, rival; /* no more, since each has a matrix */
} tuner;

static void release_trial(trial *own)
{
    sumac_vector_destroy(own->vector);
    sumac_matrix_destroy(own->matrix);
    sumac_plan_destroy(own->plan);
    *own = (trial){0};
}

/* Destroy the options even after a failure. */
static exit_status make_options(const tuner *job, const candidate *which, const char *tuning,
                                sumac_options **options)
{
    sumac_context *const context = job->context;
    CHECK(make_plan_options(context, job->request->call, true, options));
    CHECK(outcome(context, sumac_options_set(*options, "tuning", tuning)));
    if (job->result->is_residual)
        CHECK(outcome(context, sumac_options_set(*options, "results", "vector")));
    for (tunable option = SHAPE; option < TUNABLES; option++)
        if (*which->values[option])
            CHECK(outcome(context, sumac_options_set(*options, tunable_names[option],
                                                     which->values[option])));
    return SUCCEEDED;
}

static sumac_status run_once(const tuner *job, const sumac_options *options, trial *own)
{
    uint64_t of_vector = 0;
    sumac_status status = sumac_plan_create(job->problem, options, &own->plan);
    if (status == SUMAC_OK)
        status = apply_weights(&job->request->problem.weights, job->problem, own->plan);
    if (status == SUMAC_OK && !job->result->is_residual)
        status = sumac_plan_create_matrix(own->plan, &own->matrix);
    if (status == SUMAC_OK)
        status = sumac_plan_create_vector(own->plan, &own->vector);
    if (status == SUMAC_OK)
        status = time_assembly(own->plan, own->matrix, own->vector, 1, &own->seconds);
    if (status == SUMAC_OK && own->matrix)
        status = sumac_matrix_invariants(own->matrix, NULL, NULL, &own->checksum);
    if (status == SUMAC_OK)
        status = sumac_vector_checksum(own->vector, &of_vector);
    own->checksum += of_vector;
    return status;
}

/* `refusal` says why the candidate cannot run, or is NULL. A plan in worksets would race at the
 * mercy of the room that the other has left it. */
static exit_status start_trial(const tuner *job, const candidate *which, trial *own,
                               const char **refusal)
{
    sumac_options *options = NULL;
    const exit_status made = make_options(job, which, "off", &options);
    *refusal = NULL;
    if (made == SUCCEEDED && run_once(job, options, own) != SUMAC_OK)
        *refusal = sumac_context_message(job->context);
    else if (made == SUCCEEDED && sumac_plan_workset_count(own->plan) > 1)
        *refusal = "the device has no room for two whole plans; tune on a smaller mesh";
    sumac_options_destroy(options);
    return made;
}

static exit_status require_trial(const tuner *job, const candidate *which, trial *own)
{
    const char *refusal = NULL;
    CHECK(start_trial(job, which, own, &refusal));
    return refusal ? fail("%s", refusal) : SUCCEEDED;
}

static int compare_ratios(const void *one, const void *other)
{
    const double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

/* The two take turns, so that a busy spell slows both. The rival's time over the best's is the
 * worse of two estimates: from their least times, and the median of the rounds. */
static exit_status race(tuner *job, int32_t rounds, double *ratio)
{
    trial *const runners[2] = {&job->best, &job->rival};
    double ratios[MOST_ROUNDS], least = INFINITY;
    size_t count = 0;
    job->best.seconds = job->rival.seconds = INFINITY;
    do {
        double seconds[2];
        for (size_t turn = 0; turn < 2; turn++) {
            const size_t r = (turn + count) % 2;
            CHECK(outcome(job->context,
                          time_assembly(runners[r]->plan, runners[r]->matrix, runners[r]->vector,
                                        job->repeats, &seconds[r])));
            runners[r]->seconds = fmin(runners[r]->seconds, seconds[r]);
        }
        ratios[count] = seconds[1] / seconds[0];
        least = fmin(least, ratios[count++]);
    } while (count < MOST_ROUNDS && count < (size_t)rounds &&
             (count < LEAST_ROUNDS || least < HOPELESS));
    qsort(ratios, count, sizeof *ratios, compare_ratios);
    *ratio = fmax(job->rival.seconds / job->best.seconds, ratios[count / 2]);
    return SUCCEEDED;
}

static exit_status judge_rival(tuner *job, const candidate *which, double *ratio)
{
    const tuned_case *const result = job->result;
    const char *refusal = NULL;
    char choices[CHOICES_BYTES];
    write_choices(which, choices);
    *ratio = INFINITY;
    CHECK(start_trial(job, which, &job->rival, &refusal));
    if (refusal) {
        (void)fail("%s: %s is passed over: %s", result->name, choices, refusal);
        return SUCCEEDED;
    }
    if (job->is_atomic || job->rival.checksum == result->checksum)
        return race(job, job->rounds, ratio);
    if (job->request->is_single)
        return SUCCEEDED;
    return fail("%s: %s gives the checksum %016" PRIx64 ", and the defaults %016" PRIx64
                "; that is a fault of the driver or of Sumac",
                result->name, choices, job->rival.checksum, result->checksum);
}

static exit_status judge(void *data, const candidate *which, double *ratio)
{
    tuner *const job = data;
    CHECK(judge_rival(job, which, ratio));
    if (is_gain(*ratio)) {
        const trial beaten = job->best;
        job->best = job->rival;
        job->rival = beaten;
    }
    release_trial(&job->rival);
    return SUCCEEDED;
}

/* What the file gives now must be beaten too, or a short search would undo a long one. */
static exit_status find_earlier(const tuner *job, candidate *earlier)
{
    sumac_options *options = NULL;
    sumac_plan *plan = NULL;
    exit_status status = make_options(job, &(candidate){0}, "auto", &options);
    if (status == SUCCEEDED)
        status = outcome(job->context, sumac_plan_create(job->problem, options, &plan));
    if (status == SUCCEEDED)
        *earlier = read_choices(sumac_plan_tuning(plan));
    sumac_plan_destroy(plan);
    sumac_options_destroy(options);
    return status;
}

static exit_status search_from_default(tuner *job)
{
    const tune_request *const request = job->request;
    search *const own = &job->result->search;
    *own = (search){.judge = judge, .data = job, .is_for_gpu = request->is_for_gpu};
    memcpy(own->is_fixed, request->is_fixed, sizeof own->is_fixed);
    if (request->has_earlier_file)
        CHECK(find_earlier(job, &own->earlier));
    CHECK(require_trial(job, &(candidate){0}, &job->best));
    trial *const first = &job->best;
    CHECK(outcome(job->context, time_assembly(first->plan, first->matrix, first->vector,
                                              job->rounds, &first->seconds)));
    job->result->checksum = first->checksum;
    job->repeats = (int32_t)fmin(fmax(TURN_SECONDS / first->seconds, LEAST_REPEATS), MOST_REPEATS);
    job->is_atomic = strcmp(sumac_plan_strategy(first->plan), "atomic") == 0;
    own->is_tiled = strcmp(sumac_plan_strategy(first->plan), "tiled") == 0;
    own->deadline = now() + request->seconds;
    CHECK(run_search(own));
    bool has_raced = own->count == 1;
    for (size_t a = 1; a < own->count; a++)
        has_raced |= isfinite(own->attempts[a].ratio);
    return has_raced ? SUCCEEDED : fail("%s: no candidate could run", job->result->name);
}

/* The winner of many races has had luck, perhaps in where its memory lies. So it runs a longer one
 * against the default, with both planned anew. */
static exit_status confirm(tuner *job)
{
    tuned_case *const result = job->result;
    const candidate *const winner = &result->search.attempts[result->search.best].which;
    double ratio = 1;
    if (!is_default(winner)) {
        release_trial(&job->best);
        CHECK(require_trial(job, &(candidate){0}, &job->best));
        CHECK(require_trial(job, winner, &job->rival));
        CHECK(race(job, FINAL_FACTOR * job->rounds, &ratio));
    }
    result->default_seconds = result->tuned_seconds = job->best.seconds;
    if (ratio < CLEAR_WIN) {
        result->tuned_seconds = job->rival.seconds;
        write_choices(winner, result->choices);
    }
    return SUCCEEDED;
}

static exit_status save(const tuner *job)
{
    sumac_options *options = NULL;
    exit_status status = make_options(job, &(candidate){0}, "auto", &options);
    if (status == SUCCEEDED) {
        defer_interrupts();
        const sumac_status saved =
            sumac_problem_save_tuning(job->problem, options, job->result->choices);
        resume_interrupts();
        status = outcome(job->context, saved);
    }
    sumac_options_destroy(options);
    return status;
}

exit_status tune_problem(sumac_context *context, const tune_request *request,
                         const sumac_problem *problem, tuned_case *result)
{
    const int32_t asked = request->problem.repeats;
    tuner job = {.context = context,
                 .request = request,
                 .problem = problem,
                 .result = result,
                 .rounds = asked == 0            ? USUAL_ROUNDS
                           : asked < MOST_ROUNDS ? asked
                                                 : MOST_ROUNDS};
    exit_status status = search_from_default(&job);
    if (status == SUCCEEDED)
        status = confirm(&job);
    release_trial(&job.best);
    release_trial(&job.rival);
    return status == SUCCEEDED && sumac_context_tuning_file(context) ? save(&job) : status;
}
