/* Plans of several contexts in one cl_context: on their own queues, and from their own threads. */
#include "device/fixture.h"
#include "support/tap.h"

#include <math.h>
#include <pthread.h>

enum { THREAD_COUNT = 4, ASSEMBLIES = 20 };

typedef struct user {
    cl_command_queue queue;
    int64_t cells;
    sumac_context *context;
    sumac_plan *plan;
    sumac_matrix *matrix;
    sumac_status status;
    double trace;
} user;

static sumac_status make_plan(user *self)
{
    sumac_status status = SUMAC_OK;
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    SMC_TRY(sumac_context_create(&self->context));
    SMC_TRY(sumac_context_adopt_opencl(self->context, NULL, NULL, self->queue));
    SMC_TRY(sumac_mesh_create_box(self->context, SUMAC_CELL_LINE2, (int64_t[]){self->cells, 1, 1},
                                  &mesh));
    SMC_TRY(sumac_form_load(self->context, "poisson", &form));
    SMC_TRY(sumac_problem_create(mesh, form, &problem));
    SMC_TRY(sumac_plan_create(problem, NULL, &self->plan));
done:
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return status;
}

static sumac_status start(user *self)
{
    SMC_CHECK(sumac_plan_create_matrix(self->plan, &self->matrix));
    for (int a = 0; a < ASSEMBLIES; a++)
        SMC_CHECK(sumac_plan_assemble(self->plan, self->matrix, NULL));
    return SUMAC_OK;
}

static sumac_status finish(user *self)
{
    SMC_CHECK(sumac_plan_wait(self->plan));
    return sumac_matrix_invariants(self->matrix, &self->trace, NULL, NULL);
}

/* Each of n cells adds 2 n to the trace. */
static bool is_right(const user *self)
{
    const double expected = 2 * (double)(self->cells * self->cells);
    return fabs(self->trace - expected) <= 1e-12 * expected;
}

static void release(user *self)
{
    sumac_matrix_destroy(self->matrix);
    sumac_plan_destroy(self->plan);
    sumac_context_destroy(self->context);
    require_cl(clReleaseCommandQueue(self->queue));
}

static void test_one_passes_another(host_opencl host)
{
    user held = {.queue = host_queue(host, 0), .cells = 2},
         passing = {.queue = host_queue(host, 0), .cells = 3};
    sumac_status status = make_plan(&held);
    tap_require(status, held.context);
    cl_event gate = gate_create(host.context), assembled = NULL;
    tap_require(sumac_context_wait_for_events(held.context, &gate, 1), held.context);
    tap_require(start(&held), held.context);
    tap_require(sumac_context_record_event(held.context, &assembled), held.context);

    status = make_plan(&passing);
    tap_require(status, passing.context);
    tap_require(start(&passing), passing.context);
    tap_require(finish(&passing), passing.context);
    cl_int state = CL_COMPLETE;
    require_cl(
        clGetEventInfo(assembled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    tap_ok(is_right(&passing) && state > CL_COMPLETE,
           "one plan is made and run while another's assemblies wait");

    gate_open(gate);
    require_cl(clWaitForEvents(1, &assembled));
    require_cl(clReleaseEvent(assembled));
    tap_require(finish(&held), held.context);
    tap_ok(is_right(&held), "which then run");
    release(&held);
    release(&passing);
}

static void test_leaving_early(host_opencl host)
{
    user self = {.queue = host_queue(host, 0), .cells = 2};
    const sumac_status status = make_plan(&self);
    tap_require(status, self.context);
    cl_event gate = gate_create(host.context), assembled = NULL;
    tap_require(sumac_context_wait_for_events(self.context, &gate, 1), self.context);

    sumac_vector *vector = NULL;
    sumac_array *array = NULL;
    cl_mem memory = NULL;
    const int32_t seven = 7;
    int32_t filled = 0;
    tap_require(start(&self), self.context);
    tap_require(sumac_plan_create_vector(self.plan, &vector), self.context);
    tap_require(sumac_plan_assemble(self.plan, NULL, vector), self.context);
    tap_require(sumac_array_create(self.context, "late", SUMAC_INT32, 1, (int64_t[]){3},
                                   SUMAC_ROW_MAJOR, &array),
                self.context);
    tap_require(sumac_array_fill(array, &seven), self.context);
    tap_require(sumac_array_buffer(array, &memory, NULL), self.context);
    require_cl(clEnqueueReadBuffer(self.queue, memory, CL_FALSE, 0, sizeof filled, &filled, 0, NULL,
                                   NULL));
    tap_require(sumac_context_record_event(self.context, &assembled), self.context);
    sumac_array_destroy(array);
    sumac_vector_destroy(vector);
    require_cl(clRetainCommandQueue(self.queue));
    release(&self);

    gate_open(gate);
    require_cl(clWaitForEvents(1, &assembled));
    tap_ok(filled == seven,
           "a caller can create, enqueue and destroy before its own event completes");
    require_cl(clReleaseEvent(assembled));
    require_cl(clReleaseCommandQueue(self.queue));
}

static void *work(void *argument)
{
    user *const self = argument;
    self->status = make_plan(self);
    if (self->status == SUMAC_OK)
        self->status = start(self);
    if (self->status == SUMAC_OK)
        self->status = finish(self);
    return NULL;
}

static void test_threads(host_opencl host)
{
    user users[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    size_t started = 0, right = 0;
    for (size_t t = 0; t < THREAD_COUNT; t++)
        users[t] = (user){.queue = host_queue(host, 0), .cells = 2 + (int64_t)t};
    while (started < THREAD_COUNT &&
           pthread_create(&threads[started], NULL, work, &users[started]) == 0)
        started++;
    for (size_t t = 0; t < started; t++) {
        pthread_join(threads[t], NULL);
        if (users[t].status != SUMAC_OK)
            tap_note("%s", sumac_context_message(users[t].context));
        right += is_right(&users[t]);
    }
    tap_ok(right == THREAD_COUNT, "several threads plan and assemble at once");
    for (size_t t = 0; t < THREAD_COUNT; t++)
        release(&users[t]);
}

int main(void)
{
    const host_opencl host = host_opencl_create();
    test_one_passes_another(host);
    test_leaving_early(host);
    test_threads(host);
    require_cl(clReleaseContext(host.context));
    return tap_done();
}
