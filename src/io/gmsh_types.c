#include "io/gmsh_types.h"

#include "base/memory.h"

static const int32_t cell_numbers[SMC_CELL_TYPES] = {
    [SUMAC_CELL_POINT] = 15,   [SUMAC_CELL_LINE2] = 1,    [SUMAC_CELL_LINE3] = 8,
    [SUMAC_CELL_TRI3] = 2,     [SUMAC_CELL_TRI6] = 9,     [SUMAC_CELL_QUAD4] = 3,
    [SUMAC_CELL_QUAD8] = 16,   [SUMAC_CELL_QUAD9] = 10,   [SUMAC_CELL_TET4] = 4,
    [SUMAC_CELL_TET10] = 11,   [SUMAC_CELL_HEX8] = 5,     [SUMAC_CELL_HEX20] = 17,
    [SUMAC_CELL_HEX27] = 12,   [SUMAC_CELL_PRISM6] = 6,   [SUMAC_CELL_PRISM15] = 18,
    [SUMAC_CELL_PRISM18] = 13, [SUMAC_CELL_PYRAMID5] = 7, [SUMAC_CELL_LINE4] = 26,
    [SUMAC_CELL_LINE5] = 27,   [SUMAC_CELL_TRI10] = 21,   [SUMAC_CELL_TRI15] = 23,
    [SUMAC_CELL_QUAD16] = 36,  [SUMAC_CELL_QUAD25] = 37,  [SUMAC_CELL_TET20] = 29,
    [SUMAC_CELL_TET35] = 30,   [SUMAC_CELL_HEX64] = 92,   [SUMAC_CELL_HEX125] = 93,
};

enum { MAX_RUN = 14 };

/* The other types, which are only named and skipped, in runs of consecutive numbers. */
static const struct {
    const char *shape;
    uint32_t dimension;
    int32_t first_number;
    uint16_t node_counts[MAX_RUN];
} other_types[] = {
    {"line", 1, 28, {6}},
    {"line", 1, 62, {7, 8, 9, 10, 11}},
    {"tri", 2, 25, {21}},
    {"tri", 2, 42, {28, 36, 45, 55, 66}},
    {"incomplete tri", 2, 20, {9, 0, 12, 0, 15}},
    {"incomplete tri", 2, 52, {18, 21, 24, 27, 30}},
    {"quad", 2, 38, {36}},
    {"quad", 2, 47, {49, 64, 81, 100, 121}},
    {"incomplete quad", 2, 39, {12, 16, 20}},
    {"incomplete quad", 2, 57, {24, 28, 32, 36, 40}},
    {"tet", 3, 31, {56}},
    {"tet", 3, 71, {84, 120, 165, 220, 286}},
    {"incomplete tet", 3, 32, {22, 28}},
    {"incomplete tet", 3, 79, {34, 40, 46, 52, 58}},
    {"incomplete tet", 3, 137, {16}},
    {"hex", 3, 94, {216, 343, 512, 729, 1000}},
    {"incomplete hex", 3, 99, {32, 44, 56, 68, 80, 92, 104}},
    {"prism", 3, 90, {40, 75}},
    {"prism", 3, 106, {126, 196, 288, 405, 550}},
    {"incomplete prism", 3, 111, {24, 33, 42, 51, 60, 69, 78}},
    {"pyramid", 3, 14, {14}},
    {"pyramid", 3, 19, {13}},
    {"pyramid", 3, 118, {30, 55, 91, 140, 204, 285, 385, 21, 29, 37, 45, 53, 61, 69}},
};

bool smc_gmsh_find_type(int64_t number, smc_gmsh_type *type)
{
    for (sumac_cell_type cell = 0; (int)cell < SMC_CELL_TYPES; cell++) {
        if (cell_numbers[cell] != number)
            continue;
        const smc_cell *const facts = smc_cell_of(cell);
        *type = (smc_gmsh_type){.is_supported = true,
                                .cell = cell,
                                .dimension = facts->dimension,
                                .node_count = facts->node_count};
        return true;
    }
    for (size_t run = 0; run < SMC_LENGTH(other_types); run++) {
        const int64_t first = other_types[run].first_number;
        if (number < first || number >= first + MAX_RUN ||
            !other_types[run].node_counts[number - first])
            continue;
        *type = (smc_gmsh_type){.shape = other_types[run].shape,
                                .dimension = other_types[run].dimension,
                                .node_count = other_types[run].node_counts[number - first]};
        return true;
    }
    return false;
}

int32_t smc_gmsh_type_number(sumac_cell_type cell)
{
    return cell_numbers[cell];
}
