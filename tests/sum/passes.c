/* Every strategy and shape against a serial loop, on random connectivities. */
#include "base/file.h"
#include "base/memory.h"
#include "sum/random_sums.h"
#include "sum/sparsity.h"
#include "support/tap.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The reals around a target and before the given values, which leave both unaligned. */
enum { MARGIN = 3 };

enum {
    TILED_CPU,
    TILED_GPU,
    RANK_CPU,
    RANK_GPU,
    GLOBALNZ_CPU,
    GLOBALNZ_GPU,
    ATOMIC_CPU,
    ATOMIC_GPU
};

static const struct {
    uint32_t quick_schedules; /* a bit for each that `make check` runs */
    recipe recipe;
} cases[] = {
    {1 << TILED_CPU | 1 << TILED_GPU,
     {"two batches of square items", 900, 900, 1, SHUFFLED_SCHEDULE, .keeps_whole_items = true,
      .batches = {{2000, 4, 0, THE_ROWS, 20, 0, 9, 700, false},
                  {300, 3, 2, OWN_COLUMNS, 30, 30, 9, 0, false}}}},
    {1 << RANK_CPU,
     {"triplets of K, then of F", 700, 1100, 1, SHUFFLED_SCHEDULE,
      .batches = {{70000, 1, 1, OWN_COLUMNS, 10, 10, 1, 60, false},
                  {2000, 1, 0, NO_COLUMNS, 10, 0, 1, 0, true}}}},
    {1 << GLOBALNZ_GPU | 1 << ATOMIC_CPU,
     {"rectangular blocks in CSR", 500, 70, 2, STORED_AS_SHUFFLED, SMC_CSR,
      .batches = {{900, 3, 5, OWN_COLUMNS, 40, 60, 12, 0, false}}}},
    {1 << RANK_GPU,
     {"prescribed blocks of 8", 120, 120, 8, SHUFFLED_SCHEDULE, SMC_CSR, .prescribes = true,
      .batches = {{300, 2, 0, THE_ROWS, 10, 0, 4, 0, true}}}},
    {0,
     {"whole hexahedra in floats", 300, 300, 3, CALLERS_ORDER, .precision = SMC_SINGLE,
      .keeps_whole_items = true, .continues = true,
      .batches = {{200, 8, 0, THE_ROWS, 0, 0, 30, 0, false}}}},
    {1 << TILED_CPU,
     {"items of 300 rows", 1000, 1000, 1, CALLERS_ORDER, .keeps_whole_items = true,
      .batches = {{5, 300, 0, THE_ROWS, 5, 0, 400, 0, false}}}},
    {1 << TILED_CPU,
     {"a first batch that leaves a few entries", 9000, 40, 1, CALLERS_ORDER,
      .batches = {{9000, 2, 2, OWN_COLUMNS, 0, 0, 3, 0, false},
                  {40, 2, 2, OWN_COLUMNS, 0, 0, 3, 20, false}}}},
    {0,
     {"one crowded entry", 2, 1, 1, CALLERS_ORDER,
      .batches = {{(1 << 20) + 9, 1, 1, OWN_COLUMNS, 0, 0, 1, 1, false}}}},
    {0,
     {"a first batch with no columns", 50, 50, 1, SHUFFLED_SCHEDULE,
      .batches = {{60, 2, 2, OWN_COLUMNS, 0, 100, 3, 0, true},
                  {60, 2, 2, OWN_COLUMNS, 0, 0, 3, 0, false}}}},
    {UINT32_MAX,
     {"no items, then only skipped ones", 50, 60, 2, SHUFFLED_SCHEDULE,
      .batches = {{0, 4, 4, OWN_COLUMNS, 0, 0, 3, 0, true},
                  {60, 2, 2, OWN_COLUMNS, 100, 0, 3, 0, true}}}},
    {UINT32_MAX, {"no rows", 0, 0, 1, .batches = {{0, 4, 0, THE_ROWS, 0, 0, 1, 0, true}}}},
};

typedef struct trial {
    sumac_context *context;
    const char *element_source;
    random_sums sums;
    smc_incidence incidences[MAX_BATCHES];
    smc_pattern *pattern;
    smc_schedule schedule;
} trial;

typedef struct sum_passes {
    size_t count;
    smc_pass passes[MAX_BATCHES + 1];
    smc_buffer given[MAX_BATCHES], increments;
} sum_passes;

static sumac_status bind_given(const void *owner, const smc_kernel *kernel, uint32_t first)
{
    const smc_buffer none = {0};
    SMC_CHECK(smc_kernel_set_buffer(kernel, first, owner ? owner : &none));
    return smc_kernel_set_count(kernel, first + 1, MARGIN);
}

