/* Tests identities between expressions, by evaluating the graph at an arbitrary point, modulo a
 * prime. That needs no admissible state, and no tolerance but in constants. What is not a rational
 * operation counts as an unknown function of its operands, so both branches of a selection are
 * seen. */
#ifndef SUMAC_FORM_RESIDUES_H
#define SUMAC_FORM_RESIDUES_H

#include "form/graph.h"

/* Starts as zeros, and holds a value for each of the first `count` nodes. Release `values` with
 * free(). */
typedef struct smc_residues {
    uint32_t *values;
    uint32_t count;
    size_t capacity;
    /* Makes all arrays of a kind alike, and all choices among a parameter's settings, whose numbers
     * follow the order of the caller's calls. Equal residues then prove nothing. */
    bool blurs_supplies;
} smc_residues;

/* Evaluates the nodes that the graph has gained. */
sumac_status smc_residues_extend(smc_residues *residues, const smc_graph *graph, smc_error *error);

/* Evaluates the nodes again, after the caller has changed the values of some leaves. */
void smc_residues_refresh(smc_residues *residues, const smc_graph *graph);

#endif
