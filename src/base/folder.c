#include "base/folder.h"

#include <string.h>
#include <sys/stat.h>

void smc_make_parent_folders(char *path, mode_t mode)
{
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, mode);
        *slash = '/';
    }
}
