#include "post/picture_surface.h"

#include "base/memory.h"
#include "mesh/facets.h"

/* Faces are divided into about this many squares in all, as are the cells that a cut crosses. */
enum { SQUARES = 80000, MOST_DIVISIONS = 24, MOST_CUT_DIVISIONS = 10 };

typedef struct collector {
    const smc_scene *scene;
    const smc_space *space;
    smc_surface *surface;
    smc_error *error;
    sumac_cell_type type;
    uint32_t cell; /* among those of the type */
    uint32_t divisions;
    double *weights;           /* the element's functions, at each place of a lattice */
    smc_field_sample *samples; /* the cell's, at those places */
} collector;

/* Positive in what the cut removes. A hair's shift keeps the plane off a layer of nodes. */
static double height_over_cut(const smc_scene *scene, const double position[3])
{
    const double way = scene->axes[2][scene->cut.axis] < 0 ? -1 : 1;
    return way * (position[scene->cut.axis] - scene->cut.place) + 1e-7 * scene->survey.size;
}

static smc_field_sample meet_cut(const smc_scene *scene, const smc_field_sample *a,
                                 const smc_field_sample *b)
{
    const double height = height_over_cut(scene, a->position);
    const double share = height / (height - height_over_cut(scene, b->position));
    smc_field_sample met = *a;
    for (size_t d = 0; d < 3; d++) {
        met.position[d] += share * (b->position[d] - a->position[d]);
        met.displacement[d] += share * (b->displacement[d] - a->displacement[d]);
    }
    met.value += share * (b->value - a->value);
    return met;
}

/* Places are relative to the body's size and corner, so that floats can hold them. */
static void place_corner(const smc_scene *scene, const smc_field_sample *sample, float corner[3])
{
    double place[3];
    for (size_t d = 0; d < 3; d++) {
        const double moved = scene->scale * sample->displacement[d];
        place[d] =
            sample->position[d] - scene->survey.bounds[d].low + (isfinite(moved) ? moved : 0);
    }
    for (size_t a = 0; a < 3; a++) {
        const double *const axis = scene->axes[a];
        const double along = axis[0] * place[0] + axis[1] * place[1] + axis[2] * place[2];
        corner[a] = (float)fmin(fmax(along / scene->survey.size, -1e30), 1e30);
    }
}

static sumac_status add_polygon(const collector *work, const smc_field_sample *corners,
                                size_t count)
{
    const smc_scene *const scene = work->scene;
    const uint32_t *const materials = scene->field->sampling->materials;
    const uint32_t cell = work->space->mesh->blocks[work->type].first + work->cell;
    smc_surface *const surface = work->surface;
    for (size_t last = 2; last < count; last++) {
        SMC_CHECK(
            SMC_RESERVE(work->error, surface->triangles, surface->capacity, surface->count + 1));
        smc_triangle *const triangle = &surface->triangles[surface->count++];
        *triangle = (smc_triangle){.cell = cell, .material = materials ? materials[cell] : 0};
        for (size_t c = 0; c < 3; c++) {
            const smc_field_sample *const sample = &corners[c == 0 ? 0 : last - 2 + c];
            const double share = smc_interval_share(scene->range, sample->value);
            place_corner(scene, sample, triangle->corners[c]);
            triangle->shares[c] = (float)fmin(fmax(share, -1e6), 1e6);
        }
    }
    return SUMAC_OK;
}

static bool is_removed(const smc_scene *scene, const smc_field_sample *sample)
{
    return scene->cut.is_made && height_over_cut(scene, sample->position) > 0;
}

/* What the cut leaves of a triangle of samples. */
static sumac_status add_triangle(const collector *work, size_t first, size_t second, size_t third)
{
    const size_t ring[] = {first, second, third, first};
    smc_field_sample kept[4];
    size_t count = 0;
    for (size_t c = 0; c < 3; c++) {
        const smc_field_sample *const a = &work->samples[ring[c]];
        const smc_field_sample *const b = &work->samples[ring[c + 1]];
        if (!is_removed(work->scene, a))
            kept[count++] = *a;
        if (is_removed(work->scene, a) != is_removed(work->scene, b))
            kept[count++] = meet_cut(work->scene, a, b);
    }
    return add_polygon(work, kept, count);
}

