#include "assemble/options.h"

#include "assemble/keyword.h"
#include "assemble/plot_options.h"
#include "assemble/solver_options.h"
#include "base/memory.h"
#include "element/quadrature.h"

typedef enum option_id {
    STRATEGY,
    PRECISION,
    LAYOUT,
    NUMBERING,
    COORDINATES,
    RESULTS,
    MATRIX_FREE,
    FUSION,
    QUADRATURE,
    MASS,
    PACKING,
    GROUPING,
    LINE_LENGTH,
    TUNING,
    /* From here to LOCAL_BYTES, those that a tuning file may hold. */
    SHAPE,
    STATE,
    TILE_SIZE,
    LANES,
    GROUP_SIZE,
    LOCAL_BYTES,
    WORKSET_SIZE,
    OPTION_COUNT,
} option_id;

_Static_assert(LOCAL_BYTES + 1 - SHAPE == SMC_TUNABLES, "the tunable options come together");

/* An option's words are in the order of its enumeration. */
static const smc_keyword known[OPTION_COUNT] = {
    [STRATEGY] = {"strategy", .words = {"tiled", "rank", "globalnz", "atomic"}},
    [PRECISION] = {"precision", .words = {"double", "single"}},
    [LAYOUT] = {"layout", .words = {"block", "csr"}},
    [NUMBERING] = {"numbering", .words = {"caller", "sumac"}},
    [COORDINATES] = {"coordinates", .words = {"moving", "fixed"}},
    [RESULTS] = {"results", .words = {"both", "vector"}},
    [MATRIX_FREE] = {"matrix-free", .words = {"no", "yes"}},
    [FUSION] = {"fusion", .words = {"auto", "off"}},
    [QUADRATURE] = {"quadrature", .least = 0, .most = SMC_MAX_DEGREE},
    [MASS] = {"mass", .words = {"consistent", "lumped"}},
    [PACKING] = {"packing", .words = {"cutoff", "lpt"}},
    [GROUPING] = {"grouping", .words = {"on", "off"}},
    [LINE_LENGTH] = {"line-length", .least = 1, .most = 1 << 30},
    [TUNING] = {"tuning", .words = {"auto", "off"}},
    [SHAPE] = {"shape", .words = {"auto", "cpu", "gpu"}},
    [STATE] = {"state", .words = {"auto", "full", "compact"}},
    [TILE_SIZE] = {"tile-size", .least = 1, .most = 1 << 20},
    [LANES] = {"lanes", .words = {"1", "2", "4", "8", "16"}},
    [GROUP_SIZE] = {"group-size", .least = 1, .most = 1024},
    [LOCAL_BYTES] = {"local-bytes", .least = 1024, .most = 1 << 20},
    [WORKSET_SIZE] = {"workset-size", .least = 1, .most = INT32_MAX},
};

struct sumac_options {
    sumac_context *context;
    uint32_t values[OPTION_COUNT];
    bool is_set[OPTION_COUNT];
    smc_solver_choices solver;
    smc_plot_choices plot;
};

sumac_status sumac_options_create(sumac_context *context, sumac_options **options)
{
    if (options)
        *options = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, options);
    SMC_CHECK(SMC_NEW(&context->error, *options, 1));
    (*options)->context = smc_context_retain(context);
    (*options)->solver = smc_solver_defaults();
    return SUMAC_OK;
}

void sumac_options_destroy(sumac_options *options)
{
    if (!options)
        return;
    sumac_context_destroy(options->context);
    free(options);
}

static sumac_status find(const char *name, size_t *id, smc_error *error)
{
    if (smc_keyword_find(known, OPTION_COUNT, "option", name, id, error) == SUMAC_OK)
        return SUMAC_OK;
    smc_text others = {0};
    smc_solver_options_list(&others);
    smc_plot_options_list(&others);
    smc_error_set(error, "%s%s", smc_error_message(error), smc_text_string(&others));
    smc_text_release(&others);
    return SUMAC_ERROR_ARGUMENT;
}

sumac_status sumac_options_set(sumac_options *options, const char *name, const char *value)
{
    if (!options)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &options->context->error;
    SMC_CHECK_GIVEN(error, name);
    SMC_CHECK_GIVEN(error, value);
    if (smc_is_solver_option(name))
        return smc_solver_option_set(&options->solver, name, value, error);
    if (smc_is_plot_option(name))
        return smc_plot_option_set(&options->plot, name, value, error);
    size_t id = 0;
    uint32_t parsed = 0;
    SMC_CHECK(find(name, &id, error));
    SMC_CHECK(smc_keyword_parse(&known[id], value, &parsed, error));
    options->values[id] = parsed;
    options->is_set[id] = true;
    return SUMAC_OK;
}

