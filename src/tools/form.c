/* sumac form */
#include "tools/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPTION_DIM };

static const option_spec options[] = {
    [OPTION_DIM] = {.name = "dim",
                    .value = "N",
                    .help = "check in N dimensions (default: the highest valid)"},
};

/* A form may be meant for any dimension, so each different complaint is shown. */
static exit_status report_every_dimension(const sumac_context *context, sumac_form *form)
{
    char *previous = NULL;
    for (int32_t dimension = 3; dimension >= 1; dimension--) {
        const char *text = NULL;
        (void)sumac_form_describe(form, dimension, &text);
        const char *const message = sumac_context_message(context);
        if (!previous)
            (void)fail("%s", message);
        else if (strcmp(message, previous) != 0)
            (void)fail("%s (with --dim %d)", message, dimension);
        free(previous);
        previous = strdup(message);
    }
    free(previous);
    return FAILED;
}

/* A `dimension` of 0 stands for the highest in which the form is valid. */
static exit_status describe(const sumac_context *context, sumac_form *form, int32_t dimension)
{
    const char *text = NULL;
    if (dimension > 0) {
        CHECK(outcome(context, sumac_form_describe(form, dimension, &text)));
    } else {
        for (dimension = 3; sumac_form_describe(form, dimension, &text) != SUMAC_OK; dimension--)
            if (dimension == 1)
                return report_every_dimension(context, form);
    }
    printf("%s", text);
    return SUCCEEDED;
}

static exit_status run(sumac_context *context, const invocation *call)
{
    int32_t dimension = 0;
    sumac_form *form = NULL;
    CHECK(option_integer(call, OPTION_DIM, 1, 3, &dimension));
    CHECK(outcome(context, sumac_form_load(context, call->operand, &form)));
    const exit_status status = describe(context, form, dimension);
    sumac_form_destroy(form);
    return status;
}

const command form_command = {
    .name = "form",
    .operand = "FORM",
    .summary = "Check a form file or a stock form, and describe it",
    .example = "elasticity --dim 2",
    .options = options,
    .option_count = LENGTH(options),
    .run = run,
};
