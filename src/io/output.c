/* Files of results that appear together, once all of them are complete. */
#include "io/results.h"

#include "assemble/plan.h"
#include "assemble/problem.h"
#include "base/memory.h"
#include "device/recorder.h"
#include "linalg/matrix.h"
#include "linalg/vector.h"
#include "post/results.h"

struct sumac_output {
    sumac_context *context;
    smc_pending_file *files; /* finished, and yet to be committed */
    size_t count, capacity;
};

sumac_status sumac_output_create(sumac_context *context, sumac_output **output)
{
    if (output)
        *output = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, output);
    SMC_CHECK(SMC_NEW(&context->error, *output, 1));
    (*output)->context = smc_context_retain(context);
    return SUMAC_OK;
}

typedef sumac_status file_writer(smc_pending_file *file, const void *object, smc_error *error);

/* `owner` is the context of `object`, or NULL with it. */
static sumac_status check_object(sumac_context *context, const char *path, const void *object,
                                 const sumac_context *owner)
{
    if (!path || !object)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "the path or the object to write is null");
    if (owner != context)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the object to write belongs to another context", path);
    return SUMAC_OK;
}

/* A failure leaves the output as it was. */
static sumac_status add_file(sumac_output *output, const char *path, file_writer *write,
                             const void *object, const sumac_context *owner)
{
    if (!output)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &output->context->error;
    SMC_CHECK(check_object(output->context, path, object, owner));
    SMC_CHECK(SMC_RESERVE(error, output->files, output->capacity, output->count + 1));
    smc_pending_file *const file = &output->files[output->count];
    SMC_CHECK(smc_pending_file_open(file, path, error));
    smc_context_start_timer(output->context, "write");
    const sumac_status status = write(file, object, error);
    smc_context_stop_timer(output->context);
    if (status == SUMAC_OK)
        output->count++;
    else
        smc_pending_file_discard(file);
    return status;
}

static sumac_status write_matrix(smc_pending_file *file, const void *matrix, smc_error *error)
{
    return smc_write_market_matrix(file, matrix, error);
}

sumac_status sumac_output_add_matrix(sumac_output *output, const char *path,
                                     const sumac_matrix *matrix)
{
    return add_file(output, path, write_matrix, matrix, matrix ? matrix->pattern->context : NULL);
}

static sumac_status write_vector(smc_pending_file *file, const void *vector, smc_error *error)
{
    return smc_write_market_vector(file, vector, error);
}

sumac_status sumac_output_add_vector(sumac_output *output, const char *path,
                                     const sumac_vector *vector)
{
    return add_file(output, path, write_vector, vector, vector ? vector->space.context : NULL);
}

static sumac_status write_unknowns(smc_pending_file *file, const void *problem, smc_error *error)
{
    return smc_write_unknowns_csv(file, problem, error);
}

sumac_status sumac_output_add_unknowns(sumac_output *output, const char *path,
                                       const sumac_problem *problem)
{
    return add_file(output, path, write_unknowns, problem, problem ? problem->mesh->context : NULL);
}

static sumac_status write_ties(smc_pending_file *file, const void *plan, smc_error *error)
{
    return smc_write_ties_csv(file, plan, error);
}

sumac_status sumac_output_add_ties(sumac_output *output, const char *path, const sumac_plan *plan)
{
    return add_file(output, path, write_ties, plan, plan ? plan->context : NULL);
}

sumac_status smc_complete_results(sumac_context *context, const char *path, sumac_results *results)
{
    const smc_sampling *sampling;
    const double *values;
    SMC_CHECK(check_object(context, path, results, results ? results->context : NULL));
    SMC_CHECK(smc_results_check_updated(results));
    SMC_CHECK(smc_results_sampling(results, &sampling));
    for (uint32_t r = 0; r < results->count; r++)
        SMC_CHECK(smc_results_values(results, r, &values));
    return SUMAC_OK;
}

