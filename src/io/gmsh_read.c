/* An MSH file as a whole: what kind of file it is, and which part reads each section. */
#include "io/gmsh_reader.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#define READABLE_VERSIONS "MSH 2.2, 4.0 and 4.1"

/* What a file without a $MeshFormat is likely to be, so that the message can say what to do. */
static const char *describe_other_file(const char *path, const char *text)
{
    static const struct {
        const char *start, *description;
    } kinds[] = {
        {"\x1f\x8b", "it is compressed; unpack it with gunzip"},
        {"\xff\xfe", "it is UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "it is UTF-16 text; save it as UTF-8"},
        {"$NOD", "it is in the old MSH 1 format; save it again with Gmsh"},
        {"*", "it looks like an Abaqus or CalculiX deck"},
    };
    text += strspn(text, " \t\r\n");
    for (size_t i = 0; i < SMC_LENGTH(kinds); i++) {
        if (smc_starts_with(text, kinds[i].start))
            return kinds[i].description;
    }
    const char *const extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".geo") == 0)
        return "it is a geometry script; mesh it with Gmsh first";
    return "it has no $MeshFormat section";
}

static sumac_status refuse_other_file(const smc_gmsh_scanner *scanner)
{
    if (scanner->begin + strspn(scanner->begin, " \t\r\n") == scanner->end)
        return SMC_FAIL(scanner->error, SUMAC_ERROR_INPUT, "%s: the file is empty", scanner->path);
    return SMC_FAIL(scanner->error, SUMAC_ERROR_INPUT,
                    "%s: not a Gmsh mesh that Sumac reads (" READABLE_VERSIONS "): %s",
                    scanner->path, describe_other_file(scanner->path, scanner->begin));
}

static void read_version(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    const double version = smc_gmsh_real(scanner, "the format's version");
    if (version == 2 || version == 2.1 || version == 2.2)
        reader->version = SMC_MSH_2;
    else if (version == 4)
        reader->version = SMC_MSH_40;
    else if (version == 4.1)
        reader->version = SMC_MSH_41;
    else
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_UNSUPPORTED,
                      "MSH %.15g is not supported; Sumac reads " READABLE_VERSIONS, version);
}

/* Binary data start with the int 1, in the writer's byte order. */
static void read_byte_order(smc_gmsh_scanner *scanner)
{
    smc_gmsh_begin_data(scanner);
    scanner->is_swapped = false;
    const int64_t one = smc_gmsh_int(scanner, "the mark of the byte order");
    scanner->is_swapped = one == 1 << 24;
    if (one != 1 && !scanner->is_swapped)
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                      "the file is declared binary, but lacks the mark of its byte order");
}

static void read_format(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    read_version(reader);
    const int64_t file_type = smc_gmsh_int(scanner, "0 for text or 1 for binary");
    if (file_type != 0 && file_type != 1)
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                      "expected 0 for text or 1 for binary, found %" PRId64, file_type);
    const int64_t data_size = smc_gmsh_int(scanner, "the data size");
    scanner->is_binary = file_type == 1;
    if (!scanner->is_binary)
        return;
    /* It is the size of a real in MSH 2, and of a size_t later. */
    if (data_size != 8 && (data_size != 4 || reader->version == SMC_MSH_2))
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_UNSUPPORTED,
                      "binary data of size %" PRId64 " are not supported", data_size);
    scanner->size_width = (size_t)data_size;
    read_byte_order(scanner);
}

typedef void section_reader(smc_gmsh_reader *reader);

/* A section that is not listed, or has no reader for the file's version, is skipped. */
static const struct {
    const char *name;
    section_reader *version2, *version4;
} sections[] = {
    {"PhysicalNames", smc_gmsh_read_names, smc_gmsh_read_names},
    {"Entities", NULL, smc_gmsh_read_entities},
    {"PartitionedEntities", NULL, smc_gmsh_read_partitioned_entities},
    {"Nodes", smc_gmsh2_read_nodes, smc_gmsh4_read_nodes},
    {"ParametricNodes", smc_gmsh2_read_parametric_nodes, NULL},
    {"Elements", smc_gmsh2_read_elements, smc_gmsh4_read_elements},
    {"Periodic", smc_gmsh_read_periodic, smc_gmsh_read_periodic},
};

