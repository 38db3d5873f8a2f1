/* The little of libpfm4's public interface that the benchmark calls. */
#ifndef PFMX_BENCH_PEER_H
#define PFMX_BENCH_PEER_H

#include <stddef.h>
#include <stdint.h>

#define PEER_LIBRARY    "libpfm.so.4"
#define PEER_USER_LEVEL 8
#define PEER_OS_NONE    0

struct peer_encoding {
    uint64_t *codes;
    char **full_name;
    size_t size;
    int count, index;
};

typedef int peer_encoder(const char *event, int levels, int os, struct peer_encoding *encoding);

/* The caller's own array, so that libpfm4 allocates nothing for the result. */
static inline int call_peer(peer_encoder *encode, const char *event)
{
    uint64_t codes[4];
    struct peer_encoding encoding = { codes, NULL, sizeof encoding, 4, 0 };

    return encode(event, PEER_USER_LEVEL, PEER_OS_NONE, &encoding);
}

#endif
