/* What the parts of the test of models share. They are one program, with one context, so that each
 * kernel is built once. A step that a test builds on ends the program if it fails. */
#ifndef SUMAC_TESTS_MODEL_FIXTURE_H
#define SUMAC_TESTS_MODEL_FIXTURE_H

#include "support/tap.h"

#define PI 3.14159265358979323846

/* Rods have this many cells, and no test has more unknowns than the second. */
enum { CELLS = 4, MOST_UNKNOWNS = 2048 };

extern sumac_context *context;

/* A damped wave, with the parameters rho, c, k and f. */
extern const char wave_form[];

void require(sumac_status status);
void check_refusal(sumac_status status, sumac_status expected, const char *part);

/* On a box. `form` is a stock form's name, or a text. The order is negative for the default. */
sumac_problem *create_problem(const char *form, sumac_cell_type type, const int64_t cells[3],
                              int32_t order);
sumac_problem *create_rod(const char *form);
void set(sumac_problem *problem, const char *parameter, const char *expression);

/* `text` is as in "scheme=rk4 rtol=1e-12". */
sumac_options *create_options(const char *text);
sumac_model *create_model(const sumac_problem *problem, const char *options);

/* Valid until the next call. */
const double *values_of(const sumac_vector *vector);

/* The largest difference of a field, or a component, from an expression at its nodes. */
double distance(const sumac_vector *vector, sumac_problem *problem, const char *field,
                const char *expression);

/* Takes equal steps, and gives the stepper. */
sumac_stepper *run(sumac_model *model, double end, int steps);

/* What a monitor was told at one stage. */
typedef struct record {
    sumac_stage stage;
    int count;
    double values[256];
} record;

void keep_record(sumac_model *model, sumac_stage stage, record *kept);

void test_own_models(void);
void test_steady_problems(void);
void test_orders(void);
void test_transient_problems(void);
void test_failures(void);

#endif