sumac_status smc_options_check(const sumac_options *options, sumac_context *context)
{
    if (options && options->context != context)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "an object needs options of its own context");
    return SUMAC_OK;
}

smc_choices smc_options_choices(const sumac_options *options)
{
    static const sumac_options defaults = {0};
    if (!options)
        options = &defaults;
    const uint32_t *const values = options->values;
    return (smc_choices){
        .schedule = {.strategy = (smc_strategy)values[STRATEGY],
                     .precision = (smc_precision)values[PRECISION],
                     .shape = (smc_schedule_shape)values[SHAPE],
                     .packing = (smc_packing)values[PACKING],
                     .is_ungrouped = values[GROUPING],
                     .tile_size = values[TILE_SIZE],
                     .lanes = options->is_set[LANES] ? 1U << values[LANES] : 0,
                     .group_size = values[GROUP_SIZE],
                     .local_bytes = values[LOCAL_BYTES],
                     .line_length = values[LINE_LENGTH]},
        .layout = (smc_layout)values[LAYOUT],
        .renumbers = values[NUMBERING],
        .fixes_coordinates = values[COORDINATES],
        .lumps = values[MASS],
        .states_mass = options->is_set[MASS],
        .is_never_fused = values[FUSION] || values[MATRIX_FREE],
        .is_vector_only = values[RESULTS] || values[MATRIX_FREE],
        .is_matrix_free = values[MATRIX_FREE],
        .ignores_tuning = values[TUNING],
        .state = (smc_state_kind)values[STATE],
        .workset_size = values[WORKSET_SIZE],
        .quadrature = options->is_set[QUADRATURE] ? (int32_t)values[QUADRATURE] : -1,
    };
}

smc_solver_choices smc_options_solver_choices(const sumac_options *options)
{
    smc_solver_choices choices = options ? options->solver : smc_solver_defaults();
    choices.shape = options ? options->values[SHAPE] : SMC_SHAPE_AUTO;
    return choices;
}

sumac_status smc_options_create_for_vector(sumac_context *context, const smc_choices *choices,
                                           sumac_options **options)
{
    SMC_CHECK(sumac_options_create(context, options));
    uint32_t *const values = (*options)->values;
    values[RESULTS] = 1;
    values[PRECISION] = choices->schedule.precision;
    values[SHAPE] = choices->schedule.shape;
    values[COORDINATES] = choices->fixes_coordinates;
    values[MASS] = choices->lumps;
    values[FUSION] = choices->is_never_fused;
    values[QUADRATURE] = (uint32_t)choices->quadrature;
    (*options)->is_set[QUADRATURE] = choices->quadrature >= 0;
    return SUMAC_OK;
}

smc_plot_choices smc_options_plot_choices(const sumac_options *options)
{
    return options ? options->plot : (smc_plot_choices){0};
}

const char *smc_strategy_name(smc_strategy strategy)
{
    return known[STRATEGY].words[strategy];
}

sumac_status smc_tuned_set(smc_tuned *tuned, const char *name, const char *value, smc_error *error)
{
    size_t k = 0;
    SMC_CHECK(smc_keyword_find(known + SHAPE, SMC_TUNABLES, "tunable option", name, &k, error));
    tuned->is_set[k] = true;
    return smc_keyword_parse(&known[SHAPE + k], value, &tuned->values[k], error);
}

void smc_tuned_print(const smc_tuned *tuned, smc_text *text)
{
    for (size_t k = 0; k < SMC_TUNABLES; k++)
        if (tuned->is_set[k])
            smc_keyword_print(&known[SHAPE + k], tuned->values[k], text);
}

bool smc_tuned_is_overruled(const smc_tuned *tuned, const sumac_options *options)
{
    return options && options->is_set[SHAPE] && tuned->is_set[0] &&
           tuned->values[0] != options->values[SHAPE];
}

smc_tuned smc_tuned_without(const smc_tuned *tuned, const sumac_options *options)
{
    smc_tuned rest = *tuned;
    for (size_t k = 0; options && k < SMC_TUNABLES; k++)
        rest.is_set[k] &= !options->is_set[SHAPE + k];
    return rest;
}

sumac_status smc_options_create_tuned(sumac_context *context, const sumac_options *options,
                                      const smc_tuned *tuned, sumac_options **joined)
{
    SMC_CHECK(sumac_options_create(context, joined));
    if (options)
        **joined = *options;
    for (size_t k = 0; k < SMC_TUNABLES; k++)
        if (tuned->is_set[k]) {
            (*joined)->values[SHAPE + k] = tuned->values[k];
            (*joined)->is_set[SHAPE + k] = true;
        }
    return SUMAC_OK;
}
