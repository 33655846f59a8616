#include "stage/host_loop.h"

#include "assemble/regions.h"
#include "element/quadrature.h"
#include "form/evaluate.h"
#include "form/terms.h"
#include "form/transform.h"
#include "stage/host_point.h"

#include <math.h>

enum { MAX_LEAVES = 1024 };

typedef struct loop {
    const sumac_problem *problem;
    host_clock clock;
    smc_supplies supplies;
    smc_binding binding;
    uint32_t *cell_positions;
    double *matrix, *vector;
    /* The leaves of the current term, which the evaluator knows as variables. */
    uint32_t leaf_count;
    smc_node leaves[MAX_LEAVES];
} loop;

/* One side of an item at a point. */
typedef struct side {
    smc_facet facet;
    const uint32_t *supplies;
    host_point point;
    double geometry[SMC_MAX_CELL_NODES][SMC_SLOTS];
    double functions[SMC_MAX_FIELDS][SMC_MAX_CELL_NODES][SMC_SLOTS];
} side;

typedef struct item {
    smc_domain domain;
    side sides[2];
    double normal[3], volume;
} item;

/* One slot of each of the functions that a slot of the form stands for. */
typedef struct slot_functions {
    uint32_t count;
    size_t unknowns[SMC_MAX_CELL_NODES];
    double values[SMC_MAX_CELL_NODES];
} slot_functions;

static slot_functions functions_of(const loop *job, const item *at, uint32_t slot)
{
    const side *const own = &at->sides[slot / SMC_SIDE_SLOTS];
    const uint32_t index = smc_field_of_slot(&job->binding.form, slot);
    const smc_problem_field *const field = &job->problem->fields[index];
    const uint32_t component =
        slot % SMC_SIDE_SLOTS / SMC_SLOTS - job->binding.form.first_components[index];
    const sumac_cell_type type = own->point.type;
    const size_t cell = own->facet.cell - job->problem->mesh->blocks[type].first;
    slot_functions found = {.count = field->space->elements[type].function_count};
    for (uint32_t a = 0; a < found.count; a++) {
        const size_t node = field->space->cell_nodes[type][cell * found.count + a];
        found.unknowns[a] = field->first_unknown + node * field->components + component;
        found.values[a] = own->functions[index][a][slot % SMC_SLOTS];
    }
    return found;
}

static double field_value(const loop *job, const item *at, uint32_t slot, uint32_t rate)
{
    const double *const state = rate == 0 ? job->problem->state : job->problem->rates[rate - 1];
    const slot_functions functions = functions_of(job, at, slot);
    double sum = 0;
    for (uint32_t a = 0; state && a < functions.count; a++)
        sum += functions.values[a] * state[functions.unknowns[a]];
    return sum;
}

static double setting_value(const loop *job, const side *own, uint32_t index)
{
    const smc_supply *const all = job->supplies.list;
    if (index < SMC_FIRST_PARAMETER_SETTING)
        return job->clock.values[index];
    if (index >= smc_first_flag(&job->supplies)) {
        const uint32_t flagged = index - smc_first_flag(&job->supplies);
        return own->supplies[all[flagged].parameter] == flagged;
    }
    index -= SMC_FIRST_PARAMETER_SETTING;
    return all[own->supplies[index / SMC_MAX_COMPONENTS]].constants[index % SMC_MAX_COMPONENTS];
}

/* One component, among those of all parameters at a place, at one node or cell. */
static double given_value(const loop *job, sumac_place place, uint32_t component, size_t where)
{
    for (uint32_t s = job->supplies.count; s-- > 0;) {
        const smc_supply *const supply = &job->supplies.list[s];
        if (supply->kind != SMC_SUPPLY_ARRAY || supply->place != place || supply->first > component)
            continue;
        const uint32_t width = smc_declared_size(&job->problem->form->parameters[supply->parameter],
                                                 job->problem->mesh->space_dimension);
        return smc_setting_of(&job->binding, s)->values[where * width + component - supply->first];
    }
    return NAN;
}

static double nodal_value(const loop *job, const side *own, uint32_t index)
{
    double sum = 0;
    for (uint32_t a = 0; a < smc_cell_of(own->point.type)->node_count; a++)
        sum += own->geometry[a][index % SMC_SLOTS] *
               given_value(job, SUMAC_AT_NODES, index / SMC_SLOTS, own->point.nodes[a]);
    return sum;
}

