/* The operations that the host asks of the vectors' kernels. Both compile this file. */
#ifndef SUMAC_KERNELS_VECTOR_OPERATIONS_H
#define SUMAC_KERNELS_VECTOR_OPERATIONS_H

/* The most inputs of one transformation. */
#define SMC_VECTOR_INPUTS 16

enum smc_transformation {
    SMC_DO_FILL,
    SMC_DO_COPY,
    SMC_DO_COMBINE,
    SMC_DO_MULTIPLY,
    SMC_DO_ABS,
    SMC_DO_RECIPROCAL,
    SMC_DO_INVERT,  /* the same, but 1 for 0 */
    SMC_DO_ROOT,    /* of the magnitude */
    SMC_DO_COMPARE, /* 1 where two inputs are equal, and otherwise 0 */
    SMC_DO_SELECT,  /* the second input where the first is not 0, and otherwise the third */
    SMC_DO_RELAX,   /* a combination whose first term is times the second input less the third */
};

/* What a sum adds up, for entries x and y and a scale s. */
enum smc_term {
    SMC_ENTRIES,          /* x */
    SMC_MAGNITUDES,       /* |x| */
    SMC_SQUARES,          /* (s x) (s x) */
    SMC_PRODUCTS,         /* x y */
    SMC_WEIGHTED_SQUARES, /* (y (s x)) (s x) */
};

#endif
