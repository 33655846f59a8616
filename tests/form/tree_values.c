/* Evaluates a tree in hyper-dual numbers. */
#include "duals.h"

typedef enum direction { NOWHERE, ALONG_AXIS, ALONG_TIME, ALONG_TEST } direction;

typedef struct view {
    const tree_point *point;
    int size, side; /* or -1, between the two */
    direction along;
    int axis;
    const value *varied;
} view;

static dual field_slot(view v, int rate, int component, int slot)
{
    const tree_side *const side = &v.point->sides[v.side];
    dual result = {side->field[rate][component][slot],
                   v.point->weights[rate] * side->trial[component][slot], 0, 0};
    if (v.along == ALONG_TEST) {
        result.inner = side->test[component][slot];
    } else if (v.along != NOWHERE) {
        const bool is_axis = v.along == ALONG_AXIS;
        const int next_rate = rate + !is_axis, next_slot = is_axis ? 1 + v.axis : slot;
        result.inner = side->field[next_rate][component][next_slot];
        result.mixed = v.point->weights[next_rate] * side->trial[component][next_slot];
    }
    return result;
}

/* Whether the tree is a field or a test function, or a rate or the gradient of one. */
static bool read_function(view v, const tree *t, value *result)
{
    const bool is_gradient = t->kind == GRAD;
    int rate = 0;
    for (t = is_gradient ? t->children[0] : t; t->kind == RATE; t = t->children[0])
        rate++;
    if (t->kind != FIELD && t->kind != TEST)
        return false;
    for (int i = 0; i < (t->rank ? v.size : 1); i++)
        for (int j = 0; j < (is_gradient ? v.size : 1); j++) {
            const int component = t->rank ? i : v.size, slot = is_gradient ? 1 + j : 0;
            *(t->rank ? &result->at[i][j] : &result->at[j][0]) =
                t->kind == TEST ? (dual){v.point->sides[v.side].test[component][slot], 0, 0, 0}
                                : field_slot(v, rate, component, slot);
        }
    return true;
}

static value read_data(view v, tree_kind kind, int rank)
{
    const tree_point *const point = v.point;
    const tree_side *const a = &point->sides[v.side == 1], *const b = &point->sides[v.side != 0];
    value result = {0};
    for (int i = 0; i < (rank ? v.size : 1); i++) {
        dual *const entry = &result.at[i][0];
        if (kind == POSITION)
            *entry = (dual){point->position[i], 0, v.along == ALONG_AXIS && v.axis == i, 0};
        else if (kind == TIME)
            *entry = (dual){point->time, 0, v.along == ALONG_TIME, 0};
        else if (kind == NORMAL)
            entry->value = point->normal[i];
        else if (kind == DIAMETER)
            entry->value = (a->diameter + b->diameter) / 2;
        else
            entry->value = (rank ? a->b[i] + b->b[i] : a->k + b->k) / 2;
    }
    return result;
}

static value evaluate(view v, const tree *t);

static value derivative(view v, const tree *t)
{
    value result = evaluate(v, t);
    FOR_EACH (i, j)
        result.at[i][j] = (dual){result.at[i][j].inner, result.at[i][j].mixed, 0, 0};
    return result;
}

/* Gives a derivative the further index `k`. */
static void place(value *result, int rank, int k, value part)
{
    for (int i = 0; i < (rank ? 3 : 1); i++)
        *(rank ? &result->at[i][k] : &result->at[k][0]) = part.at[i][0];
}

static value by_position(view v, const tree *t)
{
    const tree *const a = t->children[0];
    value result = {0};
    v.along = ALONG_AXIS;
    for (v.axis = 0; v.axis < v.size; v.axis++) {
        const value part = derivative(v, a);
        if (t->kind == GRAD)
            place(&result, a->rank, v.axis, part);
        for (int i = 0; t->kind == DIV && i < (t->rank ? 3 : 1); i++)
            result.at[i][0] =
                sum(result.at[i][0], 1, t->rank ? part.at[i][v.axis] : part.at[v.axis][0]);
    }
    return result;
}

static value by_name(view v, const tree *t)
{
    const tree *const a = t->children[0], *const name = t->children[1];
    value varied = evaluate(v, name), result = {0};
    v.varied = &varied;
    for (int i = 0; i < (name->rank > 0 ? v.size : 1); i++)
        for (int j = 0; j < (name->rank > 1 ? v.size : 1); j++) {
            varied.at[i][j].inner = 1;
            const value part = derivative(v, a);
            varied.at[i][j].inner = 0;
            if (name->rank == 0)
                result = part;
            else if (name->rank == 1)
                place(&result, a->rank, i, part);
            else
                result.at[i][j] = part.at[0][0];
        }
    return result;
}

