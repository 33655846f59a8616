/* Reads the summation array of `rank` back from the device, and holds it to the mesh. */
#include "assemble/form_plan.h"
#include "assemble/meshes.h"
#include "sum/lines.h"

#include <stdio.h>
#include <string.h>

enum {
    ALIGNMENT_BYTES = 64,
    CELL_NODES = 4,
    HEADER_WORDS = 2,
    ROWS_SHIFT = 48,
    COLUMNS_SHIFT = 56
};

typedef struct sample {
    const char *name, *form, *data;
    uint32_t components;
    sumac_mesh *mesh;
    host_system whole, *cells; /* what all cells contribute, and each alone */
    bool *is_fixed;
} sample;

/* An unknown's row and column in the file numbering; the same twice in a vector. */
typedef struct entry {
    size_t row, column;
} entry;

/* Summations that the options keep together: a node's, or just one. */
typedef struct parcel {
    uint64_t words;
    size_t line;
} parcel;

/* What was read from one pass, and what has been found in it. */
typedef struct reading {
    const sample *sample;
    bool is_matrix, is_grouped;
    uint64_t *words;
    smc_line *lines;
    entry *entries; /* by index */
    size_t word_count, line_count, entry_count;
    uint32_t *times_summed; /* by index */
    parcel *parcels;        /* by node, or by index */
    size_t *node_line;      /* 1 + the last line that had the node */
    size_t *first_parcel;   /* by line, plus 1 */
    size_t next_index;
    bool has_lengths, has_slots, has_sums, fills_lines, keeps_rows_together, is_in_order;
} reading;

static sumac_problem *make_sample_problem(const sample *self, int64_t only)
{
    sumac_problem *const problem = make_problem(self->mesh, self->form, self->data);
    for (int64_t cell = 0; cell < self->mesh->cell_count; cell++) {
        char factor[32], group[32];
        (void)snprintf(factor, sizeof factor, "%d/7", only < 0 || only == cell ? (int)cell + 1 : 0);
        (void)snprintf(group, sizeof group, "3:%d", FIRST_OWN_TAG + (int)cell);
        require(sumac_problem_set(problem, "scale", factor, group));
    }
    return problem;
}

static void *read_back(const smc_buffer *buffer)
{
    void *const copy = allocate(buffer->bytes, 1);
    require(smc_buffer_read(buffer, 0, buffer->bytes, copy));
    return copy;
}

/* Lists the entries in the order of block CSR, or of a vector. */
static void list_entries(const sumac_plan *plan, reading *read)
{
    const smc_pattern *const pattern = plan->pattern;
    const size_t size = read->sample->components, columns = read->is_matrix ? size : 1;
    const uint32_t *const to_file = plan->numbering->to_file;
    read->entries = allocate(read->sample->whole.entries, sizeof *read->entries);
    for (size_t node = 0; node < plan->numbering->node_count; node++) {
        const size_t first = pattern->row_starts[node];
        const size_t end = read->is_matrix ? pattern->row_starts[node + 1] : first + 1;
        for (size_t block = first; block < end; block++)
            for (size_t k = 0; k < size * columns; k++) {
                const size_t row = to_file[node] * size + k / columns;
                const size_t column = to_file[pattern->columns[block]] * size + k % columns;
                read->entries[read->entry_count++] = (entry){row, read->is_matrix ? column : row};
            }
    }
}

static bool cell_has(const sample *self, size_t cell, size_t unknown)
{
    const uint32_t *const nodes = self->mesh->blocks[SUMAC_CELL_TET4].nodes + cell * CELL_NODES;
    for (size_t a = 0; a < CELL_NODES; a++)
        if (nodes[a] == unknown / self->components)
            return true;
    return false;
}

static double value_in(const reading *read, const host_system *system, entry at)
{
    return read->is_matrix ? entry_of(system, at.row, at.column) : system->vector[at.row];
}

static void read_summation(reading *read, const uint64_t *slots, uint64_t length, size_t step,
                           entry at)
{
    const sample *const self = read->sample;
    uint64_t rank = 0;
    double sum = 0;
    for (size_t cell = 0; cell < self->mesh->cell_count; cell++) {
        if (!cell_has(self, cell, at.row) || !cell_has(self, cell, at.column) || rank++ >= length)
            continue;
        double slot = 0;
        memcpy(&slot, &slots[(rank - 1) * step], sizeof slot);
        read->has_slots &= slot == value_in(read, &self->cells[cell], at);
        sum += slot;
    }
    read->has_lengths &= rank == length;
    read->has_sums &= sum == value_in(read, &self->whole, at);
}

static void note_summation(reading *read, size_t line, size_t index, uint64_t words)
{
    const size_t node = read->entries[index].row / read->sample->components;
    const size_t own = read->is_grouped ? node : index;
    read->keeps_rows_together &= read->node_line[node] == 0 || read->node_line[node] == line + 1;
    read->node_line[node] = line + 1;
    read->is_in_order &= index >= read->next_index;
    read->next_index = index + 1;
    read->parcels[own] = (parcel){read->parcels[own].words + words, line};
    if (read->first_parcel[line] == 0)
        read->first_parcel[line] = own + 1;
}

