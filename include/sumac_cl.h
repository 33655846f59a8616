/* Sumac as a guest in the caller's OpenCL: see sumac_cl(3).
 *
 * The conventions of sumac.h hold. Handles passed in are retained. Handles given out are lent,
 * except for events: they stay valid as long as the object, must be retained to outlive it, and may
 * be declined with NULL. A command on Sumac's queue sees the results of every earlier call; for
 * another queue there are events.
 *
 * A program that uses an OpenCL newer than 1.2 defines CL_TARGET_OPENCL_VERSION before this header.
 */
#ifndef SUMAC_CL_H
#define SUMAC_CL_H

#include <sumac.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

SUMAC_BEGIN_DECLARATIONS

/* Binds the context, once, to the caller's queue, which may be out of order. With a queue, the
 * other two may be NULL; without one, Sumac creates its own on that device. */
SUMAC_API sumac_status sumac_context_adopt_opencl(sumac_context *context, cl_context opencl_context,
                                                  cl_device_id device, cl_command_queue queue);

/* Opens the default device if none is open. */
SUMAC_API sumac_status sumac_context_opencl(sumac_context *context, cl_context *opencl_context,
                                            cl_device_id *device, cl_command_queue *queue);

/* The wait list of any call: later work on the device starts after these events. Enqueues. */
SUMAC_API sumac_status sumac_context_wait_for_events(sumac_context *context, const cl_event *events,
                                                     int32_t count);

/* The event of any call: it completes with all that has been enqueued. The caller releases it. */
SUMAC_API sumac_status sumac_context_record_event(sumac_context *context, cl_event *event);

/* A device array in the caller's buffer, which it retains and which must hold all of it. `offset`
 * counts elements. NULL strides mean row-major. */
SUMAC_API sumac_status sumac_array_wrap_buffer(sumac_context *context, const char *label,
                                               sumac_type type, int32_t rank,
                                               const int64_t *extents, const int64_t *strides,
                                               cl_mem buffer, int64_t offset, sumac_array **array);

/* The buffer of a device array, and the place of its first element there, in elements. */
SUMAC_API sumac_status sumac_array_buffer(const sumac_array *array, cl_mem *buffer,
                                          int64_t *offset);

/* With blocks of b by b, and n = sumac_matrix_row_count() / b rows of blocks:
 *
 *   row_starts  n + 1 cl_ulong: row r has the blocks k from row_starts[r] to row_starts[r + 1] - 1
 *   columns     a cl_uint for each block; in each row they ascend in the caller's numbering
 *   values      entry (r b + i, columns[k] b + j) is at value_offset + (k b + i) b + j
 *
 * Indices count from 0 in the device numbering. The caller may change the values, but not the
 * other two, which the matrices of a plan share. A buffer that would be empty is NULL. */
SUMAC_API sumac_status sumac_matrix_buffers(const sumac_matrix *matrix, cl_mem *row_starts,
                                            cl_mem *columns, cl_mem *values, int64_t *value_offset);

/* Row i of column j, in the vector's numbering, is element offset + i + j column_stride. */
SUMAC_API sumac_status sumac_vector_buffer(const sumac_vector *vector, cl_mem *buffer,
                                           int64_t *offset, int64_t *column_stride);

SUMAC_END_DECLARATIONS

#endif
