/* Contexts are independent: several threads may be the first to use OpenCL, all at once. */
#include "device/buffer.h"
#include "support/tap.h"

#include <pthread.h>

enum { THREAD_COUNT = 8 };

typedef struct user {
    pthread_t thread;
    sumac_context *context;
    uint64_t sent, received;
    sumac_status status;
} user;

static void *use_device(void *argument)
{
    user *const self = argument;
    smc_buffer buffer;
    self->status =
        smc_buffer_create(self->context, "a word", sizeof self->sent, &self->sent, &buffer);
    if (self->status == SUMAC_OK)
        self->status = smc_buffer_read(&buffer, 0, sizeof self->received, &self->received);
    smc_buffer_release(&buffer);
    return NULL;
}

int main(void)
{
    user users[THREAD_COUNT] = {0};
    size_t started = 0, succeeded = 0;
    for (size_t t = 0; t < THREAD_COUNT; t++) {
        users[t].sent = t + 1;
        tap_require(sumac_context_create(&users[t].context), NULL);
    }
    while (started < THREAD_COUNT &&
           pthread_create(&users[started].thread, NULL, use_device, &users[started]) == 0)
        started++;
    for (size_t t = 0; t < started; t++) {
        pthread_join(users[t].thread, NULL);
        if (users[t].status != SUMAC_OK)
            tap_note("%s", sumac_context_message(users[t].context));
        succeeded += users[t].status == SUMAC_OK && users[t].received == users[t].sent;
    }
    tap_ok(succeeded == THREAD_COUNT, "each thread opens the device and gets its own data back");
    for (size_t t = 0; t < THREAD_COUNT; t++)
        sumac_context_destroy(users[t].context);
    return tap_done();
}