/* Gives the summation's words, or 0 if it is not whole. */
static uint64_t read_block(reading *read, size_t line, uint64_t at)
{
    const size_t rows = read->sample->components, columns = read->is_matrix ? rows : 1;
    const uint64_t head = read->words[at], length = head & UINT32_MAX;
    size_t free_values[9], count = 0;
    for (size_t k = 0; k < rows * columns; k++)
        if (!((head >> (ROWS_SHIFT + k / columns) | head >> (COLUMNS_SHIFT + k % columns)) & 1))
            free_values[count++] = k;
    const uint64_t words = length * count + HEADER_WORDS;
    if (count == 0 || at + words > read->lines[line].end)
        return 0;
    const uint64_t index = read->words[at + words - 1];
    if (index > read->entry_count - rows * columns)
        return 0;
    for (size_t k = 0; k < count; k++) {
        read_summation(read, read->words + at + 1 + k, length, count,
                       read->entries[index + free_values[k]]);
        read->times_summed[index + free_values[k]]++;
    }
    note_summation(read, line, index, words);
    return words;
}

static bool read_line(reading *read, size_t line)
{
    const uint64_t begin = read->lines[line].begin, end = read->lines[line].end;
    if (begin >= end || end > read->word_count || (line > 0 && begin < read->lines[line - 1].end))
        return false;
    uint64_t words = 1;
    for (uint64_t at = begin; at < end && words > 0; at += words)
        words = read_block(read, line, at);
    return words > 0;
}

static bool covers_free_entries(const reading *read)
{
    const bool *const is_fixed = read->sample->is_fixed;
    for (size_t k = 0; k < read->entry_count; k++)
        if (read->times_summed[k] !=
            !(is_fixed[read->entries[k].row] || is_fixed[read->entries[k].column]))
            return false;
    return true;
}

static bool is_aligned(const reading *read)
{
    for (size_t line = 0; line < read->line_count; line++)
        if (read->lines[line].begin * sizeof *read->words % ALIGNMENT_BYTES != 0)
            return false;
    return true;
}

static uint64_t line_words(const reading *read, size_t line)
{
    return read->lines[line].end - read->lines[line].begin;
}

/* A line passes the cut-off only with a single parcel, and ends only when the next would. */
static bool keeps_cutoff(const reading *read, uint64_t cutoff)
{
    for (size_t line = 0; line < read->line_count; line++) {
        const uint64_t first = read->parcels[read->first_parcel[line] - 1].words;
        if (line_words(read, line) > SMC_MAX(cutoff, first) ||
            (line > 0 && line_words(read, line - 1) + first <= cutoff))
            return false;
    }
    return true;
}

/* A line's smallest parcel came last, and joined it when no line was shorter. */
static bool is_balanced(const reading *read, uint64_t mean)
{
    uint64_t total = 0, shortest = UINT64_MAX;
    size_t parcels = 0;
    for (size_t line = 0; line < read->line_count; line++) {
        total += line_words(read, line);
        shortest = SMC_MIN(shortest, line_words(read, line));
    }
    for (const parcel *own = read->parcels; own < read->parcels + read->entry_count; own++) {
        if (own->words == 0)
            continue;
        parcels++;
        if (line_words(read, own->line) - own->words > shortest)
            return false;
    }
    return read->line_count == SMC_MIN((total + mean - 1) / mean, parcels);
}