static void sample_lattice_place(const collector *work, size_t place)
{
    const size_t functions = work->space->elements[work->type].function_count;
    work->samples[place] = smc_field_interpolate(work->scene->field, work->type, work->cell,
                                                 &work->weights[place * functions]);
}

/* Lays a square lattice over a facet, or over a cell of two dimensions. A triangle uses half. */
static bool weigh_face(const collector *work, uint32_t facet)
{
    static const uint8_t own_vertices[] = {0, 1, 2, 3};
    const smc_finite_element *const element = &work->space->elements[work->type];
    const uint8_t *vertices = own_vertices;
    const smc_shape shape = work->space->mesh->dimension == 2
                                ? element->shape
                                : smc_shape_facet(element->shape, facet, &vertices);
    const bool is_triangle = shape == SMC_TRIANGLE;
    const uint8_t *const origin = smc_shape_vertex(element->shape, vertices[0]);
    const uint8_t *const first = smc_shape_vertex(element->shape, vertices[1]);
    const uint8_t *const second = smc_shape_vertex(element->shape, vertices[is_triangle ? 2 : 3]);
    const int32_t n = (int32_t)work->divisions;
    for (int32_t j = 0; j <= n; j++)
        for (int32_t i = 0; i <= (is_triangle ? n - j : n); i++) {
            double point[3];
            for (size_t d = 0; d < 3; d++)
                point[d] = origin[d] +
                           (double)(i * (first[d] - origin[d]) + j * (second[d] - origin[d])) / n;
            smc_field_weights(element, point,
                              &work->weights[(size_t)(j * (n + 1) + i) * element->function_count]);
        }
    return is_triangle;
}

static sumac_status add_face(const collector *work, bool is_triangle)
{
    const size_t n = work->divisions, row = n + 1;
    for (size_t j = 0; j <= n; j++)
        for (size_t i = 0; i <= (is_triangle ? n - j : n); i++)
            sample_lattice_place(work, j * row + i);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < (is_triangle ? n - j : n); i++) {
            const size_t place = j * row + i;
            SMC_CHECK(add_triangle(work, place, place + 1, place + row));
            if (!is_triangle || i + j + 1 < n)
                SMC_CHECK(add_triangle(work, place + 1, place + row + 1, place + row));
        }
    return SUMAC_OK;
}

static uint32_t divisions_for(const collector *work, size_t pieces, uint32_t most)
{
    const uint32_t affordable = (uint32_t)sqrt(SQUARES / (double)SMC_MAX(pieces, 1));
    return SMC_MIN(SMC_MAX(affordable, work->space->order), most);
}

static sumac_status add_faces(collector *work, const smc_facet_list *exterior)
{
    const sumac_mesh *const mesh = work->space->mesh;
    const smc_block *const block = &mesh->blocks[work->type];
    work->divisions = divisions_for(work, mesh->dimension == 2 ? mesh->cell_count : exterior->count,
                                    MOST_DIVISIONS);
    if (mesh->dimension == 2) {
        const bool is_triangle = weigh_face(work, 0);
        for (work->cell = 0; work->cell < block->count; work->cell++)
            SMC_CHECK(add_face(work, is_triangle));
        return SUMAC_OK;
    }
    for (uint32_t local = 0; local < smc_cell_of(work->type)->facet_count; local++) {
        const bool is_triangle = weigh_face(work, local);
        for (size_t f = 0; f < exterior->count; f++) {
            work->cell = exterior->facets[f].cell - block->first;
            if (exterior->facets[f].local == local && work->cell < block->count)
                SMC_CHECK(add_face(work, is_triangle));
        }
    }
    return SUMAC_OK;
}

/* The cut through a tetrahedron of samples. */
static sumac_status add_section(const collector *work, const size_t places[4])
{
    const smc_field_sample *sides[2][4];
    size_t counts[2] = {0, 0}, count = 0;
    for (size_t c = 0; c < 4; c++) {
        const size_t side = is_removed(work->scene, &work->samples[places[c]]);
        sides[side][counts[side]++] = &work->samples[places[c]];
    }
    smc_field_sample corners[4];
    for (size_t a = 0; a < counts[0]; a++)
        for (size_t b = 0; b < counts[1]; b++) /* there and back, to go round the section */
            corners[count++] =
                meet_cut(work->scene, sides[0][a], sides[1][a % 2 ? counts[1] - 1 - b : b]);
    return add_polygon(work, corners, count);
}

