/* Writes a loop's program: the caller's text, the lists and sizes that kernels/loop_values.cl
 * describes, and the kernels. */
#include "base/memory.h"
#include "loop/loop.h"

#include <inttypes.h>

/* What the body, and a scan's statements, are given besides the code's arguments. */
typedef struct givens {
    smc_text parameters, macros, names;
    smc_text repeated; /* names that were given twice */
} givens;

static void give_name(givens *g, const char *name)
{
    const smc_word word = smc_word_of(name);
    smc_names_add(smc_names_have(&g->names, word) ? &g->repeated : &g->names, word);
}

static void give_value(givens *g, const char *type, const char *name)
{
    smc_text_add(&g->parameters, "%sconst %s %s", g->parameters.length ? ", " : "", type, name);
    give_name(g, name);
}

/* Memory that the statements may change, which they see as a variable if it is one element. */
static void give_variable(givens *g, const char *type, const char *name, uint32_t width)
{
    smc_text_add(&g->parameters, "%s%s *const %s%s", g->parameters.length ? ", " : "", type,
                 width == 1 ? "sumac_variable_" : "", name);
    if (width == 1)
        smc_text_add(&g->macros, "#define %s (*sumac_variable_%s)\n", name, name);
    give_name(g, name);
}

static void give_team(const sumac_loop *loop, givens *g)
{
    give_value(g, "long", "league_rank");
    give_value(g, "long", "league_size");
    give_value(g, "int", "team_rank");
    give_value(g, "int", "team_size");
    smc_text_add(&g->parameters, ", local ulong *sumac_team_words");
    for (size_t k = 0; k < loop->scratch_count; k++) {
        const smc_scratch *const scratch = &loop->scratches[k];
        smc_text_add(&g->parameters, ", local %s *const %s", smc_type_name(scratch->type),
                     scratch->name.text);
        give_name(g, scratch->name.text);
    }
}

static void give_all(const sumac_loop *loop, givens *g)
{
    if (loop->has_teams)
        give_team(loop, g);
    for (uint32_t d = 0; d < loop->rank && !loop->has_teams; d++)
        give_value(g, "long", loop->index_names[d].text);
    for (size_t k = 0; k < loop->reduction_count; k++) {
        const smc_reduction *const reduction = &loop->reductions[k];
        give_variable(g, smc_type_name(reduction->type), reduction->name.text, reduction->width);
        if (smc_reduction_has_location(reduction)) {
            smc_text name = {0};
            smc_text_add(&name, "%s_location", reduction->name.text);
            give_variable(g, "long", smc_text_string(&name), loop->rank);
            g->names.failed |= name.failed;
            smc_text_release(&name);
        }
    }
}

/* One of the caller's functions, with the strings that it points to. */
typedef struct draft {
    givens givens;
    smc_text name, label;
} draft;

static sumac_status finish_draft(const sumac_loop *loop, const draft *d, const char *text,
                                 smc_code_function *function)
{
    const givens *const g = &d->givens;
    smc_error *const error = &loop->context->error;
    const smc_text texts[] = {g->parameters, g->macros, g->names, g->repeated, d->name, d->label};
    for (size_t k = 0; k < SMC_LENGTH(texts); k++)
        SMC_CHECK(smc_text_status(&texts[k], error));
    const smc_word repeated = smc_names_first(&g->repeated);
    if (repeated.length)
        return SMC_FAIL(error, SUMAC_ERROR_INPUT,
                        "%s: the loop gives the name '%.*s' to two things",
                        smc_code_name(loop->code), repeated.length, repeated.start);
    *function = (smc_code_function){.name = d->name.characters,
                                    .parameters = g->parameters.characters,
                                    .macros = smc_text_string(&g->macros),
                                    .label = d->label.characters,
                                    .text = text};
    return SUMAC_OK;
}

static void release_draft(draft *d)
{
    smc_text_release(&d->givens.parameters);
    smc_text_release(&d->givens.macros);
    smc_text_release(&d->givens.names);
    smc_text_release(&d->givens.repeated);
    smc_text_release(&d->name);
    smc_text_release(&d->label);
}