static void check_pass(const sample *self, const sumac_plan *plan, bool is_matrix,
                       const char *options)
{
    const smc_form_plan *const own = (const smc_form_plan *)plan;
    const smc_buffer *const buffers =
        (is_matrix ? &own->matrix : &own->vector)->steps->pass.buffers;
    const smc_schedule *const schedule = &plan->choices.schedule;
    reading read = {.sample = self,
                    .is_matrix = is_matrix,
                    .is_grouped = !strstr(options, "grouping=off"),
                    .words = read_back(&buffers[SMC_PASS_SLOTS]),
                    .word_count = buffers[SMC_PASS_SLOTS].bytes / sizeof *read.words,
                    .lines = read_back(&buffers[SMC_PASS_DIRECTORY]),
                    .line_count = buffers[SMC_PASS_DIRECTORY].bytes / sizeof *read.lines,
                    .has_lengths = true,
                    .has_slots = true,
                    .has_sums = true,
                    .fills_lines = true,
                    .keeps_rows_together = true,
                    .is_in_order = true};
    list_entries(plan, &read);
    read.times_summed = allocate(read.entry_count, sizeof *read.times_summed);
    read.parcels = allocate(read.entry_count, sizeof *read.parcels);
    read.node_line = allocate(self->mesh->node_count, sizeof *read.node_line);
    read.first_parcel = allocate(read.line_count, sizeof *read.first_parcel);
    for (size_t line = 0; line < read.line_count; line++)
        read.fills_lines &= read_line(&read, line);

    char name[128];
    (void)snprintf(name, sizeof name, "%s of %s, %s", is_matrix ? "K" : "F", self->name, options);
    tap_ok(read.fills_lines && read.line_count > 1, "%s: whole summations fill the lines", name);
    tap_ok(read.has_lengths, "%s: a length counts the cells that share the entry", name);
    tap_ok(read.has_slots, "%s: the slots are their contributions, in order", name);
    tap_ok(read.has_sums, "%s: the slots sum to the value", name);
    tap_ok(covers_free_entries(&read), "%s: a free entry has one index, a prescribed none", name);
    tap_ok(is_aligned(&read), "%s: lines start at multiples of 64 bytes", name);
    if (read.is_grouped)
        tap_ok(read.keeps_rows_together, "%s: a node's summations share a line", name);
    else if (is_matrix)
        tap_ok(!read.keeps_rows_together, "%s: lines part a node's summations", name);
    if (!read.is_grouped && schedule->packing == SMC_PACK_BY_CUTOFF)
        tap_ok(read.is_in_order, "%s: summations are in the order of storage", name);
    if (schedule->packing == SMC_PACK_BY_LPT)
        tap_ok(is_balanced(&read, schedule->line_length), "%s: the lines are balanced", name);
    else
        tap_ok(keeps_cutoff(&read, schedule->line_length), "%s: lines fill to the cut-off", name);
    free(read.words);
    free(read.lines);
    free(read.entries);
    free(read.times_summed);
    free(read.parcels);
    free(read.node_line);
    free(read.first_parcel);
}

static host_system assemble_sample(const sample *self, int64_t only)
{
    sumac_problem *const problem = make_sample_problem(self, only);
    const host_system system = assemble_problem(problem, "strategy=globalnz");
    sumac_problem_destroy(problem);
    return system;
}

static void check_sample(sample self)
{
    static const char *const schedules[] = {
        "strategy=rank packing=cutoff line-length=20",
        "strategy=rank packing=cutoff line-length=200",
        "strategy=rank packing=lpt line-length=20",
        "strategy=rank packing=lpt line-length=200",
        "strategy=rank grouping=off packing=cutoff line-length=20",
        "strategy=rank grouping=off packing=cutoff line-length=100",
        "strategy=rank grouping=off packing=lpt line-length=20",
        "strategy=rank grouping=off packing=lpt line-length=100"};
    self.mesh = edited(distorted_box(SUMAC_CELL_TET4, 2), (mesh_edit){.groups_each_element = true});
    self.whole = assemble_sample(&self, -1);
    self.cells = allocate(self.mesh->cell_count, sizeof *self.cells);
    for (int64_t cell = 0; cell < self.mesh->cell_count; cell++)
        self.cells[cell] = assemble_sample(&self, cell);
    sumac_problem *const problem = make_sample_problem(&self, -1);
    self.is_fixed = allocate(self.whole.rows, sizeof *self.is_fixed);
    for (int64_t row = 0; row < (int64_t)self.whole.rows; row++) {
        int32_t is_fixed = 0;
        require(sumac_problem_unknown(problem, row, NULL, NULL, NULL, &is_fixed));
        self.is_fixed[row] = is_fixed;
    }

    for (size_t k = 0; k < SMC_LENGTH(schedules); k++) {
        sumac_plan *const plan = make_plan(problem, schedules[k]);
        host_system system = assemble_plan(plan);
        tap_ok(same_bits(&system, &self.whole), "%s: the sums reach K and F", schedules[k]);
        check_pass(&self, plan, true, schedules[k]);
        check_pass(&self, plan, false, schedules[k]);
        release_system(&system);
        sumac_plan_destroy(plan);
    }

    for (size_t cell = 0; cell < self.mesh->cell_count; cell++)
        release_system(&self.cells[cell]);
    release_system(&self.whole);
    free(self.cells);
    free(self.is_fixed);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(self.mesh);
}

static const char scalar_form[] =
    "field u : scalar\nparam scale\n"
    "residual scale * (dot(grad(u), grad(test(u))) - (1 + x) * test(u))\n";

static const char vector_form[] =
    "field u : vector\nparam scale\n"
    "residual scale * (inner(sym(grad(u)), grad(test(u))) - dot([1, 2, 3], test(u)))\n";

int main(void)
{
    if (tap_is_full())
        check_sample(
            (sample){.name = "a scalar", .form = scalar_form, .data = "", .components = 1});
    check_sample((sample){.name = "a constrained vector",
                          .form = vector_form,
                          .data = "fix u=[1, y, z]@xmin; fix u.y=2@ymax; fix u.x=0@zmin",
                          .components = 3});
    return finish();
}
