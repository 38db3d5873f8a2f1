/* Count a command, but not its children or further threads: perfmon2 has no inheritance. */
#define _DEFAULT_SOURCE
#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <perfmon/pfmx_perfmon2.h>

/* A traced child stops at its exec, which is when a context can be loaded on it. */
static pid_t start_stopped(char **command)
{
    pid_t child = fork();
    int status;

    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
            execvp(command[0], command);
        warn("%s", command[0]);
        _exit(127);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFSTOPPED(status))
        errx(1, "cannot start %s", command[0]);
    return child;
}

int main(int argc, char **argv)
{
    struct pfmx_perfmon2_request request = { .events = "cycles,instructions" };
    struct pfmx_perfmon2_context context;
    struct pfmx_perfmon2_reason reason;
    struct pfmx_perfmon2_info info;
    uint64_t counts[2];

    if (argc < 2)
        errx(2, "usage: %s COMMAND [ARGUMENT...]", argv[0]);
    if (pfmx_perfmon2_probe(&info))
        errx(1, "%s", info.reason.text);
    request.target = start_stopped(argv + 1);
    if (pfmx_perfmon2_open(&request, &context, &reason)) {
        kill(request.target, SIGKILL);
        errx(1, "%s", reason.text);
    }
    if (pfm_start(context.fd, NULL) || ptrace(PTRACE_DETACH, request.target, NULL, NULL))
        err(1, "start");
    /* The exit unloads the context and leaves the final counts in it. */
    if (waitpid(request.target, NULL, 0) < 0 || pfmx_perfmon2_read_counts(&context, counts, 2))
        err(1, "read");
    printf("%" PRIu64 " cycles, %" PRIu64 " instructions\n", counts[0], counts[1]);
    pfmx_perfmon2_close(&context);
    return 0;
}