static sumac_status draft_statements(const sumac_loop *loop, const char *scan_statements, draft *d,
                                     smc_code_function *function)
{
    give_all(loop, &d->givens);
    if (loop->preamble)
        smc_text_add(&d->givens.macros, "%s", loop->preamble);
    smc_text_add(&d->name, scan_statements ? "sumac_after_scan" : "sumac_body");
    smc_text_add(&d->label, "%s (scan)", smc_code_name(loop->code));
    return finish_draft(loop, d, scan_statements, function);
}

static sumac_status draft_operator(const sumac_loop *loop, size_t k, draft *d,
                                   smc_code_function *function)
{
    const smc_reduction *const reduction = &loop->reductions[k];
    const char *const type = smc_type_name(reduction->type);
    give_variable(&d->givens, type, "left", reduction->width);
    give_variable(&d->givens, type, "right", reduction->width);
    smc_text_add(&d->name, "sumac_operator_%zu", k);
    smc_text_add(&d->label, "%s (%s)", smc_code_name(loop->code), reduction->name.text);
    SMC_CHECK(finish_draft(loop, d, reduction->combine, function));
    function->hides_arguments = true;
    return SUMAC_OK;
}

static sumac_status write_callers_text(const sumac_loop *loop, smc_text *source)
{
    sumac_status status = SUMAC_OK;
    draft drafts[SMC_MAX_LOOP_VALUES + 2] = {0};
    smc_code_function functions[SMC_LENGTH(drafts)];
    size_t count = 1;
    SMC_TRY(draft_statements(loop, NULL, drafts, functions));
    if (loop->scan_statements) {
        count++;
        SMC_TRY(draft_statements(loop, loop->scan_statements, &drafts[1], &functions[1]));
    }
    for (size_t k = 0; k < loop->reduction_count; k++)
        if (loop->reductions[k].combine) {
            const size_t next = count++;
            SMC_TRY(draft_operator(loop, k, &drafts[next], &functions[next]));
        }
    /* Compilers move accesses through a restricted pointer across a team's barriers. */
    const bool has_distinct_arrays = !loop->arrays_overlap && !loop->has_teams;
    SMC_TRY(smc_code_write_functions(loop->code, loop->precision, has_distinct_arrays, functions,
                                     count, source));
done:
    for (size_t k = 0; k < count; k++)
        release_draft(&drafts[k]);
    return status;
}

static void write_identity(const smc_reduction *reduction, size_t k, smc_text *source)
{
    const size_t bytes = smc_type_size(reduction->type);
    const char *const word = bytes == 8 ? "ulong" : bytes == 4 ? "uint" : "uchar";
    smc_text_add(source, "#define IDENTITY_%zu", k);
    for (uint32_t w = 0; w < reduction->width; w++)
        smc_text_add(source, " as_%s((%s)0x%" PRIx64 "ul),", smc_type_name(reduction->type), word,
                     reduction->identity[w]);
    smc_text_add(source, "\n");
}

static void write_joined(const smc_reduction *reduction, size_t k, smc_text *source)
{
    static const char *const operations[] = {[SUMAC_REDUCE_SUM] = "WRAPPING_SUM",
                                             [SUMAC_REDUCE_MIN] = "LEAST",
                                             [SUMAC_REDUCE_MAX] = "GREATEST",
                                             [SUMAC_REDUCE_MIN_LOCATION] = "LOCATED",
                                             [SUMAC_REDUCE_MAX_LOCATION] = "LOCATED"};
    const bool is_floating = smc_type_is_floating(reduction->type);
    const bool is_extreme = reduction->kind != SUMAC_REDUCE_SUM;
    const bool is_max =
        reduction->kind == SUMAC_REDUCE_MAX || reduction->kind == SUMAC_REDUCE_MAX_LOCATION;
    const char *operation = is_floating && !is_extreme ? "SUM" : operations[reduction->kind];
    smc_text_add(source, " X(%zu, %s, %" PRIu32 ", %s, %s, %d)", k, smc_type_name(reduction->type),
                 reduction->width, reduction->combine ? "OPERATOR" : operation,
                 is_floating && is_extreme ? "KEY" : "PLAIN", is_max);
}

