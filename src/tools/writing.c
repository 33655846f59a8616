#include "tools/writing.h"

#include "tools/interrupt.h"

#include <stddef.h>

static exit_status fill_and_commit(const sumac_context *context, file_adder *add,
                                   report_printer *print, void *data, sumac_output *output)
{
    const sumac_status status = add(data, output);
    if (was_interrupted())
        return FAILED;
    CHECK(outcome(context, status));
    if (print)
        CHECK(print(data));
    return outcome(context, sumac_output_commit(output));
}

exit_status write_files(sumac_context *context, file_adder *add, report_printer *print, void *data)
{
    sumac_output *output = NULL;
    CHECK(outcome(context, sumac_output_create(context, &output)));
    defer_interrupts();
    const exit_status status = fill_and_commit(context, add, print, data, output);
    sumac_output_destroy(output);
    resume_interrupts();
    return status;
}