/* With margins; NULL `values` are all STORED_BEFORE, like those. */
static smc_buffer upload(const trial *self, const double *values, size_t count)
{
    smc_buffer buffer;
    const size_t total = MARGIN + count + MARGIN;
    double *const all = allocate_or_exit(total, sizeof *all);
    for (size_t k = 0; k < total; k++)
        all[k] = values && k >= MARGIN && k - MARGIN < count ? values[k - MARGIN] : STORED_BEFORE;
    tap_require(smc_buffer_create_reals(self->context, "values", self->schedule.precision, total,
                                        all, &buffer),
                self->context);
    free(all);
    return buffer;
}

static void plan_batch(const trial *self, const smc_target *target, size_t batch, sum_passes *plan)
{
    const random_sum *const sum = target->pattern ? &self->sums.matrix : &self->sums.vector;
    const smc_batch *const items = &self->sums.batches[batch];
    const uint32_t size = items->rows_each * (target->pattern ? items->columns_each : 1) *
                          smc_target_block_size(target);
    const smc_element element = {.prologue = "#ifndef NODES\n#define from_prologue(x) (x)\n#endif",
                                 .source = self->element_source,
                                 .state_size = self->sums.recipe->keeps_whole_items ? size : 1,
                                 .parts = 1,
                                 .needs_one_lane = true,
                                 .bind = bind_given};
    const smc_pass_request request = {.context = self->context,
                                      .schedule = &self->schedule,
                                      .target = target,
                                      .incidence = &self->incidences[batch],
                                      .element = &element,
                                      .tags_are_items = true,
                                      .overwrites =
                                          plan->count == 0 && !self->sums.recipe->continues};
    smc_pass *const pass = &plan->passes[plan->count++];
    tap_require(smc_pass_create(&request, pass), self->context);
    plan->given[batch] = upload(self, sum->given[batch], sum->given_counts[batch]);
    tap_require(smc_pass_bind(pass, bind_given, &plan->given[batch]), self->context);
}

static void plan_sum(const trial *self, const random_sum *sum, sum_passes *plan)
{
    const random_sums *const sums = &self->sums;
    smc_target target = sum == &sums->vector
                            ? smc_vector_target(sums->rows)
                            : smc_matrix_target(self->pattern, sums->rows, sums->columns);
    target.prescribed = sums->prescribed;
    *plan = (sum_passes){0};
    for (size_t batch = 0; batch < sums->batch_count; batch++)
        if (sum->given[batch])
            plan_batch(self, &target, batch, plan);
    if (!sums->prescribed)
        return;
    tap_require(smc_buffer_create_reals(self->context, "increments", self->schedule.precision,
                                        sums->vector.value_count, sums->increments,
                                        &plan->increments),
                self->context);
    tap_require(smc_pass_create_prescribing(self->context, &self->schedule, &target,
                                            &plan->increments, &plan->passes[plan->count++]),
                self->context);
}

static void release_passes(sum_passes *plan)
{
    for (size_t k = 0; k < plan->count; k++)
        smc_pass_release(&plan->passes[k]);
    for (size_t k = 0; k < MAX_BATCHES; k++)
        smc_buffer_release(&plan->given[k]);
    smc_buffer_release(&plan->increments);
}

static size_t count_wrong(const trial *self, const random_sum *sum, const smc_buffer *values)
{
    const bool is_single = self->schedule.precision == SMC_SINGLE;
    /* The rounding errors of random terms grow slowly, and one lost term is far larger. */
    const double slack = 64 * (is_single ? FLT_EPSILON : DBL_EPSILON);
    void *const found = allocate_or_exit(values->bytes, 1);
    tap_require(smc_buffer_read(values, 0, values->bytes, found), self->context);
    size_t wrong = 0;
    for (size_t k = 0; k < MARGIN + sum->value_count + MARGIN; k++) {
        const double value = is_single ? ((float *)found)[k] : ((double *)found)[k];
        if (k < MARGIN || k - MARGIN >= sum->value_count)
            wrong += value != STORED_BEFORE;
        else if (self->schedule.strategy == SMC_ATOMIC)
            wrong +=
                !(fabs(value - sum->expected[k - MARGIN]) <= slack * sum->magnitudes[k - MARGIN]);
        else
            wrong += value != sum->expected[k - MARGIN] ||
                     !signbit(value) != !signbit(sum->expected[k - MARGIN]);
    }
    free(found);
    return wrong;
}

/* Runs twice, since a pass must leave its own arrays ready for the next run. */
static size_t run_passes(const trial *self, const random_sum *sum, const sum_passes *plan)
{
    const size_t real_size = smc_real_size(self->schedule.precision);
    size_t wrong = 0;
    for (int run = 0; run < 2; run++) {
        smc_buffer values = upload(self, NULL, sum->value_count);
        const smc_span span = {&values, MARGIN * real_size, sum->value_count * real_size};
        for (size_t k = 0; k < plan->count; k++)
            tap_require(smc_pass_run(&plan->passes[k], span), self->context);
        wrong += count_wrong(self, sum, &values);
        smc_buffer_release(&values);
    }
    return wrong;
}

