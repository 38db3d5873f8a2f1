/* All that the native headers need of a C library, so that layout.py needs none for its targets. */
typedef int pid_t;
typedef long ssize_t;
