/* Files long enough to be read in runs, on several threads, with a surprise somewhere inside. */
#include "io/meshes.h"

#include "base/memory.h"
#include "base/text.h"
#include "support/tap.h"

#include <stdio.h>
#include <string.h>

enum { CELLS = 70000, SURPRISE = 51234, FIRST_CELL_LINE = CELLS + 10 };

typedef enum encoding { TEXT, BLOCK_A_CELL, TWO_BLOCKS } encoding;

/* A chain of lines in MSH 2.2. Cell c joins nodes c and c + 1, and node n is at x = n. */
typedef struct chain {
    encoding encoding;
    const char *line_end;
    const char *node_line, *cell_line; /* of the surprise, in text */
    int32_t wrong_node;                /* of the surprise, in binary data */
} chain;

/* The group changes at the surprise, and for a while at every cell. */
static int32_t group_of(int32_t cell)
{
    return cell > 1000 && cell < 1300 ? 1 + cell % 2 : cell < SURPRISE ? 1 : 2;
}

static void put_ints(FILE *file, const int32_t *values, size_t count)
{
    (void)fwrite(values, sizeof *values, count, file);
}

static void put_node(FILE *file, const chain *asked, int32_t node)
{
    if (asked->encoding != TEXT) {
        put_ints(file, &node, 1);
        (void)fwrite((double[]){node, 0, 0}, sizeof(double), 3, file);
    } else if (node == SURPRISE && asked->node_line) {
        (void)fprintf(file, "%s%s", asked->node_line, asked->line_end);
    } else {
        (void)fprintf(file, "%d %d.0 0 0%s", node, node, asked->line_end);
    }
}

static void put_cell(FILE *file, const chain *asked, int32_t cell)
{
    const int32_t second = cell == SURPRISE && asked->wrong_node ? asked->wrong_node : cell + 1;
    if (asked->encoding == BLOCK_A_CELL)
        put_ints(file, (int32_t[]){1, 1, 2}, 3);
    if (asked->encoding == TWO_BLOCKS && cell % (CELLS / 2) == 1)
        put_ints(file, (int32_t[]){1, CELLS / 2, 2}, 3);
    if (asked->encoding != TEXT)
        put_ints(file, (int32_t[]){cell, group_of(cell), cell % 7, cell, second}, 5);
    else if (cell == SURPRISE && asked->cell_line)
        (void)fprintf(file, "%s%s", asked->cell_line, asked->line_end);
    else
        (void)fprintf(file, "%d 1 2 %d %d %d %d%s", cell, group_of(cell), cell % 7, cell, second,
                      asked->line_end);
}

static sumac_status read_chain(chain asked, sumac_mesh **mesh)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *const file = open_memstream(&bytes, &size);
    const bool is_binary = asked.encoding != TEXT;
    if (!file)
        abort();
    if (!asked.line_end)
        asked.line_end = "\n";
    (void)fprintf(file, "$MeshFormat\n2.2 %d 8\n", is_binary);
    put_ints(file, (int32_t[]){1}, is_binary);
    (void)fprintf(file, "%s$EndMeshFormat\n$Nodes\n%d\n", is_binary ? "\n" : "", CELLS + 1);
    for (int32_t node = 1; node <= CELLS + 1; node++)
        put_node(file, &asked, node);
    (void)fprintf(file, "%s$EndNodes\n$Elements\n%d\n", is_binary ? "\n" : "", CELLS);
    for (int32_t cell = 1; cell <= CELLS; cell++)
        put_cell(file, &asked, cell);
    (void)fputs("\n$EndElements\n", file);
    (void)fclose(file);
    const sumac_status status = read_bytes(bytes, size, mesh);
    free(bytes);
    return status;
}

