/* The same for libpfm4, whose header has the name of ours and so is not included. */
#include <stdio.h>

int pfm_initialize(void);
int pfm_get_version(void);
int pfm_find_event(const char *text);
const char *pfm_strerror(int code);
int pfm4_client(void);

int pfm4_client(void)
{
    if (pfm_initialize())
        return 1;
    printf("%d %d %s\n", pfm_get_version() >> 16, pfm_find_event("MUL") >= 0, pfm_strerror(-4));
    return 0;
}