static double leaf_value(const loop *job, const item *at, const smc_node *leaf)
{
    const uint32_t is_minus = (leaf->index & SMC_MINUS_SIDE) != 0,
                   index = smc_unmarked(leaf->index);
    const side *const own = &at->sides[is_minus];
    switch (leaf->leaf) {
    case SMC_LEAF_SETTING:
        return setting_value(job, own, index);
    case SMC_LEAF_POSITION:
        return own->point.position[index];
    case SMC_LEAF_NORMAL:
        return at->normal[index];
    case SMC_LEAF_DIAMETER:
        return host_diameter(&own->point);
    case SMC_LEAF_FIELD:
        return field_value(job, at, is_minus * SMC_SIDE_SLOTS + index, smc_rate_of(leaf->index));
    case SMC_LEAF_NODAL:
        return nodal_value(job, own, index);
    case SMC_LEAF_CELL:
        return given_value(job, SUMAC_AT_CELLS, index / SMC_SLOTS,
                           job->cell_positions[own->facet.cell]);
    default:
        return NAN;
    }
}

static smc_expr list_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    loop *const job = data;
    (void)self;
    require(job->leaf_count < MAX_LEAVES ? SUMAC_OK : SUMAC_ERROR_UNSUPPORTED);
    job->leaves[job->leaf_count] = (smc_node){.leaf = leaf, .index = index};
    return smc_leaf_of(job->binding.graph, SMC_LEAF_VARIABLE, job->leaf_count++);
}

static void place_side(const loop *job, host_point point, side *own)
{
    const smc_finite_element geometry = smc_finite_element_of(point.type);
    own->point = point;
    host_functions(&point, &geometry, own->geometry);
    for (uint32_t f = 0; f < job->problem->form->field_count; f++)
        host_functions(&point, &job->problem->fields[f].space->elements[point.type],
                       own->functions[f]);
}

/* The minus side's point is found from its position, and not from how the facets' corners meet. */
static void place_item(const loop *job, const smc_rule *rule, uint32_t q, const double normal[3],
                       item *at)
{
    const sumac_mesh *const mesh = job->problem->mesh;
    const host_point plus = host_point_at(mesh, at->sides[0].facet.cell, rule->points[q]);
    place_side(job, plus, &at->sides[0]);
    at->volume = rule->weights[q] * plus.measure;
    if (at->domain == SMC_INTERIOR)
        place_side(job, host_point_under(mesh, at->sides[1].facet.cell, plus.position),
                   &at->sides[1]);
    if (at->domain == SMC_CELLS)
        return;
    for (uint32_t i = 0; i < 3; i++)
        at->normal[i] = normal[0] * plus.inverse[0][i] + normal[1] * plus.inverse[1][i] +
                        normal[2] * plus.inverse[2][i];
    const double length = hypot(hypot(at->normal[0], at->normal[1]), at->normal[2]);
    for (uint32_t i = 0; i < 3; i++)
        at->normal[i] /= length;
    at->volume *= length;
}

/* `factors` has the loads, and then the couplings. */
static void add_point(const loop *job, const item *at, const smc_rule_term *term,
                      const double *factors)
{
    for (uint32_t slot = 0; slot < SMC_TEST_SLOTS; slot++) {
        if (term->load[slot] == SMC_ZERO)
            continue;
        const slot_functions test = functions_of(job, at, slot);
        for (uint32_t a = 0; a < test.count; a++)
            job->vector[test.unknowns[a]] += at->volume * factors[slot] * test.values[a];
    }
    for (size_t k = 0; k < term->coupling_count; k++) {
        const slot_functions test = functions_of(job, at, term->couplings[k].test);
        const slot_functions trial = functions_of(job, at, term->couplings[k].trial);
        for (uint32_t a = 0; a < test.count; a++)
            for (uint32_t b = 0; b < trial.count; b++)
                job->matrix[test.unknowns[a] * job->problem->unknown_count + trial.unknowns[b]] +=
                    at->volume * factors[SMC_TEST_SLOTS + k] * test.values[a] * trial.values[b];
    }
}

