/* Sumac as a guest in a program that has its own OpenCL context, queues and buffers.
 *
 * The program sends a source for each cell of a rod to the device, on its queue for transfers. On
 * its other queue Sumac assembles the load from that buffer into a second one. Events order the
 * three steps, and only the last one blocks. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sumac_cl.h>

enum { CELLS = 64, NODES = CELLS + 1, MAX_PLATFORMS = 16 };

static sumac_context *context;

static void check(sumac_status status)
{
    if (status != SUMAC_OK) {
        (void)fprintf(stderr, "%s\n", sumac_context_message(context));
        exit(EXIT_FAILURE);
    }
}

static void check_cl(cl_int code)
{
    if (code != CL_SUCCESS) {
        (void)fprintf(stderr, "OpenCL error %d\n", code);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id find_device_with_doubles(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    check_cl(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    for (cl_uint p = 0; p < count && p < MAX_PLATFORMS; p++) {
        cl_device_id device;
        cl_device_fp_config doubles = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
            clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
        if (doubles)
            return device;
    }
    check_cl(CL_DEVICE_NOT_FOUND);
    return NULL;
}

static sumac_plan *create_plan(void)
{
    const int64_t divisions[] = {CELLS};
    sumac_mesh *mesh;
    sumac_form *form;
    sumac_problem *problem;
    sumac_plan *plan;
    check(sumac_mesh_create_box(context, SUMAC_CELL_LINE2, divisions, &mesh));
    check(sumac_form_load(context, "poisson", &form));
    check(sumac_problem_create(mesh, form, &problem));
    check(sumac_problem_declare(problem, "f", SUMAC_AT_CELLS, NULL));
    check(sumac_plan_create(problem, NULL, &plan));
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return plan;
}

static sumac_array *wrap(const char *label, cl_mem buffer, int64_t size)
{
    sumac_array *array;
    check(
        sumac_array_wrap_buffer(context, label, SUMAC_FLOAT64, 1, &size, NULL, buffer, 0, &array));
    return array;
}

static int assemble(cl_command_queue transfers, cl_mem source_buffer, cl_mem load_buffer)
{
    sumac_plan *plan = create_plan();
    sumac_array *source_array = wrap("source", source_buffer, CELLS);
    sumac_array *load_array = wrap("load", load_buffer, NODES);
    sumac_vector *vector;
    check(sumac_vector_wrap(load_array, NULL, &vector));

    double source[CELLS], load[NODES];
    for (int cell = 0; cell < CELLS; cell++)
        source[cell] = cell + 0.5;
    cl_event sent, assembled;
    check_cl(clEnqueueWriteBuffer(transfers, source_buffer, CL_FALSE, 0, sizeof source, source, 0,
                                  NULL, &sent));
    check_cl(clFlush(transfers));

    check(sumac_context_wait_for_events(context, &sent, 1));
    check(sumac_plan_set_parameter_array(plan, "f", source_array, NULL));
    check(sumac_plan_assemble(plan, NULL, vector));
    check(sumac_context_record_event(context, &assembled));

    check_cl(clEnqueueReadBuffer(transfers, load_buffer, CL_TRUE, 0, sizeof load, load, 1,
                                 &assembled, NULL));
    check(sumac_plan_wait(plan));
    clReleaseEvent(assembled);
    clReleaseEvent(sent);
    sumac_vector_destroy(vector);
    sumac_array_destroy(load_array);
    sumac_array_destroy(source_array);
    sumac_plan_destroy(plan);

    /* A node takes half of each cell beside it. */
    int is_right = 1;
    for (int node = 1; node < CELLS; node++)
        is_right &= fabs(load[node] - (source[node - 1] + source[node]) / (2 * CELLS)) < 1e-14;
    printf("on %s, the load in the middle is %g\n", sumac_context_device_name(context),
           load[CELLS / 2]);
    return is_right;
}

int main(void)
{
    cl_int code;
    cl_device_id device = find_device_with_doubles();
    cl_context opencl = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check_cl(code);
    cl_command_queue work = clCreateCommandQueue(opencl, device, 0, &code);
    check_cl(code);
    cl_command_queue transfers = clCreateCommandQueue(opencl, device, 0, &code);
    check_cl(code);
    cl_mem source = clCreateBuffer(opencl, CL_MEM_READ_ONLY, CELLS * sizeof(double), NULL, &code);
    check_cl(code);
    cl_mem load = clCreateBuffer(opencl, CL_MEM_READ_WRITE, NODES * sizeof(double), NULL, &code);
    check_cl(code);

    check(sumac_context_create(&context));
    check(sumac_context_adopt_opencl(context, opencl, device, work));
    const int is_right = assemble(transfers, source, load);
    sumac_context_destroy(context);

    clReleaseMemObject(load);
    clReleaseMemObject(source);
    clReleaseCommandQueue(transfers);
    clReleaseCommandQueue(work);
    clReleaseContext(opencl);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
