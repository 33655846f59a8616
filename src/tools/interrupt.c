#include "tools/interrupt.h"

#include "tools/command.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

static const int deferred[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
static struct sigaction earlier[LENGTH(deferred)];

/* A driver's thread may be the one that takes the signal. */
static atomic_int caught;

static void note(int number)
{
    static const struct rlimit no_room = {0, 0};
    caught = number;
    /* A bare system call, and so safe here. The next write to a file fails as on a full disk. */
    (void)setrlimit(RLIMIT_FSIZE, &no_room);
}

void defer_interrupts(void)
{
    /* Without SA_RESTART, so that a write that waits on a pipe fails too. */
    struct sigaction action = {.sa_handler = note};
    (void)sigemptyset(&action.sa_mask);
    /* Once more, since a driver's compiler installs handlers of its own. */
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t s = 0; s < LENGTH(deferred); s++)
        if (sigaction(deferred[s], NULL, &earlier[s]) == 0 && earlier[s].sa_handler != SIG_IGN)
            (void)sigaction(deferred[s], &action, NULL);
}

bool was_interrupted(void)
{
    return caught != 0;
}

void resume_interrupts(void)
{
    for (size_t s = 0; s < LENGTH(deferred); s++)
        (void)sigaction(deferred[s], &earlier[s], NULL);
    if (was_interrupted()) {
        (void)signal(caught, SIG_DFL);
        (void)raise(caught);
    }
}