static sumac_status add_results(sumac_output *output, const char *path, file_writer *write,
                                sumac_results *results)
{
    if (!output)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(smc_complete_results(output->context, path, results));
    return add_file(output, path, write, results, results->context);
}

static sumac_status write_csv(smc_pending_file *file, const void *results, smc_error *error)
{
    return smc_write_results_csv(file, results, error);
}

sumac_status sumac_output_add_csv(sumac_output *output, const char *path, sumac_results *results)
{
    return add_results(output, path, write_csv, results);
}

static sumac_status write_vtu(smc_pending_file *file, const void *results, smc_error *error)
{
    return smc_write_vtu(file, results, NULL, error);
}

sumac_status sumac_output_add_vtu(sumac_output *output, const char *path, sumac_results *results)
{
    return add_results(output, path, write_vtu, results);
}

static sumac_status write_png(smc_pending_file *file, const void *canvas, smc_error *error)
{
    return smc_write_png(file, canvas, error);
}

/* Takes the status of the drawing, and releases the canvas. */
static sumac_status add_picture(sumac_output *output, const char *path, smc_canvas *canvas,
                                sumac_status status)
{
    if (status == SUMAC_OK)
        status = add_file(output, path, write_png, canvas, output->context);
    smc_canvas_release(canvas);
    return status;
}

sumac_status sumac_output_add_plot(sumac_output *output, const char *path, sumac_results *results,
                                   const char *quantity, const sumac_options *options)
{
    if (!output)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(check_object(output->context, path, results, results ? results->context : NULL));
    SMC_CHECK(sumac_results_check_plot(results, quantity, options));
    SMC_CHECK(smc_results_check_updated(results));
    smc_canvas canvas = {0};
    return add_picture(output, path, &canvas,
                       smc_draw_results(results, quantity, options, &canvas));
}

sumac_status sumac_output_add_spy(sumac_output *output, const char *path,
                                  const sumac_matrix *matrix)
{
    if (!output)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &output->context->error;
    SMC_CHECK(
        check_object(output->context, path, matrix, matrix ? matrix->pattern->context : NULL));
    SMC_CHECK(smc_check_pictures(error));
    smc_canvas canvas = {0};
    return add_picture(output, path, &canvas, smc_draw_pattern(matrix->pattern, &canvas, error));
}

static sumac_status write_trace(smc_pending_file *file, const void *context, smc_error *error)
{
    return smc_write_trace(file, context, error);
}

sumac_status sumac_output_add_trace(sumac_output *output, const char *path)
{
    if (!output)
        return SUMAC_ERROR_ARGUMENT;
    sumac_context *const context = output->context;
    if (!context->has_traced)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: there is no trace; first set the profiling to SUMAC_PROFILING_TRACE",
                        __func__);
    SMC_CHECK(smc_recorder_catch_up(context));
    return add_file(output, path, write_trace, context, context);
}

static sumac_status write_text(smc_pending_file *file, const void *text, smc_error *error)
{
    (void)fputs(text, file->stream);
    return smc_pending_file_finish(file, error);
}

sumac_status sumac_output_add_text(sumac_output *output, const char *path, const char *text)
{
    return add_file(output, path, write_text, text, output ? output->context : NULL);
}

static void discard_files(sumac_output *output)
{
    while (output->count > 0)
        smc_pending_file_discard(&output->files[--output->count]);
}

/* Only renames are left by now, and those need no room on the disk. */
sumac_status sumac_output_commit(sumac_output *output)
{
    if (!output)
        return SUMAC_ERROR_ARGUMENT;
    sumac_status status = SUMAC_OK;
    for (size_t f = 0; f < output->count; f++)
        SMC_TRY(smc_pending_file_commit(&output->files[f], &output->context->error));
done:
    discard_files(output);
    return status;
}

void sumac_output_destroy(sumac_output *output)
{
    if (!output)
        return;
    discard_files(output);
    free(output->files);
    sumac_context_destroy(output->context);
    free(output);
}
