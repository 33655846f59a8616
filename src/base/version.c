#include <sumac.h>

const char *sumac_version(void)
{
    return PACKAGE_VERSION;
}
