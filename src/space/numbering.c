#include "space/numbering.h"

#include "base/memory.h"

sumac_status smc_numbering_create(uint32_t node_count, uint32_t components, const uint32_t *to_file,
                                  smc_numbering **numbering, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_numbering *made = NULL;
    *numbering = NULL;
    SMC_TRY(SMC_NEW(error, made, 1));
    *made = (smc_numbering){.references = 1, .node_count = node_count, .components = components};
    SMC_TRY(SMC_NEW(error, made->to_file, node_count));
    SMC_TRY(SMC_NEW(error, made->to_device, node_count));
    made->is_identity = true;
    for (uint32_t node = 0; node < node_count; node++) {
        made->to_file[node] = to_file ? to_file[node] : node;
        made->to_device[made->to_file[node]] = node;
        made->is_identity &= made->to_file[node] == node;
    }
    *numbering = made;
    made = NULL;
done:
    smc_numbering_release(made);
    return status;
}

smc_numbering *smc_numbering_retain(smc_numbering *numbering)
{
    numbering->references++;
    return numbering;
}

void smc_numbering_release(smc_numbering *numbering)
{
    if (!numbering || --numbering->references > 0)
        return;
    free(numbering->to_file);
    free(numbering->to_device);
    free(numbering);
}