/* Each small cube of the lattice is six tetrahedra around its diagonal. */
static sumac_status add_cut_cell(const collector *work)
{
    const size_t n = work->divisions, row = n + 1, strides[] = {1, row, row * row};
    for (size_t place = 0; place < row * row * row; place++)
        sample_lattice_place(work, place);
    for (size_t cube = 0; cube < n * n * n; cube++) {
        const size_t low = cube % n + cube / n % n * strides[1] + cube / (n * n) * strides[2];
        const size_t high = low + strides[0] + strides[1] + strides[2];
        for (size_t t = 0; t < 6; t++) {
            const size_t first = strides[t % 3], last = strides[(t % 3 + 1 + t / 3) % 3];
            SMC_CHECK(add_section(work, (const size_t[]){low, low + first, high - last, high}));
        }
    }
    return SUMAC_OK;
}

/* A curved cell may bulge past its nodes. */
static bool may_cross_cut(const collector *work, sumac_cell_type type, size_t cell)
{
    const smc_finite_element *const element = &work->space->elements[type];
    const uint32_t *const nodes = &work->space->cell_nodes[type][cell * element->function_count];
    const double *const positions = work->scene->field->sampling->positions;
    smc_interval heights = SMC_EMPTY_INTERVAL;
    for (uint32_t f = 0; f < element->function_count; f++)
        smc_interval_include(&heights,
                             height_over_cut(work->scene, &positions[3 * (size_t)nodes[f]]));
    const double bulge = element->order > 1 ? (heights.high - heights.low) / 4 : 0;
    return heights.low <= bulge && heights.high > -bulge;
}

static sumac_status add_cut(collector *work)
{
    const smc_finite_element *const element = &work->space->elements[work->type];
    const sumac_mesh *const mesh = work->space->mesh;
    size_t crossed = 0;
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        for (size_t cell = 0; smc_has_cells(mesh, type) && cell < mesh->blocks[type].count; cell++)
            crossed += may_cross_cut(work, type, cell);
    const size_t n = work->divisions = divisions_for(work, 4 * crossed, MOST_CUT_DIVISIONS);
    for (size_t place = 0; place < (n + 1) * (n + 1) * (n + 1); place++) {
        double cube[3], point[3];
        for (size_t d = 0, rest = place; d < 3; d++, rest /= n + 1)
            cube[d] = (double)(rest % (n + 1)) / (double)n;
        (void)smc_shape_from_cube(element->shape, cube, point);
        smc_field_weights(element, point, &work->weights[place * element->function_count]);
    }
    for (work->cell = 0; work->cell < mesh->blocks[work->type].count; work->cell++)
        if (may_cross_cut(work, work->type, work->cell))
            SMC_CHECK(add_cut_cell(work));
    return SUMAC_OK;
}

sumac_status smc_surface_collect(const smc_scene *scene, smc_surface *surface, smc_error *error)
{
    enum { FACE_ROW = MOST_DIVISIONS + 1, CUT_ROW = MOST_CUT_DIVISIONS + 1 };
    const size_t places = SMC_MAX(FACE_ROW * FACE_ROW, CUT_ROW * CUT_ROW * CUT_ROW);
    sumac_status status = SUMAC_OK;
    collector work = {
        .scene = scene, .space = scene->field->sampling->space, .surface = surface, .error = error};
    const sumac_mesh *const mesh = work.space->mesh;
    smc_facet_list exterior = {0};
    SMC_TRY(SMC_NEW(error, work.weights, places * SMC_MAX_CELL_NODES));
    SMC_TRY(SMC_NEW(error, work.samples, places));
    if (mesh->dimension == 3)
        SMC_TRY(smc_mesh_exterior_facets(mesh, &exterior));
    for (work.type = 0; work.type <= SMC_LAST_CELL_TYPE; work.type++) {
        if (!smc_has_cells(mesh, work.type))
            continue;
        SMC_TRY(add_faces(&work, &exterior));
        if (mesh->dimension == 3 && scene->cut.is_made)
            SMC_TRY(add_cut(&work));
    }
done:
    free(exterior.facets);
    free(work.weights);
    free(work.samples);
    return status;
}
