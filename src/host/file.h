/*
 * Small system files, as sysfs and procfs have them. Nothing here takes memory, since a signal
 * handler may make the perfmon2 shim's first probe. errno changes only on failure.
 */
#ifndef PFMX_HOST_FILE_H
#define PFMX_HOST_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Read a whole file as a string, less one final newline. False with errno: EFBIG if too long. */
bool pfmx_read_text_file(const char *path, char *text, size_t size);

/* The same, but of a longer file it takes as much as fits. */
bool pfmx_read_file_start(const char *path, char *text, size_t size);

/* Close a descriptor, and keep errno whatever happens. */
void pfmx_close_quietly(int fd);

#endif
