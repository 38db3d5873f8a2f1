/* Count a command, with its threads and children. */
#define _DEFAULT_SOURCE
#include <err.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include <perfmon/pfmx_perf_event.h>

extern char **environ;

int main(int argc, char **argv)
{
    struct pfmx_perf_event_request request = {
        .flags = PFMX_PERF_EVENT_INHERIT | PFMX_PERF_EVENT_ON_EXEC,
    };
    struct pfmx_perf_event_context context;
    struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];
    struct pfmx_error error;
    pid_t child;
    int status;

    if (argc < 3)
        errx(2, "usage: %s EVENT,... COMMAND [ARGUMENT...]", argv[0]);
    /* The child inherits the events and its exec starts them. This thread's own never start. */
    request.events = argv[1];
    if (pfmx_perf_event_open(&request, &context, &error))
        errx(1, "%s", error.message);
    if ((status = posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ)))
        errx(127, "%s: %s", argv[2], strerror(status));
    if (waitpid(child, &status, 0) < 0)
        err(1, "waitpid");
    if (pfmx_perf_event_read(&context, counts, PFMX_MAX_EVENTS, &error))
        errx(1, "%s", error.message);

    const char *name = request.events;

    for (unsigned i = 0; i < context.event_count; i++, name += pfmx_event_length(name) + 1)
        printf("%" PRIu64 " %.*s, counted for %.0f%% of the time\n", counts[i].value,
               (int)pfmx_event_length(name), name, 100.0 * counts[i].running / counts[i].enabled);
    pfmx_perf_event_close(&context);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
