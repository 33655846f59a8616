/* A user's first program, which make installcheck builds with pkg-config alone. */
#include <stdio.h>
#include <sumac.h>

int main(void)
{
    sumac_context *context = NULL;
    if (sumac_context_create(&context) != SUMAC_OK)
        return 1;
    sumac_context_destroy(context);
    return puts(sumac_version()) == EOF;
}
