#include "form/stock.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "form/script.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct stock_form {
    const char *name, *path;
} stock_form;

static const stock_form stock_forms[] = {
    {"poisson", "data/forms/poisson.form"},
    {"mass", "data/forms/mass.form"},
    {"elasticity", "data/forms/elasticity.form"},
    {"plane-stress", "data/forms/plane-stress.form"},
    {"neohookean", "data/forms/neohookean.form"},
    {"elastodynamics", "data/forms/elastodynamics.form"},
    {"plane-stress-dynamics", "data/forms/plane-stress-dynamics.form"},
    {"heat", "data/forms/heat.form"},
    {"thermoelasticity", "data/forms/thermoelasticity.form"},
    {"anisotropic-elasticity", "data/forms/anisotropic-elasticity.form"},
    {"plasticity", "data/forms/plasticity.form"},
    {"advection-diffusion", "data/forms/advection-diffusion.form"},
    {"poisson-dg", "data/forms/poisson-dg.form"},
    {"stokes", "data/forms/stokes.form"},
    {"navier-stokes", "data/forms/navier-stokes.form"},
    {"euler", "data/forms/euler.form"},
    {"two-fluid", "data/forms/two-fluid.form"},
};

/* These have no field, and serve only to be included. */
static const stock_form stock_parts[] = {
    {"parts/gas", "data/forms/parts/gas.form"},
    {"parts/isotropic", "data/forms/parts/isotropic.form"},
    {"parts/loads", "data/forms/parts/loads.form"},
};

const char *sumac_stock_form_name(int32_t index)
{
    return index >= 0 && (size_t)index < SMC_LENGTH(stock_forms) ? stock_forms[index].name : NULL;
}

const char *smc_stock_text(const char *name)
{
    for (size_t i = 0; i < SMC_LENGTH(stock_forms); i++)
        if (strcmp(name, stock_forms[i].name) == 0)
            return smc_embedded_text(stock_forms[i].path);
    for (size_t i = 0; i < SMC_LENGTH(stock_parts); i++)
        if (strcmp(name, stock_parts[i].name) == 0)
            return smc_embedded_text(stock_parts[i].path);
    return NULL;
}

static sumac_status refuse_missing(smc_error *error, const char *path)
{
    smc_text names = {0};
    for (size_t i = 0; i < SMC_LENGTH(stock_forms); i++)
        smc_text_add(&names, "%s%s", i > 0 ? ", " : "", stock_forms[i].name);
    smc_error_set(error, "%s: no such file or stock form; the stock forms are %s", path,
                  smc_text_string(&names));
    smc_text_release(&names);
    return SUMAC_ERROR_FILE;
}

sumac_status smc_read_form_file(const char *path, char **text, size_t *size, smc_error *error)
{
    static const smc_file_limit limit = {SMC_MAX_SCRIPT_BYTES, "a form's limit"};
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return refuse_missing(error, path);
    return smc_file_read_within(path, limit, text, size, error);
}