static void check_sum(const trial *self, const random_sum *sum)
{
    static const char *const strategies[] = {"tiled", "rank", "globalnz", "atomic"};
    sum_passes plan;
    uint64_t estimate = 0;
    smc_device_begin_estimate(self->context);
    plan_sum(self, sum, &plan);
    release_passes(&plan);
    smc_device_end_estimate(self->context, &estimate);

    const uint64_t before = self->context->held_bytes;
    plan_sum(self, sum, &plan);
    const uint64_t held = self->context->held_bytes - before;
    if (plan.count > 0) {
        const size_t wrong = run_passes(self, sum, &plan);
        if (!tap_ok(wrong == 0 && estimate == held, "%s: %s by %s in the %s shape, and its memory",
                    self->sums.recipe->name, sum == &self->sums.matrix ? "K" : "F",
                    strategies[self->schedule.strategy],
                    self->schedule.shape == SMC_SHAPE_GPU ? "GPU" : "CPU"))
            tap_note("%zu values are wrong; %zu bytes were estimated and %zu held", wrong,
                     (size_t)estimate, (size_t)held);
    }
    release_passes(&plan);
}

static void check_pattern(trial *self)
{
    const random_sums *const sums = &self->sums;
    sumac_context *const context = self->context;
    const size_t rows = sums->recipe->row_count;
    uint64_t *starts = NULL;
    uint32_t *columns = NULL;
    for (size_t k = 0; k < sums->batch_count; k++)
        tap_require(smc_incidence_from_batch(&sums->batches[k], sums->rows.order,
                                             sums->columns.order, &self->incidences[k],
                                             &context->error),
                    context);
    tap_require(smc_sparsity_find(self->incidences, sums->batch_count, sums->rows, sums->columns,
                                  &starts, &columns, &context->error),
                context);
    tap_ok(memcmp(starts, sums->row_starts, (rows + 1) * sizeof *starts) == 0 &&
               memcmp(columns, sums->entry_columns, starts[rows] * sizeof *columns) == 0,
           "%s: the pattern", sums->recipe->name);
    tap_require(smc_pattern_create(context, sums->stored_rows, sums->stored_columns,
                                   sums->recipe->layout, starts, columns, &self->pattern),
                context);
}

static void check_node_inputs(sumac_context *context)
{
    uint32_t rows[] = {0, 1, 1, SMC_SKIPPED};
    const smc_batch batch = {.count = 2, .rows_each = 2, .rows = rows, .adds_to_vector = true};
    smc_numbering *order = NULL;
    smc_incidence incidence;
    smc_pass pass;
    tap_require(smc_numbering_create(2, 1, NULL, &order, &context->error), context);
    tap_require(smc_incidence_from_batch(&batch, order, order, &incidence, &context->error),
                context);
    const smc_target target = smc_vector_target((smc_axis){order, order});
    const smc_pass_request request = {.context = context,
                                      .schedule = &(smc_schedule){.precision = SMC_DOUBLE},
                                      .target = &target,
                                      .incidence = &incidence,
                                      .element = &(smc_element){.node_inputs = 1}};
    const sumac_status status = smc_pass_create(&request, &pass);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context), "cannot skip rows",
              "an element with node inputs is refused a skipped row");
    smc_incidence_release(&incidence);
    smc_numbering_release(order);
}

static void check_case(trial *self, const recipe *how, uint64_t seed, uint32_t schedules)
{
    random_sums_create(how, seed, &self->sums);
    check_pattern(self);
    for (uint32_t k = TILED_CPU; k <= ATOMIC_GPU; k++) {
        if (!(schedules >> k & 1))
            continue;
        self->schedule = (smc_schedule){.strategy = (smc_strategy)(k / 2),
                                        .shape = k % 2 ? SMC_SHAPE_GPU : SMC_SHAPE_CPU,
                                        .precision = how->precision};
        check_sum(self, &self->sums.matrix);
        check_sum(self, &self->sums.vector);
    }
    smc_pattern_release(self->pattern);
    for (size_t k = 0; k < self->sums.batch_count; k++)
        smc_incidence_release(&self->incidences[k]);
    random_sums_release(&self->sums);
}

int main(void)
{
    trial self = {0};
    char *source = NULL;
    size_t size = 0;
    tap_require(sumac_context_create(&self.context), NULL);
    tap_require(smc_device_require(self.context, SMC_DOUBLE), self.context);
    tap_require(smc_file_read(tap_source_path("tests/sum/stored_element.cl"), &source, &size,
                              &self.context->error),
                self.context);
    self.element_source = source;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        for (size_t k = 0; k < SMC_LENGTH(cases); k++)
            check_case(&self, &cases[k].recipe, seed,
                       tap_is_full() ? UINT32_MAX : cases[k].quick_schedules);
        /* The second round streams its values, as if they were too many for the cache. */
        self.context->device->traits.cache_bytes = 1;
    }
    check_node_inputs(self.context);
    free(source);
    sumac_context_destroy(self.context);
    return tap_done();
}
