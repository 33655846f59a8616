#include "post/pack.h"

#include "base/memory.h"
#include "form/arithmetic.h"
#include "post/cell_tools.h"

#include <math.h>

#define EACH_LANE _Pragma("GCC unroll 8") for (size_t l = 0; l < SMC_PACK_CELLS; l++)

sumac_status smc_stations_create(const smc_formulas *formulas, double (*points)[3], uint32_t count,
                                 smc_stations *stations)
{
    smc_error *const error = formulas->snapshot->problem->error;
    smc_finite_element elements[SMC_MAX_FIELDS + 1] = {0}, constant;
    double centre[3];
    *stations = (smc_stations){.count = count};
    SMC_CHECK(smc_finite_element_lagrange(smc_cell_of(formulas->type)->shape, 0, &constant, error));
    smc_finite_element_node(&constant, 0, centre);
    SMC_CHECK(SMC_NEW(error, stations->elements, formulas->channel_count));
    for (size_t k = 0; k < formulas->channel_count; k++) {
        const smc_finite_element own = smc_channel_element(&formulas->channels[k], formulas->type);
        uint32_t e = 0;
        while (e < stations->element_count && elements[e].function_count != own.function_count)
            e++;
        if (e == stations->element_count)
            elements[stations->element_count++] = own;
        stations->elements[k] = e;
    }
    SMC_CHECK(
        SMC_NEW(error, stations->stencils, (size_t)count * stations->element_count * SMC_SLOTS));
    for (size_t point = 0, k = 0; point < count; point++)
        for (uint32_t e = 0; e < stations->element_count; e++, k += SMC_SLOTS)
            smc_slot_stencils(&elements[e], points ? points[point] : centre,
                              stations->stencils + k);
    return SUMAC_OK;
}

void smc_stations_release(smc_stations *stations)
{
    free(stations->elements);
    free(stations->stencils);
}

/* Gradients are taken of the differences from the first node. */
static void interpolate(const smc_stencil *stencil, bool is_gradient,
                        const smc_lanes *restrict nodal, smc_lanes *restrict result)
{
    smc_lanes sum = {{0}};
    for (uint32_t i = 0; i < stencil->count; i++) {
        const double weight = stencil->weights[i];
        const double *const own = nodal[stencil->nodes[i]].of;
        if (is_gradient)
            EACH_LANE sum.of[l] += weight * (own[l] - nodal[0].of[l]);
        else
            EACH_LANE sum.of[l] += weight * own[l];
    }
    *result = sum;
}

static double diameter(const smc_snapshot *snapshot, uint32_t cell)
{
    const sumac_mesh *const mesh = snapshot->problem->mesh;
    sumac_cell_type type = SUMAC_CELL_POINT;
    const uint32_t *const nodes = smc_mesh_element_nodes(mesh, mesh->dimension, cell, &type);
    return smc_vertex_diameter(smc_snapshot_coordinates(snapshot), type, nodes);
}

static double read_leaf(const smc_snapshot *snapshot, const smc_node *step, uint32_t cell,
                        uint32_t station)
{
    const uint32_t *const widths = snapshot->supplies.widths;
    const uint32_t column = step->index / SMC_SLOTS;
    switch (step->leaf) {
    case SMC_LEAF_SETTING:
        return smc_snapshot_setting(snapshot, smc_region_of(&snapshot->regions, cell), step->index);
    case SMC_LEAF_CELL: {
        const size_t row = snapshot->cell_positions[cell];
        return snapshot->arrays[SMC_CELL_PARAMETERS][row * widths[SUMAC_AT_CELLS] + column];
    }
    case SMC_LEAF_POINT: {
        const size_t row = (size_t)snapshot->first_points[cell] + station;
        return snapshot->arrays[SMC_POINT_PARAMETERS][row * widths[SUMAC_AT_POINTS] + column];
    }
    default:
        return diameter(snapshot, cell);
    }
}

