/* Grows random trees that have the right shapes, and are finite at every state. */
#include "tree.h"

#include <stdlib.h>

/* What a subtree may hold. The interpreter takes one derivative of the form's own at a time. */
typedef struct room {
    uint64_t *seed;
    random_form *form;
    int depth, rates;
    bool may_derive, has_gradients, has_normal, needs_side;
    const tree *varied;
    bool is_in_function;
} room;

double random_number(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(*seed >> 11) * 0x1p-52 - 1;
}

static int pick(room r, int count)
{
    return (int)((random_number(r.seed) + 1) / 2 * count);
}

static tree *node(room r, tree_kind kind, int rank, const tree *a, const tree *b)
{
    if (r.form->node_count == MAX_TREE_NODES)
        abort();
    tree *const made = &r.form->nodes[r.form->node_count++];
    *made = (tree){kind, rank, (a != NULL) + (b != NULL), {a, b}, 0, 0};
    if (a && !r.is_in_function && pick(r, 4) == 0)
        made->spelling = 1 + pick(r, 2);
    return made;
}

static const tree *leaf(room r, tree_kind kind, int rank)
{
    return node(r, kind, rank, NULL, NULL);
}

static const tree *number(room r, double value)
{
    tree *const made = node(r, NUMBER, 0, NULL, NULL);
    made->number = value;
    return made;
}

static const tree *entry_of(room r, const tree *whole)
{
    tree *const made = node(r, ENTRY, whole->rank - 1, whole, NULL);
    made->number = pick(r, r.form->choices.dimension);
    return made;
}

/* A field or a test function, or else its gradient, or part of one. */
static const tree *grow_function(room r, tree_kind kind, int rank)
{
    int own = r.form->choices.has_p && rank < 2 ? pick(r, 2) : 1;
    if (!r.has_gradients && own < rank)
        own = 1;
    const tree *made = leaf(r, kind, own);
    for (int rate = kind == FIELD ? pick(r, 2 * r.rates + 2) - r.rates - 1 : 0; rate > 0; rate--)
        made = node(r, RATE, own, made, NULL);
    if (r.has_gradients && (own < rank || pick(r, 3) == 0))
        made = node(r, GRAD, own + 1, made, NULL);
    while (made->rank > rank)
        made = entry_of(r, made);
    return made->rank < rank ? node(r, OUTER, 2, made, leaf(r, POSITION, 1)) : made;
}

static bool holds(const tree *t, tree_kind kind)
{
    for (int i = 0; i < t->child_count; i++)
        if (holds(t->children[i], kind))
            return true;
    return t->kind == kind;
}

static const tree *on_sides(room r, const tree *a)
{
    const tree_kind picked = (tree_kind)(PLUS + pick(r, 5));
    const tree_kind kind = picked == MINUS && holds(a, NORMAL) ? JUMP : picked;
    const tree *velocity = NULL;
    if (kind == UPWIND)
        velocity = leaf(r, pick(r, 2) ? FIELD : PARAMETER, 1);
    return node(r, kind, a->rank, a, velocity);
}

static const tree *grow_leaf(room r, int rank)
{
    const int choice = pick(r, 10);
    if (r.varied && choice >= 4 && r.varied->rank >= rank) {
        const tree *made = node(r, VARIED, r.varied->rank, NULL, NULL);
        while (made->rank > rank)
            made = entry_of(r, made);
        return made;
    }
    if (choice >= 3) {
        const tree *const field = grow_function(r, FIELD, rank);
        return r.needs_side ? on_sides(r, field) : field;
    }
    if (rank == 2)
        return leaf(r, IDENTITY, 2);
    if (choice == 0)
        return leaf(r, PARAMETER, rank);
    if (rank == 1)
        return leaf(r, r.has_normal && choice == 1 ? NORMAL : POSITION, 1);
    if (choice == 1)
        return leaf(r, pick(r, 2) ? TIME : DIAMETER, 0);
    return number(r, (1 + pick(r, 16)) / 8.0);
}

/* The operands of a node are grown in statements of their own, so that a seed gives the same tree
 * under every compiler. */
static const tree *grow(room r, int rank);

static const tree *unary(room r, tree_kind kind, int rank, int operand_rank)
{
    return node(r, kind, rank, grow(r, operand_rank), NULL);
}

static tree *binary(room r, tree_kind kind, int rank, int first_rank, int second_rank)
{
    const tree *const a = grow(r, first_rank);
    return node(r, kind, rank, a, grow(r, second_rank));
}

static const tree *grow_positive(room r)
{
    const tree *const bounded = unary(r, pick(r, 2) ? SIN : TANH, 0, 0);
    return node(r, ADD, 0, number(r, 1.5), bounded);
}