static void add_term(loop *job, item *at, sumac_cell_type type, const smc_rule_term *term)
{
    smc_error *const error = job->problem->error;
    const size_t count = SMC_TEST_SLOTS + term->coupling_count;
    smc_expr *const roots = allocate(count, sizeof *roots);
    double *const factors = allocate(count, sizeof *factors), normal[3] = {0}, values[MAX_LEAVES];
    smc_evaluator *evaluator = NULL;
    smc_rule rule = {0};
    for (size_t k = 0; k < count; k++)
        roots[k] = k < SMC_TEST_SLOTS ? term->load[k] : term->couplings[k - SMC_TEST_SLOTS].value;
    job->leaf_count = 0;
    smc_graph_substitute(job->binding.graph, roots, count, list_leaf, job, roots);
    require(smc_evaluator_create(job->binding.graph, roots, count, &evaluator, error));
    require(at->domain == SMC_CELLS
                ? smc_rule_create(smc_cell_of(type)->shape, term->degree, &rule, error)
                : smc_rule_create_on_facet(type, at->sides[0].facet.local, term->degree, &rule,
                                           normal, error));
    for (uint32_t q = 0; q < rule.count; q++) {
        place_item(job, &rule, q, normal, at);
        for (uint32_t k = 0; k < job->leaf_count; k++)
            values[k] = leaf_value(job, at, &job->leaves[k]);
        smc_evaluate(evaluator, (const double *[SMC_LEAF_KINDS]){[SMC_LEAF_VARIABLE] = values},
                     factors);
        add_point(job, at, term, factors);
    }
    smc_rule_release(&rule);
    smc_evaluator_destroy(evaluator);
    free(roots);
    free(factors);
}

static void create_terms(const loop *job, smc_domain domain, const sumac_cell_type types[2],
                         smc_rule_terms *terms)
{
    uint32_t orders[SMC_MAX_FIELDS];
    for (uint32_t f = 0; f < job->problem->form->field_count; f++)
        orders[f] = job->problem->fields[f].space->order;
    const smc_rule_choices choices = {.domain = domain,
                                      .orders = orders,
                                      .is_simplex = smc_cell_of(types[0])->is_simplex &&
                                                    smc_cell_of(types[1])->is_simplex,
                                      .degree = -1,
                                      .has_state = true};
    smc_rule_terms_release(terms);
    require(smc_rule_terms_create(job->binding.graph, &job->binding.form, &choices, terms,
                                  job->problem->error));
}

static void add_domain(loop *job, smc_domain domain, const smc_facet *exterior, size_t count)
{
    const sumac_mesh *const mesh = job->problem->mesh;
    const size_t sides = domain == SMC_INTERIOR ? 2 : 1;
    item *const at = allocate(1, sizeof *at);
    sumac_cell_type types[2] = {SUMAC_CELL_POINT, SUMAC_CELL_POINT};
    smc_rule_terms terms = {0};
    smc_regions regions;
    require(smc_regions_create(&job->binding, domain, sides * count, &regions));
    at->domain = domain;
    for (size_t k = 0; k < count; k++) {
        bool is_new = false;
        for (size_t s = 0; s < 2; s++) {
            side *const own = &at->sides[s];
            own->facet = domain == SMC_INTERIOR ? job->problem->interior.facets[k].sides[s]
                         : exterior             ? exterior[k]
                                                : (smc_facet){(uint32_t)k, 0};
            own->supplies =
                smc_region_supplies(&regions, smc_region_of(&regions, k * sides + s % sides));
            const sumac_cell_type type =
                smc_mesh_element_type(mesh, mesh->dimension, own->facet.cell);
            is_new |= type != types[s];
            types[s] = type;
        }
        if (is_new)
            create_terms(job, domain, types, &terms);
        for (size_t t = 0; t < terms.count; t++)
            add_term(job, at, types[0], &terms.terms[t]);
    }
    smc_rule_terms_release(&terms);
    smc_regions_release(&regions);
    free(at);
}

double host_loop_error(const sumac_problem *problem, host_clock clock, const host_system *system)
{
    const size_t size = problem->unknown_count;
    loop job = {.problem = problem,
                .clock = clock,
                .matrix = allocate(size * size, sizeof(double)),
                .vector = allocate(size, sizeof(double))};
    double *const dense = allocate(size * size, sizeof *dense);
    smc_facet_list exterior = {0};
    require(smc_binding_create(problem, &job.supplies, &job.binding));
    require(smc_mesh_cell_positions(problem->mesh, &job.cell_positions));
    require(smc_mesh_exterior_facets(problem->mesh, &exterior));
    add_domain(&job, SMC_CELLS, NULL, problem->mesh->cell_count);
    add_domain(&job, SMC_BOUNDARY, exterior.facets, exterior.count);
    add_domain(&job, SMC_INTERIOR, NULL, problem->interior.count);
    for (size_t row = 0; row < size; row++)
        for (int64_t k = system->row_starts[row]; k < system->row_starts[row + 1]; k++)
            dense[row * size + (size_t)system->columns[k]] = system->matrix[k];
    const double errors[] = {relative_error(dense, job.matrix, size * size),
                             relative_error(system->vector, job.vector, size)};
    smc_binding_release(&job.binding);
    smc_supplies_release(&job.supplies);
    free(job.cell_positions);
    free(job.matrix);
    free(job.vector);
    free(exterior.facets);
    free(dense);
    return largest_of(errors, SMC_LENGTH(errors));
}
