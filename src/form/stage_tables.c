/* The rules of a stage's terms, and its tables of shape functions at their points. */
#include "base/memory.h"
#include "element/lumped_rule.h"
#include "form/stage_builder.h"

#include <string.h>

/* A term's rule on one variant: the weights, and the same points in the cell of each side. */
typedef struct sided_rule {
    smc_rule plus, minus;
    double normal[3];
} sided_rule;

/* Moves points from a facet's own reference cell to the minus side's, vertex by vertex. */
static void place_on_minus_side(const smc_stage_request *request, smc_stage_variant variant,
                                smc_shape facet_shape, smc_rule *rule)
{
    const smc_shape shape = smc_cell_of(request->types[1])->shape;
    const smc_finite_element linear = smc_finite_element_of(smc_shape_linear_type(facet_shape));
    const uint8_t *vertices = NULL;
    smc_shape_facet(shape, variant.facets[1], &vertices);
    for (uint32_t q = 0; q < rule->count; q++) {
        double shares[SMC_MAX_CELL_VERTICES] = {1}, gradients[SMC_MAX_CELL_VERTICES][3];
        if (facet_shape != SMC_POINT)
            smc_finite_element_evaluate(&linear, rule->points[q], shares, gradients);
        memset(rule->points[q], 0, sizeof rule->points[q]);
        for (uint32_t k = 0; k < linear.function_count; k++) {
            const uint8_t *const vertex =
                smc_shape_vertex(shape, vertices[variant.corners >> 2 * k & 3]);
            for (uint32_t d = 0; d < 3; d++)
                rule->points[q][d] += shares[k] * vertex[d];
        }
    }
}

/* The one place where a term gets its points and weights. Release the rule after a failure too. */
static sumac_status create_rule(const smc_stage_term *term, smc_domain domain,
                                smc_stage_variant variant, sided_rule *rule)
{
    const smc_stage_request *const request = term->builder->request;
    smc_error *const error = term->builder->emitter.error;
    const smc_shape shape = smc_cell_of(request->types[0])->shape;
    *rule = (sided_rule){0};
    SMC_CHECK(domain == SMC_CELLS
                  ? smc_rule_create(shape, term->degree, &rule->plus, error)
                  : smc_rule_create_on_facet(request->types[0], variant.facets[0], term->degree,
                                             &rule->plus, rule->normal, error));
    if (term->lumped)
        return smc_rule_lump(term->lumped, &rule->plus, error);
    if (domain != SMC_INTERIOR)
        return SUMAC_OK;
    const uint8_t *vertices = NULL;
    const smc_shape facet_shape = smc_shape_facet(shape, variant.facets[0], &vertices);
    SMC_CHECK(smc_rule_create(facet_shape, term->degree, &rule->minus, error));
    place_on_minus_side(request, variant, facet_shape, &rule->minus);
    return SUMAC_OK;
}

static void release_rule(sided_rule *rule)
{
    smc_rule_release(&rule->plus);
    smc_rule_release(&rule->minus);
}

sumac_status smc_stage_count_points(smc_stage_term *term)
{
    const smc_stage_request *const request = term->builder->request;
    const smc_domain domain = request->domain == SMC_CELLS ? SMC_CELLS : SMC_BOUNDARY;
    const uint32_t rules = domain == SMC_CELLS ? 1 : smc_cell_of(request->types[0])->facet_count;
    for (uint32_t facet = 0; facet < rules; facet++) {
        sided_rule rule;
        const smc_stage_variant variant = {.facets = {(uint8_t)facet}};
        const sumac_status status = create_rule(term, domain, variant, &rule);
        term->points = SMC_MAX(term->points, rule.plus.count);
        release_rule(&rule);
        SMC_CHECK(status);
    }
    return SUMAC_OK;
}

