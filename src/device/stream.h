/* Buffers that take turns on the device. A parcel is a set of them that lies on the host, and is
 * copied to one of a stream's two slots when its turn comes, while the other slot is in use.
 *
 * Its buffers are parts of that slot, so kernels keep them as arguments like any others. What a
 * kernel writes to one lasts only for that turn. A device that shares the host's memory reads a
 * parcel where it lies, and uses the slot for scratch alone. */
#ifndef SUMAC_DEVICE_STREAM_H
#define SUMAC_DEVICE_STREAM_H

#include "device/buffer.h"

enum { SMC_STREAM_SLOTS = 2 };

/* A zeroed one may be closed. */
typedef struct smc_stream {
    sumac_context *context;
    cl_command_queue queue; /* for the copies; NULL if there are none */
    smc_buffer slots[SMC_STREAM_SLOTS];
    uint64_t spare_bytes; /* of device memory, in which buffers may stay and need no copying */
} smc_stream;

/* `slot_bytes` is rounded down to the device's alignment. */
sumac_status smc_stream_open(sumac_context *context, size_t slot_bytes, uint64_t spare_bytes,
                             smc_stream *stream);

/* Waits for the copies under way, so it comes before the release of any parcel that has run. */
void smc_stream_finish(const smc_stream *stream);

/* Comes after the release of the parcels' buffers, the last parcel's first: NVIDIA's driver crashes
 * if sub-buffers that overlap are released in the order of their creation. */
void smc_stream_close(smc_stream *stream);

/* While it is the context's `parcel`, it takes every new buffer. Set the first three members. */
struct smc_parcel {
    sumac_context *context;
    smc_stream *stream; /* NULL if its buffers are only measured, as in an estimate */
    uint32_t slot;
    size_t bytes;      /* that it would take of a slot, if no buffer stayed */
    size_t kept_bytes; /* of those that stay */
    bool has_overflowed;
    /* The slot starts with a copy of the image, and ends with the scratch. */
    unsigned char *image;
    size_t image_bytes, image_capacity, scratch_bytes;
};

/* Release its buffers too. */
void smc_parcel_release(smc_parcel *parcel);

/* For buffer.c. */
sumac_status smc_parcel_check_room(smc_parcel *parcel, const char *label, uint64_t bytes);
sumac_status smc_parcel_add(smc_parcel *parcel, size_t bytes, const void *initial, bool is_scratch,
                            smc_buffer *buffer);

/* What a buffer holds at the start of its turn, if it was created as zeros on a stream that copies.
 */
static inline void *smc_parcel_contents(const smc_parcel *parcel, const smc_buffer *buffer)
{
    return parcel->image + buffer->root_offset;
}

sumac_status smc_parcel_send(const smc_parcel *parcel);

/* Turn k must use slot k % SMC_STREAM_SLOTS. */
typedef sumac_status smc_turn_step(const void *data, size_t turn);
typedef struct smc_turns {
    size_t count;
    const void *data;
    smc_turn_step *work;         /* enqueues on the device's queue */
    smc_turn_step *send, *fetch; /* before and after that, on the stream's, if it has one */
} smc_turns;

/* Does not block. Later commands on the device's queue follow all the turns. */
sumac_status smc_stream_run(const smc_stream *stream, const smc_turns *turns);

#endif
