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
