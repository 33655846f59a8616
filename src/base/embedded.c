#include "base/embedded.h"

#include <string.h>

const char *smc_embedded_text(const char *path)
{
    for (const smc_embedded_file *file = smc_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    return NULL;
}