static bool is_same_table(const smc_stage_table *one, const smc_stage_table *other)
{
    const smc_finite_element *const a = &one->functions.element, *const b =
                                                                     &other->functions.element;
    return one->kind == other->kind && one->term == other->term &&
           one->functions.side == other->functions.side &&
           one->functions.partner == other->functions.partner &&
           one->functions.count == other->functions.count &&
           one->functions.listing == other->functions.listing && a->family == b->family &&
           a->order == b->order && a->function_count == b->function_count &&
           memcmp(one->factors, other->factors, sizeof one->factors) == 0 &&
           memcmp(one->moments, other->moments, sizeof one->moments) == 0;
}

/* Gives the table's index, and fills in its place. */
static uint32_t find_table(smc_stage_builder *builder, smc_stage_table *table, size_t size)
{
    uint32_t k = 0;
    while (k < builder->table_count && !is_same_table(&builder->tables[k], table))
        k++;
    if (k == builder->table_count) {
        if (!SMC_STAGE_RESERVE(builder, builder->tables, builder->table_capacity, k + 1))
            return 0;
        table->place = (uint32_t)builder->source->table_size;
        builder->source->table_size += size;
        builder->tables[builder->table_count++] = *table;
    }
    table->place = builder->tables[k].place;
    return k;
}

static size_t size_of(const smc_stage_term *term, const smc_stage_table *table)
{
    const uint32_t axes = smc_lattice_axes(&table->functions), points = term->builder->line_points;
    const uint32_t line = table->functions.element.order + 1;
    switch (table->kind) {
    case SMC_PLAIN_LINE_TABLE:
    case SMC_WEIGHTED_LINE_TABLE:
        return (size_t)points * 2 * line;
    case SMC_WEIGHTED_CROSS_TABLE:
        return (size_t)axes * smc_line_count(axes, line) * smc_line_count(axes, points);
    case SMC_PLACE_TABLE:
        return table->functions.count;
    default:
        return (size_t)term->points * SMC_SLOTS * table->functions.count;
    }
}

static uint32_t find_functions(smc_stage_term *term, smc_stage_table *table)
{
    return find_table(term->builder, table, size_of(term, table));
}

uint32_t smc_stage_function_table(smc_stage_term *term, smc_table_kind kind,
                                  smc_sided_element functions)
{
    smc_stage_table table = {.kind = kind, .term = term->number, .functions = functions};
    find_functions(term, &table);
    return table.place;
}

uint32_t smc_stage_moment_table(smc_stage_term *term, smc_sided_element rows,
                                smc_sided_element columns, const uint8_t moments[SMC_SLOT_PAIRS])
{
    smc_stage_table weighted = {
        .kind = SMC_WEIGHTED_TABLE, .term = term->number, .functions = rows};
    smc_stage_table plain = {.kind = SMC_PLAIN_TABLE, .term = term->number, .functions = columns};
    smc_stage_table table = {.kind = SMC_MOMENT_TABLE, .term = term->number};
    size_t count = 0;
    table.factors[0] = find_functions(term, &weighted);
    table.factors[1] = find_functions(term, &plain);
    for (size_t k = 0; k < SMC_SLOT_PAIRS; k++) {
        table.moments[k] = moments[k];
        count = SMC_MAX(count, moments[k]);
    }
    find_table(term->builder, &table, count * rows.count * term->builder->most_columns);
    return table.place;
}

/* A facet with fewer points than another repeats one with no weight. */
static void fill_functions(const smc_stage_table *table, const sided_rule *rule,
                           const smc_stage_term *term, const uint8_t *list, double *into)
{
    const smc_rule *const own = table->functions.side == 0 ? &rule->plus : &rule->minus;
    const size_t count = table->functions.count, partner = table->functions.partner;
    for (uint32_t q = 0; q < term->points; q++, into += SMC_SLOTS * count) {
        double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
        const double weight = table->kind == SMC_PLAIN_TABLE ? 1
                              : q < own->count               ? rule->plus.weights[q]
                                                             : 0;
        smc_finite_element_evaluate(&table->functions.element,
                                    own->points[SMC_MIN(q, own->count - 1)], values, gradients);
        if (term->lumped)
            smc_round_nodal_values(values, table->functions.element.function_count);
        for (size_t a = 0; a < count; a++) {
            const double *const gradient = gradients[list[a]];
            const double slots[SMC_SLOTS] = {values[list[a]], gradient[0], gradient[1],
                                             gradient[2]};
            const double scale = partner > 0 ? weight * slots[partner - 1] : weight;
            for (size_t slot = 0; slot < SMC_SLOTS; slot++)
                into[slot * count + a] = scale * slots[slot];
        }
    }
}