static const tree *grow_derivative(room r, int rank)
{
    const int choice = pick(r, 3);
    room inner = r;
    inner.may_derive = false;
    if (choice == 0 && r.rates > 0) {
        inner.rates--;
        return node(r, RATE, rank, grow(inner, rank), NULL);
    }
    if (choice == 1 && !r.needs_side) {
        inner.has_gradients = inner.has_normal = false;
        return rank == 0 || (rank == 1 && pick(r, 2))
                   ? node(r, DIV, rank, grow(inner, rank + 1), NULL)
                   : node(r, GRAD, rank, grow(inner, rank - 1), NULL);
    }
    const int own = pick(r, rank + 1), spelling = 1 + pick(r, 2);
    inner.varied = grow(inner, own);
    inner.is_in_function = spelling == 2;
    const tree *const body = grow(inner, rank - own);
    if (!holds(body, VARIED))
        return grow(r, rank);
    tree *const made = node(r, DIFF, rank, body, inner.varied);
    made->spelling = spelling;
    return made;
}

static const tree *grow_scalar(room r)
{
    static const tree_kind anywhere[] = {SIN, COS, TANH, ATAN, ABS};
    static const tree_kind positive[] = {SQRT, LOG, EXP, COSH};
    const tree *a = NULL;
    switch (pick(r, 8)) {
    case 0:
        a = grow(r, 0);
        return node(r, anywhere[pick(r, 5)], 0, a, NULL);
    case 1:
        a = grow_positive(r);
        return node(r, positive[pick(r, 4)], 0, a, NULL);
    case 2:
        a = grow_positive(r);
        return node(r, POWER, 0, a, pick(r, 2) ? grow_positive(r) : number(r, 2 + pick(r, 3)));
    case 3:
        return binary(r, pick(r, 2) ? MIN : MAX, 0, 0, 0);
    case 4:
        a = grow(r, 1 + pick(r, 2));
        return node(r, INNER, 0, a, grow(r, a->rank));
    case 5:
        a = grow(r, 1);
        return node(r, NORM, 0, node(r, ADD, 1, a, leaf(r, PARAMETER, 1)), NULL);
    case 6:
        return unary(r, pick(r, 2) ? TRACE : DET, 0, 2);
    default:
        return entry_of(r, grow(r, 1));
    }
}

static const tree *grow_tensor(room r, int rank)
{
    static const tree_kind of_matrix[] = {TRANSPOSE, SYM, DEV, COF};
    const int choice = pick(r, rank == 1 ? 3 : 6);
    if (choice == 0) {
        tree *const list = node(r, LIST, rank, NULL, NULL);
        for (; list->child_count < r.form->choices.dimension; list->child_count++)
            list->children[list->child_count] = grow(r, rank - 1);
        return list;
    }
    if (choice == 1)
        return binary(r, MULTIPLY, rank, 2, rank);
    if (choice == 2)
        return rank == 1 ? binary(r, MULTIPLY, 1, 1, 2) : binary(r, OUTER, 2, 1, 1);
    const tree *const a = grow(r, 2);
    if (choice > 3)
        return node(r, of_matrix[pick(r, 4)], 2, a, NULL);
    const tree *const square = node(r, MULTIPLY, 2, node(r, TRANSPOSE, 2, a, NULL), a);
    return node(r, INV, 2, node(r, ADD, 2, leaf(r, IDENTITY, 2), square), NULL);
}

/* The margin keeps two equal operands from a comparison that round-off would decide. */
static const tree *grow_choice(room r, int rank)
{
    tree *const made = binary(r, CHOICE, rank, rank, rank);
    made->children[2] = grow(r, 0);
    const tree *const other = grow(r, 0);
    made->children[3] = node(r, ADD, 0, other, number(r, 0.0137));
    made->child_count = 4;
    return made;
}

static const tree *grow(room r, int rank)
{
    if (r.depth-- <= 0)
        return grow_leaf(r, rank);
    const int choice = pick(r, 14);
    if (choice < 2)
        return binary(r, choice ? ADD : SUBTRACT, rank, rank, rank);
    if (choice == 2)
        return binary(r, MULTIPLY, rank, 0, rank);
    if (choice == 3) {
        const tree *const a = grow(r, rank);
        return node(r, DIVIDE, rank, a, grow_positive(r));
    }
    if (choice == 4)
        return pick(r, 2) ? unary(r, NEGATE, rank, rank) : grow_choice(r, rank);
    if (choice < 7 && r.may_derive)
        return grow_derivative(r, rank);
    if (choice < 10 && r.needs_side && !r.varied) {
        r.needs_side = false;
        return on_sides(r, grow(r, rank));
    }
    return rank == 0 ? grow_scalar(r) : grow_tensor(r, rank);
}

void grow_form(uint64_t *seed, tree_choices choices, random_form *form)
{
    form->choices = choices;
    form->node_count = 0;
    form->integrand = NULL;
    room r = {.form = form,
              .depth = choices.depth,
              .rates = choices.has_rates && !choices.is_energy ? 2 : 0,
              .may_derive = !choices.is_energy,
              .has_gradients = true,
              .has_normal = choices.domain != ON_CELLS,
              .needs_side = choices.domain == ON_INTERIOR};
    r.seed = seed;
    for (int rank = 0; rank < 3; rank++) {
        const tree *varied = grow_function(r, choices.is_energy ? FIELD : TEST, rank);
        if (r.needs_side)
            varied = on_sides(r, varied);
        const tree *const term = node(r, INNER, 0, grow(r, rank), varied);
        form->integrand = rank == 0 ? term : node(r, ADD, 0, form->integrand, term);
    }
}
