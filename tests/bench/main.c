#include "bench.h"

#include <stdlib.h>
#include <string.h>

static bool is_chosen(int argc, char **argv, const char *part)
{
    for (int i = 2; i < argc; i++)
        if (strcmp(argv[i], part) == 0)
            return true;
    return argc == 2;
}

int main(int argc, char **argv)
{
    const char *named = getenv("BASELINE"), *baseline = named && *named ? named : NULL;

    if (argc < 2)
        fail("usage",
             "bench BUILD [native|classic|startup|libpfm4|plan|worst|requests|tools|commands]...");
    if (is_chosen(argc, argv, "native"))
        bench_native();
    if (is_chosen(argc, argv, "classic"))
        bench_classic(baseline);
    if (is_chosen(argc, argv, "startup"))
        bench_startup(argv[1]);
    if (is_chosen(argc, argv, "libpfm4"))
        bench_drop_in(argv[1]);
    if (is_chosen(argc, argv, "plan"))
        bench_plan();
    if (is_chosen(argc, argv, "worst"))
        bench_worst();
    if (is_chosen(argc, argv, "requests"))
        bench_requests();
    if (is_chosen(argc, argv, "tools"))
        bench_tools();
    if (is_chosen(argc, argv, "commands"))
        bench_commands(argv[1], baseline);
    return 0;
}