static section_reader *find_section_reader(smc_gmsh_reader *reader, smc_gmsh_span name)
{
    if (smc_gmsh_span_is(name, "MeshFormat"))
        return read_format;
    for (size_t i = 0; i < SMC_LENGTH(sections); i++) {
        if (!smc_gmsh_span_is(name, sections[i].name))
            continue;
        if (reader->version == SMC_MSH_UNKNOWN)
            smc_gmsh_fail(&reader->scanner, name.start, SUMAC_ERROR_INPUT,
                          "$MeshFormat must come before $%s", sections[i].name);
        return reader->version == SMC_MSH_2 ? sections[i].version2 : sections[i].version4;
    }
    return NULL;
}

static sumac_status read_sections(smc_gmsh_reader *reader)
{
    smc_gmsh_scanner *const scanner = &reader->scanner;
    static const char heading[] = "$MeshFormat";
    if (!memmem(scanner->begin, (size_t)(scanner->end - scanner->begin), heading, strlen(heading)))
        return refuse_other_file(scanner);

    smc_gmsh_span name;
    while (smc_gmsh_next_section(scanner, &name)) {
        section_reader *const read_section = find_section_reader(reader, name);
        if (read_section) {
            read_section(reader);
            smc_gmsh_end_section(scanner, name);
        } else {
            smc_gmsh_skip_section(scanner, name);
        }
    }
    if (smc_gmsh_ok(scanner) && reader->version == SMC_MSH_UNKNOWN)
        return refuse_other_file(scanner);
    if (!reader->has_nodes || !reader->has_elements)
        smc_gmsh_fail(scanner, scanner->end, SUMAC_ERROR_INPUT,
                      "there is no %s section: the file is cut short or holds no mesh",
                      reader->has_nodes ? "$Elements" : "$Nodes");
    return scanner->status;
}

static sumac_status read_in_c_locale(smc_gmsh_reader *reader)
{
    smc_locale_scope scope;
    if (!smc_locale_enter(&scope))
        return SMC_FAIL(reader->scanner.error, SUMAC_ERROR_MEMORY, "out of memory");
    const sumac_status status = read_sections(reader);
    smc_locale_leave(&scope);
    return status;
}

static smc_gmsh_scanner start_scanner(const char *path, const char *bytes, size_t size,
                                      smc_error *error)
{
    const char *const begin = smc_skip_byte_order_mark(bytes);
    return (smc_gmsh_scanner){
        .path = path, .begin = begin, .end = bytes + size, .next = begin, .error = error};
}

static void release_reader(smc_gmsh_reader *reader)
{
    smc_mesh_builder_destroy(reader->builder);
    free(reader->table.entities);
    free(reader->table.groups);
    for (size_t i = 0; i < reader->loose_name_count; i++)
        free(reader->loose_names[i].name);
    free(reader->loose_names);
    free(reader->links.links);
    free(reader->links.numbers);
    free(reader->links.surfaces);
}

static sumac_status read_file(sumac_context *context, const char *path, sumac_mesh **mesh)
{
    sumac_status status = SUMAC_OK;
    smc_gmsh_reader reader = {0};
    char *bytes = NULL;
    size_t size = 0;
    SMC_TRY(smc_file_read(path, &bytes, &size, &context->error));
    reader.scanner = start_scanner(path, bytes, size, &context->error);
    SMC_TRY(smc_mesh_builder_create(context, path, &reader.builder));
    SMC_TRY(read_in_c_locale(&reader));

    /* The file need not add to the memory that building the mesh takes. */
    free(bytes);
    bytes = NULL;
    status = smc_mesh_builder_finish(reader.builder, mesh);
    if (status == SUMAC_OK)
        status = smc_gmsh_apply_loose_names(&reader, *mesh);
    if (status == SUMAC_OK)
        status = smc_gmsh_apply_links(&reader, *mesh);
    if (status != SUMAC_OK) {
        smc_error_prefix(&context->error, "%s: ", path);
        sumac_mesh_destroy(*mesh);
        *mesh = NULL;
    }
done:
    free(bytes);
    release_reader(&reader);
    return status;
}

sumac_status sumac_mesh_read(sumac_context *context, const char *path, sumac_mesh **mesh)
{
    if (mesh)
        *mesh = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, path);
    SMC_CHECK_GIVEN(&context->error, mesh);
    smc_context_start_timer(context, "read");
    const sumac_status status = read_file(context, path, mesh);
    smc_context_stop_timer(context);
    return status;
}
