/* A plan with matrix-free=yes gives the assembled F, K x and diagonal. */
#include "free/comparison.h"

#include <stdio.h>
#include <string.h>

#define DIFFUSION "k=1+x*y; f=y; h=2@y>0.6; ambient=0.25; fix u=1+y@x<1e-9"
#define SOLID                                                                                      \
    "E=2; E=3@x<0.4; nu=0.3; pressure=0.25@y>0.6; fix u.x=0.01*y@x<1e-9"

static const char *const gpu_shape[] = {"shape=gpu", NULL};

static sumac_problem *problem_on(sumac_cell_type type, const char *form, int32_t order,
                                 const char *data)
{
    return stock_problem(distorted_box(type, 2), form, order, data);
}

static void check_high_order(void)
{
    check_against_matrix(
        (free_case){"Poisson of order 3 on quad4",
                    problem_on(SUMAC_CELL_QUAD4, "poisson", 3, "k=1+x*y; f=y; fix u=1+y@x<1e-9"),
                    .shapes = gpu_shape});
}

/* Two slaves of one cell share a master, another is tied to its neighbour, and one master is
 * prescribed. */
static void check_ties(void)
{
    sumac_problem *const problem = problem_on(SUMAC_CELL_TRI3, "elasticity", 1, SOLID);
    require(sumac_problem_tie(problem, 4, (int64_t[]){8, 10, 11, 15}, (int64_t[]){0, 2, 4, 5, 6},
                              (int64_t[]){9, 6, 9, 3, 17, 1}, (double[]){0.5, 2, -1.5, 0.25, 1, 3},
                              (double[]){0.1, 0, 0.2, 0}));
    require(sumac_problem_load(problem, "u.y", "1", "x>0.6"));
    check_against_matrix((free_case){"ties", .problem = problem});
}

static void check_stock_forms(void)
{
    for (const stock_case *which = stock_cases; which < stock_cases + stock_case_count; which++) {
        char description[100];
        const int64_t divisions =
            which->kind == STOCK_GAS && which->type == SUMAC_CELL_TET4 ? 1 : 2;
        sumac_problem *const problem = case_problem(which, distorted_box(which->type, divisions));
        (void)snprintf(description, sizeof description, "%s on %s", which->form,
                       sumac_cell_type_name(which->type));
        if (which->kind != STOCK_GAS && strcmp(which->form, "poisson-dg") != 0)
            require(
                sumac_problem_fix(problem, sumac_problem_field_name(problem, 0), "0", "x<1e-9"));
        check_against_matrix((free_case){description, problem, .stock = which});
    }
}

int main(void)
{
    check_high_order();
    check_ties();
    if (tap_is_full())
        check_stock_forms();
    return finish();
}
