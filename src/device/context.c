#include "device/context.h"

#include <stdlib.h>

sumac_status sumac_context_create(sumac_context **context)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    *context = calloc(1, sizeof **context);
    if (!*context)
        return SUMAC_ERROR_MEMORY;
    (*context)->references = 1;
    return SUMAC_OK;
}

sumac_context *smc_context_retain(sumac_context *context)
{
    context->references++;
    return context;
}

void sumac_context_destroy(sumac_context *context)
{
    if (!context || --context->references > 0)
        return;
    smc_error_release(&context->error);
    free(context);
}

const char *sumac_context_message(const sumac_context *context)
{
    return context ? smc_error_message(&context->error) : "there is no context";
}
