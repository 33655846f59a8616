#include "io/gmsh_printer.h"

#include <inttypes.h>

bool smc_gmsh_is_sound(const smc_gmsh_printer *out)
{
    return !ferror(out->stream);
}

static void put_text_integer(smc_gmsh_printer *out, int64_t value)
{
    (void)fprintf(out->stream, "%s%" PRId64, out->separator, value);
    out->separator = " ";
}

void smc_gmsh_put_int(smc_gmsh_printer *out, int32_t value)
{
    if (out->is_binary)
        (void)fwrite(&value, sizeof value, 1, out->stream);
    else
        put_text_integer(out, value);
}

void smc_gmsh_put_size(smc_gmsh_printer *out, int64_t value)
{
    if (out->is_binary)
        (void)fwrite(&value, sizeof value, 1, out->stream);
    else
        put_text_integer(out, value);
}

void smc_gmsh_put_reals(smc_gmsh_printer *out, const double *values, size_t count)
{
    if (out->is_binary)
        (void)fwrite(values, sizeof *values, count, out->stream);
    for (size_t i = 0; !out->is_binary && i < count; i++) {
        (void)fprintf(out->stream, "%s%.17g", out->separator, values[i]);
        out->separator = " ";
    }
}

void smc_gmsh_end_record(smc_gmsh_printer *out)
{
    if (!out->is_binary)
        (void)fputc('\n', out->stream);
    out->separator = "";
}

void smc_gmsh_put_header(smc_gmsh_printer *out, const char *name)
{
    (void)fprintf(out->stream, "$%s\n", name);
    out->separator = "";
}

void smc_gmsh_put_footer(smc_gmsh_printer *out, const char *name)
{
    (void)fprintf(out->stream, "%s$End%s\n", out->is_binary ? "\n" : "", name);
}
