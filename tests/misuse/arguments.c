/* Calls every public function with each argument wrong in turn: NULL, of another context, negative,
 * short or unknown. The full run then makes the valid call with the same objects. */
#include "misuse/arguments.h"

#include "device/device.h"
#include "support/faults.h"

objects own, other, made;
void *room;

static bool is_right;

void expect(bool holds, const char *what)
{
    if (!holds)
        tap_note("expected %s", what);
    is_right &= holds;
}

static const char *message(void)
{
    const char *const first = sumac_context_message(own.context);
    return *first ? first : sumac_context_message(own.spare);
}

static void judge(bool holds, sumac_status status, const char *what)
{
    if (!holds)
        tap_note("%s: status %d, \"%s\"", what, status, message());
    is_right &= holds;
    smc_error_release(&own.context->error);
    smc_error_release(&own.spare->error);
}

void expect_no_handle(sumac_status status, const char *what)
{
    judge(status == SUMAC_ERROR_ARGUMENT, status, what);
}

void expect_refusal(sumac_status status, const char *what)
{
    judge((status == SUMAC_ERROR_ARGUMENT || status == SUMAC_ERROR_INPUT) && *message(), status,
          what);
}

void expect_wrong_call(sumac_status status, const char *what)
{
    judge(status == SUMAC_ERROR_ARGUMENT && *message(), status, what);
}

void expect_success(sumac_status status, const char *what)
{
    judge(status == SUMAC_OK, status, what);
    sumac_context_destroy(made.context);
    made.context = NULL;
    objects_destroy(&made);
    objects_destroy(&own);
    own = objects_create(own.context);
}

static sumac_context *open_context(void)
{
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    tap_require(sumac_context_open_device(context, NULL), context);
    tap_require(sumac_context_set_profiling(context, SUMAC_PROFILING_TRACE), context);
    return context;
}

int main(void)
{
    room = calloc(16, sizeof(int64_t));
    tap_require(room ? SUMAC_OK : SUMAC_ERROR_MEMORY, NULL);
    fault_watch_blocks();
    own = objects_create(open_context());
    other = objects_create(open_context());
    for (const public_function *function = public_functions; function->name; function++) {
        is_right = true;
        function->try_calls();
        tap_ok(is_right, "%s", function->name);
    }
    objects_destroy(&own);
    objects_destroy(&other);
    sumac_context_destroy(own.context);
    sumac_context_destroy(other.context);
    tap_ok(fault_leaked_blocks() == 0, "nothing is left");
    free(room);
    return tap_done();
}
