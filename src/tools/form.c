/* sumac form */
#include "tools/command.h"

#include <stdio.h>

enum { OPTION_DIM };

static const option_spec options[] = {
    [OPTION_DIM] = {.name = "dim",
                    .value = "N",
                    .help = "check in N dimensions (default: the form's, or 3)"},
};

static exit_status run(sumac_context *context, const invocation *call)
{
    int32_t dimension = 0;
    sumac_form *form = NULL;
    const char *text = NULL;
    CHECK(option_integer(call, OPTION_DIM, 1, 3, &dimension));
    CHECK(outcome(context, sumac_form_load(context, call->operand, &form)));
    const exit_status status = outcome(context, sumac_form_describe(form, dimension, &text));
    if (status == SUCCEEDED)
        printf("%s", text);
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