static void write_lists(const sumac_loop *loop, smc_text *source)
{
    const smc_reduction *const reductions = loop->reductions;
    for (size_t k = 0; k < loop->reduction_count; k++)
        write_identity(&reductions[k], k, source);
    smc_text_add(source, "#define EACH_JOINED(X)");
    for (size_t k = 0; k < loop->reduction_count; k++)
        if (!smc_reduction_is_exact(loop, &reductions[k]))
            write_joined(&reductions[k], k, source);
    smc_text_add(source, "\n#define EACH_LOCATED(X)");
    for (size_t k = 0; k < loop->reduction_count; k++)
        if (smc_reduction_has_location(&reductions[k]))
            smc_text_add(source, " X(%zu, %s)", k,
                         reductions[k].kind == SUMAC_REDUCE_MIN_LOCATION ? "<" : ">");
    smc_text_add(source, "\n#define EACH_EXACT(X)");
    uint32_t first = 0;
    for (size_t k = 0; k < loop->reduction_count; k++)
        if (smc_reduction_is_exact(loop, &reductions[k])) {
            smc_text_add(source, " X(%zu, %s, %" PRIu32 ", %" PRIu32 ")", k,
                         smc_type_name(reductions[k].type), reductions[k].width, first);
            first += reductions[k].width;
        }
    smc_text_add(source, "\n#define EACH_RESULT(X)");
    for (size_t k = 0; k < loop->reduction_count; k++) {
        smc_text_add(source, " X(values_%zu, %s)", k, smc_type_name(reductions[k].type));
        if (smc_reduction_has_location(&reductions[k]))
            smc_text_add(source, " X(location_%zu, long)", k);
    }
    smc_text_add(source, "\n#define EACH_SCRATCH(X)");
    for (size_t k = 0; k < loop->scratch_count; k++)
        smc_text_add(source, " X(scratch_%zu, %s)", k, smc_type_name(loop->scratches[k].type));
    smc_text_add(source, "\n#define EACH_DIMENSION(X)");
    for (uint32_t d = 0; d < loop->rank; d++)
        smc_text_add(source, " X(%" PRIu32 ")", d);
    smc_text_add(source, "\n");
}

static void write_sizes(const sumac_loop *loop, const smc_loop_shape *shape, smc_text *source)
{
    const struct {
        const char *name;
        uint32_t value;
    } sizes[] = {
        {"SINGLE", shape->exact.precision == SMC_SINGLE},
        {"LANES", shape->lanes},
        {"RANK", loop->rank},
        {"GROUP_SIZE", shape->group_size},
        {"LEAVES", shape->leaves},
        {"RUN_LENGTH", SMC_RUN_LENGTH},
        {"TILE_SIZE", shape->tile_size},
        {"STEPS", shape->steps},
        {"EXACT_SUMS", shape->exact.count},
        {"HAS_JOINED", shape->joined_bytes > 0},
        {"HAS_TEAMS", loop->has_teams},
        {"IS_ORDERED", shape->is_ordered},
        {"IS_COLUMN_MAJOR", shape->is_column_major},
        {"IS_SCAN", loop->scan_statements != NULL},
        {"IS_INCLUSIVE", loop->scan == SUMAC_SCAN_INCLUSIVE},
    };
    for (size_t k = 0; k < SMC_LENGTH(sizes); k++)
        smc_text_add(source, "#define %s %" PRIu32 "\n", sizes[k].name, sizes[k].value);
}

sumac_status smc_loop_write(const sumac_loop *loop, const smc_loop_shape *shape, smc_text *source)
{
    if (loop->has_teams) {
        smc_text_add(source, "#define sumac_team_members %" PRIu32 "\n", shape->group_size);
        smc_source_include(source, "kernels/code_team.cl");
    }
    SMC_CHECK(write_callers_text(loop, source));
    write_sizes(loop, shape, source);
    write_lists(loop, source);
    smc_source_include(source, "kernels/real.cl");
    if (shape->exact.count > 0)
        smc_exact_sums_write(shape->exact, source);
    smc_source_include(source, "kernels/loop_values.cl");
    smc_source_include(source, "kernels/loop_tree.cl");
    smc_source_include(source, loop->has_teams ? "kernels/loop_teams.cl" : "kernels/loop_range.cl");
    return smc_text_status(source, &loop->context->error);
}
