#include "assemble/lifting.h"

#include "assemble/form_plan.h"
#include "base/memory.h"

static sumac_status launch(const smc_lifting *lifting, uint64_t count, const smc_buffer *matrices,
                           const smc_buffer *increments, const smc_buffer *vectors,
                           const smc_buffer *failure)
{
    const smc_argument arguments[] = {SMC_BY_VALUE(lifting->most_rows),
                                      {.buffer = &lifting->rows},
                                      {.buffer = &lifting->columns},
                                      {.buffer = matrices},
                                      {.buffer = increments},
                                      {.buffer = vectors},
                                      {.buffer = failure}};
    return smc_data_kernel_run(&lifting->kernel, count, arguments, SMC_LENGTH(arguments));
}

sumac_status smc_lifting_create(const smc_form_plan *plan, const smc_lifting_list *list,
                                smc_lifting *lifting)
{
    *lifting = (smc_lifting){.count = list->row_count};
    if (list->row_count == 0)
        return SUMAC_OK;
    for (size_t k = 0; k < list->row_count; k++)
        lifting->most_rows = SMC_MAX(lifting->most_rows, list->rows[k].row_count);
    SMC_CHECK(smc_buffer_create(plan->base.context, "the constraints",
                                list->row_count * sizeof *list->rows, list->rows, &lifting->rows));
    SMC_CHECK(smc_buffer_create(plan->base.context, "the constraints",
                                list->column_count * sizeof *list->columns, list->columns,
                                &lifting->columns));
    SMC_CHECK(smc_data_kernel_create(plan, "lift", &lifting->kernel));
    return launch(lifting, 0, NULL, NULL, NULL, NULL);
}

void smc_lifting_release(smc_lifting *lifting)
{
    smc_kernel_release(&lifting->kernel.kernel);
    smc_buffer_release(&lifting->rows);
    smc_buffer_release(&lifting->columns);
}

sumac_status smc_lifting_run(const smc_lifting *lifting, const smc_buffer *matrices,
                             const smc_buffer *increments, const smc_buffer *vectors,
                             const smc_buffer *failure)
{
    if (lifting->count == 0)
        return SUMAC_OK;
    return launch(lifting, lifting->count * lifting->most_rows, matrices, increments, vectors,
                  failure);
}