/* A fused product is rounded like any other, since not every host has the instruction. */
static void compute(smc_operation operation, const double *restrict a, const double *restrict b,
                    const double *restrict c, double *restrict result)
{
    switch (operation) {
    case SMC_OP_NEGATE:
        EACH_LANE result[l] = -a[l];
        break;
    case SMC_OP_ADD:
        EACH_LANE result[l] = a[l] + b[l];
        break;
    case SMC_OP_SUBTRACT:
        EACH_LANE result[l] = a[l] - b[l];
        break;
    case SMC_OP_MULTIPLY:
        EACH_LANE result[l] = a[l] * b[l];
        break;
    case SMC_OP_DIVIDE:
        EACH_LANE result[l] = a[l] / b[l];
        break;
    case SMC_OP_FMA:
        EACH_LANE result[l] = a[l] * b[l] + c[l];
        break;
    case SMC_OP_ABS:
        EACH_LANE result[l] = fabs(a[l]);
        break;
    default:
        EACH_LANE result[l] = smc_compute(operation, a[l], b[l], c[l]);
    }
}

static void run_step(const smc_pack *pack, size_t k, const smc_stations *stations, uint32_t station)
{
    const smc_snapshot *const snapshot = pack->formulas->snapshot;
    const smc_node *const step = &pack->formulas->program->steps[k];
    smc_lanes *const steps = pack->steps;
    if (step->operation == SMC_OP_CONSTANT) {
        EACH_LANE steps[k].of[l] = step->value;
    } else if (step->operation != SMC_OP_LEAF) {
        compute(step->operation, steps[step->operands[0]].of, steps[step->operands[1]].of,
                steps[step->operands[2]].of, steps[k].of);
    } else if (step->leaf == SMC_LEAF_INPUT) {
        const size_t channel = step->index / SMC_SLOTS, slot = step->index % SMC_SLOTS;
        const size_t table =
            (size_t)station * stations->element_count + stations->elements[channel];
        interpolate(&stations->stencils[table * SMC_SLOTS + slot], slot > 0,
                    pack->nodal + channel * SMC_MAX_CELL_NODES, &steps[k]);
    } else if (step->leaf == SMC_LEAF_SETTING && !snapshot->regions.of_item) {
        const double value = smc_snapshot_setting(snapshot, 0, step->index);
        EACH_LANE steps[k].of[l] = value;
    } else {
        EACH_LANE steps[k].of[l] = read_leaf(snapshot, step, pack->cells[l], station);
    }
}

static void gather(const smc_pack *pack, size_t k)
{
    const sumac_cell_type type = pack->formulas->type;
    const smc_block *const block = &pack->formulas->snapshot->problem->mesh->blocks[type];
    const smc_channel *const channel = &pack->formulas->channels[k];
    const uint32_t *const cell_nodes =
        channel->space ? channel->space->cell_nodes[type] : block->nodes;
    const size_t count = smc_channel_element(channel, type).function_count;
    smc_lanes *const nodal = pack->nodal + k * SMC_MAX_CELL_NODES;
    for (size_t l = 0; l < SMC_PACK_CELLS; l++) {
        const uint32_t *const nodes = cell_nodes + (pack->cells[l] - block->first) * count;
        for (size_t a = 0; a < count; a++)
            nodal[a].of[l] = channel->values[(size_t)nodes[a] * channel->stride];
    }
}

sumac_status smc_pack_load(smc_pack *pack, const smc_formulas *formulas, const smc_stations *centre,
                           size_t first, size_t count, smc_error *error)
{
    const smc_block *const block = &formulas->snapshot->problem->mesh->blocks[formulas->type];
    pack->formulas = formulas;
    if (!pack->steps)
        SMC_CHECK(SMC_NEW(error, pack->steps, formulas->program->step_count));
    if (!pack->nodal)
        SMC_CHECK(SMC_NEW(error, pack->nodal, formulas->channel_count * SMC_MAX_CELL_NODES));
    EACH_LANE pack->cells[l] = block->first + (uint32_t)(first + SMC_MIN(l, count - 1));
    for (size_t k = 0; k < formulas->channel_count; k++)
        gather(pack, k);
    for (size_t k = 0; k < formulas->program->step_count; k++)
        run_step(pack, k, centre, 0);
    return SUMAC_OK;
}

void smc_pack_release(smc_pack *pack)
{
    free(pack->steps);
    free(pack->nodal);
}

void smc_pack_visit(const smc_pack *pack, const smc_stations *stations, uint32_t station)
{
    for (size_t k = 0; k < pack->formulas->program->step_count; k++)
        if (!pack->formulas->is_uniform[k])
            run_step(pack, k, stations, station);
}
