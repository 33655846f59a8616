/* $PhysicalNames, which is text in binary files too. */
#include "io/gmsh_reader.h"

#include "base/memory.h"

#include <string.h>

/* Gives a string to free(), or NULL on failure. Quotes within the name are part of it. */
static char *read_name(smc_gmsh_scanner *scanner)
{
    smc_gmsh_span text = smc_gmsh_rest_of_line(scanner);
    if (*text.start == '"') {
        if (text.length < 2 || text.start[text.length - 1] != '"')
            smc_gmsh_fail(scanner, text.start, SUMAC_ERROR_INPUT,
                          "the group's name does not end with a quote");
        else
            text = (smc_gmsh_span){text.start + 1, text.length - 2};
    }
    if (memchr(text.start, '\0', text.length))
        smc_gmsh_fail(scanner, text.start, SUMAC_ERROR_INPUT, "the group's name has a NUL byte");
    char *name = NULL;
    if (smc_gmsh_ok(scanner))
        smc_gmsh_check(scanner, text.start, SMC_NEW(scanner->error, name, text.length + 1));
    if (name)
        memcpy(name, text.start, text.length);
    return name;
}

/* Whether the line is `tag "name"`, where later versions have `dimension tag "name"`. */
static bool lacks_dimension(const char *line)
{
    const char *const after_number = line + strspn(line, "0123456789");
    return after_number[strspn(after_number, " \t")] == '"';
}

static void read_loose_name(smc_gmsh_reader *reader, const char *place)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    smc_gmsh_check(scanner, place,
                   SMC_RESERVE(scanner->error, reader->loose_names, reader->loose_name_capacity,
                               reader->loose_name_count + 1));
    const int64_t tag = smc_gmsh_read_group_tag(reader);
    char *const name = read_name(scanner);
    if (name)
        reader->loose_names[reader->loose_name_count++] = (smc_gmsh_loose_name){tag, name};
}

static void read_full_name(smc_gmsh_reader *reader, const char *place)
{
    const uint32_t dimension = (uint32_t)smc_gmsh_read_dimension(reader);
    const int64_t tag = smc_gmsh_read_group_tag(reader);
    char *const name = read_name(&reader->scanner);
    if (name)
        smc_gmsh_check(&reader->scanner, place,
                       smc_mesh_builder_name_group(reader->builder, dimension, tag, name));
    free(name);
}

void smc_gmsh_read_names(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const int64_t count = smc_gmsh_count(scanner, "the number of names");
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++) {
        const char *const place = smc_gmsh_place(scanner);
        if (reader->version == SMC_MSH_2 && lacks_dimension(place))
            read_loose_name(reader, place);
        else
            read_full_name(reader, place);
    }
}

static int compare_loose_names(const void *left, const void *right)
{
    const smc_gmsh_loose_name *const a = left, *const b = right;
    return (a->tag > b->tag) - (a->tag < b->tag);
}

sumac_status smc_gmsh_apply_loose_names(smc_gmsh_reader *reader, sumac_mesh *mesh)
{
    const size_t count = reader->loose_name_count;
    if (count == 0)
        return SUMAC_OK;
    qsort(reader->loose_names, count, sizeof *reader->loose_names, compare_loose_names);
    for (smc_group *group = mesh->groups; group < mesh->groups + mesh->group_count; group++) {
        const smc_gmsh_loose_name key = {.tag = group->tag};
        const smc_gmsh_loose_name *const found =
            bsearch(&key, reader->loose_names, count, sizeof key, compare_loose_names);
        if (!found || *group->name)
            continue;
        char *name;
        SMC_CHECK(smc_copy_string(reader->scanner.error, found->name, &name));
        free(group->name);
        group->name = name;
    }
    return SUMAC_OK;
}
