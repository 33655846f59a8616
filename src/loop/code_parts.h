/* What a sumac_code holds, for the files that fill it and write it out. */
#ifndef SUMAC_LOOP_CODE_PARTS_H
#define SUMAC_LOOP_CODE_PARTS_H

#include "array/array.h"
#include "loop/code.h"
#include "loop/names.h"

typedef enum smc_argument_kind {
    SMC_ARGUMENT_ARRAY,
    SMC_ARGUMENT_REAL,
    SMC_ARGUMENT_INTEGER,
} smc_argument_kind;

enum { SMC_NO_DIMENSION = SUMAC_MAX_RANK };

typedef struct smc_argument {
    smc_name name;
    smc_argument_kind kind;
    sumac_array *array;
    /* Every array so far has had a stride of 1 here; or SMC_NO_DIMENSION. */
    uint32_t unit_dimension;
    double real;
    int64_t integer;
} smc_argument;

typedef struct smc_definitions {
    char *name, *text;
} smc_definitions;

/* The words of `fault`, as kernels/code_checked.cl fills them. */
typedef struct smc_index_fault {
    int64_t is_set, argument, dimension, index, extent, spare_element;
} smc_index_fault;

struct sumac_code {
    sumac_context *context;
    uint32_t references;
    char *name, *body;
    smc_definitions *definitions;
    smc_argument *arguments;
    size_t definition_count, definition_capacity, argument_count, argument_capacity;
    uint64_t revision, layout_revision;
    bool is_checked;
    smc_buffer fault;
};

#endif
