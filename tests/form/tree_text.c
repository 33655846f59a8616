/* Writes a tree as a form, with no more brackets than the manual's precedence asks for. */
#include "tree.h"

typedef enum binding { LOOSE, SUMS, PRODUCTS, SIGNS, POWERS, ATOMS } binding;

/* A digit stands for that child, which must bind at least as tightly as its entry in `needs`. */
static const struct {
    const char *pattern;
    binding binds, needs[2];
} spellings[TREE_KINDS] = {
    [POSITION] = {"position", ATOMS, {0}},
    [NORMAL] = {"normal", ATOMS, {0}},
    [IDENTITY] = {"I", ATOMS, {0}},
    [TIME] = {"t", ATOMS, {0}},
    [DIAMETER] = {"diameter", ATOMS, {0}},
    [ADD] = {"0 + 1", SUMS, {SUMS, PRODUCTS}},
    [SUBTRACT] = {"0 - 1", SUMS, {SUMS, PRODUCTS}},
    [MULTIPLY] = {"0 * 1", PRODUCTS, {PRODUCTS, SIGNS}},
    [DIVIDE] = {"0 / 1", PRODUCTS, {PRODUCTS, SIGNS}},
    [NEGATE] = {"-0", SIGNS, {SIGNS}},
    [POWER] = {"0^1", POWERS, {ATOMS, SIGNS}},
    [ENTRY] = {"0[#]", ATOMS, {ATOMS}},
    [CHOICE] = {"if(2 < 3, 0, 1)", ATOMS, {0}},
};

static const char *const functions[TREE_KINDS] = {
    [SQRT] = "sqrt",     [EXP] = "exp",     [LOG] = "log",   [SIN] = "sin",
    [COS] = "cos",       [TANH] = "tanh",   [ATAN] = "atan", [COSH] = "cosh",
    [ABS] = "abs",       [MIN] = "min",     [MAX] = "max",   [INNER] = "inner",
    [OUTER] = "outer",   [NORM] = "norm",   [TRACE] = "tr",  [TRANSPOSE] = "transpose",
    [SYM] = "sym",       [DEV] = "dev",     [DET] = "det",   [INV] = "inv",
    [COF] = "cof",       [GRAD] = "grad",   [DIV] = "div",   [RATE] = "dt",
    [PLUS] = "plus",     [MINUS] = "minus", [JUMP] = "jump", [AVG] = "avg",
    [UPWIND] = "upwind",
};

typedef struct writer {
    smc_text *definitions;
    int *name_count;
    int varied; /* the number of its name */
} writer;

static void write_tree(writer w, const tree *t, binding needed, smc_text *text);

/* The first child is the function's argument `a`, if `is_body`. */
static void write_child(writer w, const tree *t, int child, bool is_body, smc_text *text)
{
    if (is_body && child == 0)
        smc_text_add(text, "a");
    else
        write_tree(w, t->children[child], child < 2 ? spellings[t->kind].needs[child] : LOOSE,
                   text);
}

static void write_operation(writer w, const tree *t, bool is_body, smc_text *text)
{
    if (!spellings[t->kind].pattern) {
        smc_text_add(text, "%s%s", t->kind == LIST ? "" : functions[t->kind],
                     t->kind == LIST ? "[" : "(");
        for (int i = 0; i < t->child_count; i++) {
            write_child(w, t, i, is_body, text);
            smc_text_add(text, "%s", i + 1 < t->child_count ? ", " : t->kind == LIST ? "]" : ")");
        }
        return;
    }
    for (const char *c = spellings[t->kind].pattern; *c; c++)
        if (*c >= '0' && *c <= '3')
            write_child(w, t, *c - '0', is_body, text);
        else
            smc_text_add(text, "%c", *c == '#' ? '0' + (int)t->number : *c);
}

static void write_diff(writer w, const tree *t, smc_text *text)
{
    smc_text value = {0}, body = {0};
    write_tree(w, t->children[1], LOOSE, &value);
    w.varied = ++*w.name_count;
    write_tree(w, t->children[0], LOOSE, &body);
    if (t->spelling == 1) {
        smc_text_add(w.definitions, "w%d = %s\n", w.varied, smc_text_string(&value));
        smc_text_add(text, "diff(%s, w%d)", smc_text_string(&body), w.varied);
    } else {
        smc_text_add(w.definitions, "f%d(w%d) = diff(%s, w%d)\n", w.varied, w.varied,
                     smc_text_string(&body), w.varied);
        smc_text_add(text, "f%d(%s)", w.varied, smc_text_string(&value));
    }
    smc_text_release(&value);
    smc_text_release(&body);
}

static void write_apart(writer w, const tree *t, smc_text *text)
{
    const bool is_function = t->spelling == 2;
    const int name = ++*w.name_count;
    smc_text body = {0};
    write_operation(w, t, is_function, &body);
    smc_text_add(w.definitions, "e%d%s = %s\n", name, is_function ? "(a)" : "",
                 smc_text_string(&body));
    smc_text_release(&body);
    smc_text_add(text, "e%d%s", name, is_function ? "(" : "");
    if (is_function) {
        write_tree(w, t->children[0], LOOSE, text);
        smc_text_add(text, ")");
    }
}

static void write_tree(writer w, const tree *t, binding needed, smc_text *text)
{
    if (t->kind == NUMBER) {
        smc_text_add(text, "%g", t->number);
    } else if (t->kind == FIELD || t->kind == PARAMETER) {
        smc_text_add(text, "%c", (t->kind == FIELD ? "pu" : "kb")[t->rank]);
    } else if (t->kind == TEST) {
        smc_text_add(text, "test(%c)", "pu"[t->rank]);
    } else if (t->kind == VARIED) {
        smc_text_add(text, "w%d", w.varied);
    } else if (t->kind == DIFF) {
        write_diff(w, t, text);
    } else if (t->spelling > 0) {
        write_apart(w, t, text);
    } else {
        const bool is_loose = spellings[t->kind].pattern && spellings[t->kind].binds < needed;
        smc_text_add(text, "%s", is_loose ? "(" : "");
        write_operation(w, t, false, text);
        smc_text_add(text, "%s", is_loose ? ")" : "");
    }
}

void write_form(const random_form *form, const char *qualifiers, smc_text *text)
{
    static const char *const domains[] = {"", "boundary", "interior"};
    int name_count = 0;
    smc_text integrand = {0};
    write_tree((writer){text, &name_count, 0}, form->integrand, LOOSE, &integrand);
    smc_text_add(text, "%s %s %s %s\n", form->choices.is_energy ? "energy" : "residual",
                 domains[form->choices.domain], qualifiers, smc_text_string(&integrand));
    smc_text_release(&integrand);
}
