#include "assemble/options.h"

#include "base/memory.h"
#include "element/quadrature.h"

#include <inttypes.h>
#include <string.h>

typedef enum option_id {
    STRATEGY,
    PRECISION,
    LAYOUT,
    NUMBERING,
    COORDINATES,
    RESULTS,
    FUSION,
    QUADRATURE,
    MASS,
    PACKING,
    GROUPING,
    LINE_LENGTH,
    SHAPE,
    STATE,
    TILE_SIZE,
    LANES,
    GROUP_SIZE,
    LOCAL_BYTES,
    OPTION_COUNT,
} option_id;

enum { MAX_WORDS = 4 };

/* An option takes one of its words, which are in the order of its enumeration, or else a number. */
static const struct {
    const char *name, *words[MAX_WORDS + 1];
    uint32_t least, most;
} known[OPTION_COUNT] = {
    [STRATEGY] = {"strategy", .words = {"tiled", "rank", "globalnz", "atomic"}},
    [PRECISION] = {"precision", .words = {"double", "single"}},
    [LAYOUT] = {"layout", .words = {"block", "csr"}},
    [NUMBERING] = {"numbering", .words = {"caller", "sumac"}},
    [COORDINATES] = {"coordinates", .words = {"moving", "fixed"}},
    [RESULTS] = {"results", .words = {"both", "vector"}},
    [FUSION] = {"fusion", .words = {"auto", "off"}},
    [QUADRATURE] = {"quadrature", .least = 0, .most = SMC_MAX_DEGREE},
    [MASS] = {"mass", .words = {"consistent", "lumped"}},
    [PACKING] = {"packing", .words = {"cutoff", "lpt"}},
    [GROUPING] = {"grouping", .words = {"on", "off"}},
    [LINE_LENGTH] = {"line-length", .least = 1, .most = 1 << 30},
    [SHAPE] = {"shape", .words = {"auto", "cpu", "gpu"}},
    [STATE] = {"state", .words = {"auto", "full", "compact"}},
    [TILE_SIZE] = {"tile-size", .least = 1, .most = 1 << 20},
    [LANES] = {"lanes", .words = {"1", "2", "4", "8"}},
    [GROUP_SIZE] = {"group-size", .least = 1, .most = 1024},
    [LOCAL_BYTES] = {"local-bytes", .least = 1024, .most = 1 << 20},
};

struct sumac_options {
    sumac_context *context;
    uint32_t values[OPTION_COUNT];
    bool is_set[OPTION_COUNT];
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
    return SUMAC_OK;
}

void sumac_options_destroy(sumac_options *options)
{
    if (!options)
        return;
    sumac_context_destroy(options->context);
    free(options);
}

static sumac_status refuse_name(smc_error *error, const char *name)
{
    smc_text names = {0};
    for (size_t id = 0; id < OPTION_COUNT; id++)
        smc_text_add(&names, "%s%s", id > 0 ? ", " : "", known[id].name);
    smc_error_set(error, "unknown option '%s'; the options are %s", name, smc_text_string(&names));
    smc_text_release(&names);
    return SUMAC_ERROR_ARGUMENT;
}

static sumac_status parse_word(smc_error *error, option_id id, const char *text, uint32_t *value)
{
    const char *const *const words = known[id].words;
    for (*value = 0; words[*value]; ++*value)
        if (strcmp(words[*value], text) == 0)
            return SUMAC_OK;
    smc_text list = {0};
    for (size_t k = 0; words[k]; k++)
        smc_text_add(&list, "%s%s", k == 0 ? "" : words[k + 1] ? ", " : " or ", words[k]);
    smc_error_set(error, "%s must be %s, not '%s'", known[id].name, smc_text_string(&list), text);
    smc_text_release(&list);
    return SUMAC_ERROR_ARGUMENT;
}

static sumac_status parse_number(smc_error *error, option_id id, const char *text, uint32_t *value)
{
    const size_t digits = strspn(text, "0123456789");
    const unsigned long long number = strtoull(text, NULL, 10);
    if (digits == 0 || text[digits] != '\0' || number < known[id].least || number > known[id].most)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s must be a whole number from %" PRIu32 " to %" PRIu32 ", not '%s'",
                        known[id].name, known[id].least, known[id].most, text);
    *value = (uint32_t)number;
    return SUMAC_OK;
}

sumac_status sumac_options_set(sumac_options *options, const char *name, const char *value)
{
    if (!options)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &options->context->error;
    SMC_CHECK_GIVEN(error, name);
    SMC_CHECK_GIVEN(error, value);
    option_id id = STRATEGY;
    while (id < OPTION_COUNT && strcmp(known[id].name, name) != 0)
        id++;
    if (id == OPTION_COUNT)
        return refuse_name(error, name);
    uint32_t parsed = 0;
    SMC_CHECK(known[id].words[0] ? parse_word(error, id, value, &parsed)
                                 : parse_number(error, id, value, &parsed));
    options->values[id] = parsed;
    options->is_set[id] = true;
    return SUMAC_OK;
}

sumac_status smc_options_check(const sumac_options *options, sumac_context *context)
{
    if (options && options->context != context)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "a plan needs options of its own context");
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
        .is_never_fused = values[FUSION],
        .is_vector_only = values[RESULTS],
        .state = (smc_state_kind)values[STATE],
        .quadrature = options->is_set[QUADRATURE] ? (int32_t)values[QUADRATURE] : -1,
    };
}

const char *smc_strategy_name(smc_strategy strategy)
{
    return known[STRATEGY].words[strategy];
}