static value across(view v, tree_kind kind, const tree *a)
{
    static const double shares[][2] = {{1, 0}, {0, 1}, {1, -1}, {0.5, 0.5}};
    view other = v;
    v.side = 0;
    other.side = 1;
    return blend(shares[kind - PLUS][0], evaluate(v, a), shares[kind - PLUS][1],
                 evaluate(other, a));
}

static value calculate(const tree *t, const value *operands, int size)
{
    const value a = operands[0], b = operands[1];
    const dual x = a.at[0][0], y = b.at[0][0];
    value result = {0};
    switch (t->kind) {
    case ADD:
        return blend(1, a, 1, b);
    case SUBTRACT:
        return blend(1, a, -1, b);
    case NEGATE:
        return blend(-1, a, 0, a);
    case MULTIPLY:
        return t->children[0]->rank == 0   ? scaled(x, b)
               : t->children[0]->rank == 1 ? times(transposed(b), a)
                                           : times(a, b);
    case DIVIDE:
        return scaled(apply(DIVIDE, y), a);
    case POWER:
        return scalar(apply(EXP, product(y, apply(LOG, x))));
    case ENTRY:
        place(
            &result, t->rank, 0,
            (value){
                {{a.at[(int)t->number][0]}, {a.at[(int)t->number][1]}, {a.at[(int)t->number][2]}}});
        return result;
    case LIST:
        for (int i = 0; i < size; i++)
            place(&result, t->rank - 1, i, operands[i]);
        return t->rank == 2 ? transposed(result) : result;
    case CHOICE:
        return operands[2].at[0][0].value < operands[3].at[0][0].value ? a : b;
    case MIN:
        return y.value < x.value ? b : a;
    case MAX:
        return y.value > x.value ? b : a;
    case INNER:
        return scalar(inner(a, b));
    case OUTER:
        return times(a, transposed(b));
    case NORM:
        return inner(a, a).value == 0 ? result : scalar(apply(SQRT, inner(a, a)));
    case TRACE:
        return scalar(inner(a, identity(size)));
    case TRANSPOSE:
        return transposed(a);
    case SYM:
        return blend(0.5, a, 0.5, transposed(a));
    case DEV:
        return blend(1, a, -1.0 / size, scaled(inner(a, identity(size)), identity(size)));
    case DET:
        return scalar(determinant(a, size));
    case INV:
        return scaled(apply(DIVIDE, determinant(a, size)), transposed(cofactors(a, size)));
    case COF:
        return cofactors(a, size);
    default:
        return scalar(apply(t->kind, x));
    }
}

static value evaluate(view v, const tree *t)
{
    value operands[4] = {0};
    if (read_function(v, t, operands))
        return operands[0];
    switch (t->kind) {
    case NUMBER:
        return scalar((dual){t->number, 0, 0, 0});
    case IDENTITY:
        return identity(v.size);
    case VARIED:
        return v.varied ? *v.varied : operands[0];
    case PARAMETER:
    case POSITION:
    case NORMAL:
    case TIME:
    case DIAMETER:
        return read_data(v, t->kind, t->rank);
    case GRAD:
    case DIV:
        return by_position(v, t);
    case RATE:
        v.along = ALONG_TIME;
        return derivative(v, t->children[0]);
    case DIFF:
        return by_name(v, t);
    case PLUS:
    case MINUS:
    case JUMP:
    case AVG:
        return across(v, t->kind, t->children[0]);
    case UPWIND:
        return across(v,
                      inner(across(v, AVG, t->children[1]), read_data(v, NORMAL, 1)).value >= 0
                          ? PLUS
                          : MINUS,
                      t->children[0]);
    default:
        for (int i = 0; i < t->child_count; i++)
            operands[i] = evaluate(v, t->children[i]);
        return calculate(t, operands, v.size);
    }
}

void interpret_form(const random_form *form, const tree_point *point, double *residual,
                    double *slope)
{
    const tree_choices *const choices = &form->choices;
    const view v = {.point = point,
                    .size = choices->dimension,
                    .side = choices->domain == ON_INTERIOR ? -1 : 0,
                    .along = choices->is_energy ? ALONG_TEST : NOWHERE};
    const value result =
        choices->is_energy ? derivative(v, form->integrand) : evaluate(v, form->integrand);
    *residual = result.at[0][0].value;
    *slope = result.at[0][0].outer;
}
