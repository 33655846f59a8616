/* The orders in which a stage lists an element's functions, so that it can skip some or take them
 * a line at a time. */
#ifndef SUMAC_FORM_STAGE_FUNCTIONS_H
#define SUMAC_FORM_STAGE_FUNCTIONS_H

#include "element/finite_element.h"

/* How an item lies in its cells. Each variant has its own copy of the tables. */
typedef struct smc_stage_variant {
    uint8_t facets[2], corners;
} smc_stage_variant;

/* In a lattice, functions run along the first axis, then the second and the third, as the points of
 * a product rule do. A facet that is a lattice has the axes of the plus side's facet. */
typedef enum smc_listing { SMC_AS_IN_ELEMENT, SMC_AS_LATTICE, SMC_FACET_FIRST } smc_listing;

/* The first `count` functions of an element on one side. */
typedef struct smc_sided_element {
    smc_finite_element element;
    uint32_t side, count;
    smc_listing listing;
    uint32_t partner; /* unless 0, each function is multiplied by its own slot `partner - 1` */
} smc_sided_element;

static inline smc_sided_element smc_all_functions(smc_finite_element element, uint32_t side)
{
    return (smc_sided_element){element, side, element.function_count, .listing = SMC_AS_IN_ELEMENT};
}

/* All the functions, as a lattice if they are products of those of a line, of order 2 or more. */
smc_sided_element smc_cell_functions(smc_finite_element element);

/* Whether they are such products, of any order; and all of them as a lattice. */
bool smc_is_lattice(const smc_finite_element *element);
smc_sided_element smc_lattice_functions(smc_finite_element element);

/* Those that do not vanish on a facet. One that has fewer than another is given some that do. */
smc_sided_element smc_facet_functions(smc_finite_element element, uint32_t side);

/* The axes of the lattice that the functions form, or 0. */
uint32_t smc_lattice_axes(const smc_sided_element *functions);

/* Lists all of the element's functions, whatever the count. */
void smc_list_functions(const smc_sided_element *functions, smc_stage_variant variant,
                        uint8_t list[SMC_MAX_CELL_NODES]);

/* The first `count` of that list in ascending order, which depend on the facet alone. */
void smc_sort_functions(const smc_sided_element *functions, uint32_t facet, uint8_t *sorted);

/* The factors of a lattice's functions along one axis, and then their derivatives. */
void smc_evaluate_line(uint32_t order, double point, double factors[2][SMC_MAX_ORDER + 1]);

#endif