static bool is_chain(const sumac_mesh *mesh)
{
    const smc_block *const block = &mesh->blocks[SUMAC_CELL_LINE2];
    bool is_right = mesh->node_count == CELLS + 1 && block->count == CELLS &&
                    mesh->group_count == 2 &&
                    mesh->groups[0].count + mesh->groups[1].count == CELLS;
    for (size_t n = 0; is_right && n <= CELLS; n++)
        is_right =
            mesh->node_numbers[n] == (int64_t)n + 1 && mesh->coordinates[3 * n] == (double)(n + 1);
    uint32_t seen[2] = {0};
    for (size_t c = 0; is_right && c < CELLS; c++) {
        const int32_t group = group_of((int32_t)c + 1) - 1;
        is_right = block->numbers[c] == (int64_t)c + 1 && block->nodes[2 * c] == c &&
                   block->nodes[2 * c + 1] == c + 1 && seen[group] < mesh->groups[group].count &&
                   mesh->groups[group].members[seen[group]++] == c;
    }
    return is_right;
}

static void reads(chain asked, const char *name)
{
    sumac_mesh *mesh = NULL;
    tap_ok(read_chain(asked, &mesh) == SUMAC_OK && is_chain(mesh), "%s", name);
    sumac_mesh_destroy(mesh);
}

/* `line` is 0 in binary data. */
static void fails(chain asked, int line, const char *cause, const char *name)
{
    sumac_mesh *mesh = NULL;
    char expected[128];
    if (line > 0)
        (void)snprintf(expected, sizeof expected, "test.msh:%d: %s", line, cause);
    const sumac_status status = read_chain(asked, &mesh);
    tap_fails(status, SUMAC_ERROR_INPUT, last_message(), line > 0 ? expected : cause, "%s", name);
}

static void test_version4(sumac_encoding written, const char *name)
{
    sumac_mesh *mesh = NULL;
    tap_require(read_chain((chain){0}, &mesh), test_context());
    tap_require(sumac_mesh_write(mesh, tap_scratch_path("chain.msh"), written), test_context());
    sumac_mesh *const again = mesh_from_file(tap_scratch_path("chain.msh"));
    tap_ok(again && is_chain(again), "%s", name);
    sumac_mesh_destroy(again);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    reads((chain){0}, "text");
    reads((chain){.line_end = " \r\n"}, "text with CRLF and trailing blanks");
    reads((chain){.line_end = "\r"}, "text with CR");
    reads((chain){.line_end = "\n\n"}, "text with blank lines");
    reads((chain){.node_line = "51234\n51234 0\n0", .cell_line = "51234 1\n2 2 0\n51234 51235"},
          "records that span lines");
    reads((chain){.cell_line = "51234 1 4 2 0 1 1 51234 51235"}, "a cell with more tags");
    reads((chain){.encoding = BLOCK_A_CELL}, "binary data with a block for each cell");
    reads((chain){.encoding = TWO_BLOCKS}, "binary data in long blocks");
    test_version4(SUMAC_ENCODING_TEXT, "MSH 4.1 text");
    test_version4(SUMAC_ENCODING_BINARY, "MSH 4.1 binary data");

    const int node_line = SURPRISE + 5, cell_line = FIRST_CELL_LINE + SURPRISE - 1;
    fails((chain){.node_line = "51234 1,5 0 0"}, node_line, "expected a coordinate",
          "a bad coordinate is named with its line");
    fails((chain){.node_line = "7 1 1 1"}, node_line, "node 7 is defined twice",
          "and a node that comes twice");
    fails((chain){.cell_line = "51234 1 2 1 0 5 99999"}, cell_line,
          "line2 element 51234 refers to unknown node 99999", "and an unknown node");
    fails((chain){.cell_line = "51234 1 2 1 0 5 6 7"}, cell_line, "element 51234 does not have",
          "and a node too many");
    fails((chain){.encoding = TWO_BLOCKS, .wrong_node = -4}, 0,
          "element 51234 refers to unknown node -4", "an unknown node in binary data");
    return tap_done();
}
