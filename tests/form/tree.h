/* Random forms as trees, their text, and a plain interpreter of the trees that shares no code with
 * the compiler. The fields are a vector u and perhaps a scalar p, and the parameters k and b. */
#ifndef SUMAC_TESTS_FORM_TREE_H
#define SUMAC_TESTS_FORM_TREE_H

#include "base/text.h"

#include <stdint.h>

typedef enum tree_kind {
    NUMBER,
    FIELD,
    TEST,
    PARAMETER,
    POSITION,
    NORMAL,
    IDENTITY,
    TIME,
    DIAMETER,
    VARIED,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    NEGATE,
    POWER,
    ENTRY,
    LIST,
    CHOICE,
    SQRT,
    EXP,
    LOG,
    SIN,
    COS,
    TANH,
    ATAN,
    COSH,
    ABS,
    MIN,
    MAX,
    INNER,
    OUTER,
    NORM,
    TRACE,
    TRANSPOSE,
    SYM,
    DEV,
    DET,
    INV,
    COF,
    GRAD,
    DIV,
    RATE,
    DIFF,
    PLUS,
    MINUS,
    JUMP,
    AVG,
    UPWIND,
    TREE_KINDS
} tree_kind;

typedef struct tree {
    tree_kind kind;
    int rank; /* of the value; a field's or a parameter's also says which one it is */
    int child_count;
    const struct tree *children[4];
    double number; /* or an entry's index */
    int spelling;  /* 0 in place, 1 by a name, 2 through a function */
} tree;

typedef enum tree_domain { ON_CELLS, ON_BOUNDARY, ON_INTERIOR } tree_domain;

typedef struct tree_choices {
    int dimension;
    tree_domain domain;
    bool has_p, has_rates, is_energy;
    int depth;
} tree_choices;

enum { MAX_TREE_NODES = 1 << 13 };

typedef struct random_form {
    tree_choices choices;
    const tree *integrand;
    int node_count;
    tree nodes[MAX_TREE_NODES];
} random_form;

/* Between -1 and 1. */
double random_number(uint64_t *seed);
void grow_form(uint64_t *seed, tree_choices choices, random_form *form);

/* Adds the form's definitions and its one integral, but no declarations. */
void write_form(const random_form *form, const char *qualifiers, smc_text *text);

/* By component, of u and then p; and by slot, the value and then the gradient. */
typedef double tree_slots[4][4];

typedef struct tree_side {
    tree_slots field[3]; /* and its two rates */
    tree_slots test, trial;
    double k, b[3], diameter;
} tree_side;

typedef struct tree_point {
    tree_side sides[2]; /* a cell has only the first */
    double position[3], normal[3], time;
    double weights[3]; /* of the trial function in the field and in its rates */
} tree_point;

/* The residual's integrand for the test function, and its derivative along the trial function. */
void interpret_form(const random_form *form, const tree_point *point, double *residual,
                    double *slope);

#endif