static void fill_moments(const smc_stage_builder *builder, const smc_stage_table *table,
                         double *tables)
{
    const smc_stage_table *const left = &builder->tables[table->factors[0]];
    const smc_stage_table *const right = &builder->tables[table->factors[1]];
    const size_t rows = left->functions.count, step = builder->most_columns;
    const size_t columns = right->functions.count;
    for (size_t k = 0; k < SMC_SLOT_PAIRS; k++)
        for (size_t q = 0; table->moments[k] > 0 && q < builder->terms[table->term].points; q++) {
            const double *const test =
                tables + left->place + (q * SMC_SLOTS + k / SMC_SLOTS) * rows;
            const double *const trial =
                tables + right->place + (q * SMC_SLOTS + k % SMC_SLOTS) * columns;
            double *const moment = tables + table->place + (table->moments[k] - 1U) * rows * step;
            for (size_t a = 0; a < rows; a++)
                for (size_t b = 0; b < columns; b++)
                    moment[a * step + b] += test[a] * trial[b];
        }
}

/* Stored functions keep the element's order. */
static void fill_places(uint32_t count, const uint8_t *list, double *into)
{
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = 0; b < count; b++)
            into[a] += list[b] < list[a];
}

static void fill_table(const smc_stage_term *term, const smc_stage_table *table,
                       smc_stage_variant variant, const sided_rule *rule, double *tables)
{
    uint8_t list[SMC_MAX_CELL_NODES] = {0};
    double *const into = tables + table->place;
    smc_list_functions(&table->functions, variant, list);
    switch (table->kind) {
    case SMC_MOMENT_TABLE:
        fill_moments(term->builder, table, tables);
        break;
    case SMC_PLAIN_LINE_TABLE:
    case SMC_WEIGHTED_LINE_TABLE:
        smc_stage_fill_line_table(term, table, into);
        break;
    case SMC_WEIGHTED_CROSS_TABLE:
        smc_stage_fill_cross_table(term, table, into);
        break;
    case SMC_PLACE_TABLE:
        fill_places(table->functions.count, list, into);
        break;
    default:
        fill_functions(table, rule, term, list, into);
    }
}

static sumac_status fill_term(const smc_stage_term *term, smc_stage_variant variant, double *tables)
{
    const smc_stage_builder *const builder = term->builder;
    sided_rule rule;
    const sumac_status status = create_rule(term, builder->request->domain, variant, &rule);
    memcpy(tables, rule.normal, sizeof rule.normal);
    for (size_t k = 0; status == SUMAC_OK && k < builder->table_count; k++)
        if (builder->tables[k].term == term->number)
            fill_table(term, &builder->tables[k], variant, &rule, tables);
    release_rule(&rule);
    return status;
}

sumac_status smc_stage_fill_tables(smc_stage_builder *builder)
{
    const smc_stage_request *const request = builder->request;
    smc_stage_source *const source = builder->source;
    /* A task with fewer rows than a tile reads on past its table. */
    source->table_size +=
        (size_t)SMC_MAX(builder->tile_rows, builder->vector_tile_rows) * builder->most_columns;
    SMC_CHECK(SMC_NEW(builder->emitter.error, source->tables,
                      request->variant_count * source->table_size));
    for (size_t v = 0; v < request->variant_count; v++)
        for (size_t k = 0; k < builder->term_count; k++)
            SMC_CHECK(fill_term(&builder->terms[k], request->variants[v],
                                source->tables + v * source->table_size));
    return SUMAC_OK;
}
