/*
 * The shim does not see close(), so a record lasts until its descriptor number names a new context.
 * The list only grows, which lets readers go without a lock.
 */
#include "os/perfmon2/record.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct slot {
    struct slot *next;
    int fd;
    dev_t device; /* with inode, tells the context from a later file of the same number */
    ino_t inode;
    struct record record;
};

static struct slot *_Atomic slots;

static struct slot *find_slot(int fd)
{
    struct slot *slot = atomic_load(&slots);

    while (slot && slot->fd != fd)
        slot = slot->next;
    return slot;
}

static struct slot *add_slot(int fd)
{
    struct slot *slot = calloc(1, sizeof *slot);

    if (!slot)
        return NULL;
    slot->fd = fd;
    slot->next = atomic_load(&slots);
    while (!atomic_compare_exchange_weak(&slots, &slot->next, slot))
        continue;
    return slot;
}

void pfmx_pm2_note_unloaded(struct record *record)
{
    record->loaded = false;
    record->target = -1;
}

struct record *pfmx_pm2_new_record(int fd)
{
    struct slot *slot = find_slot(fd);
    struct stat file;

    if (!slot)
        slot = add_slot(fd);
    if (!slot || fstat(fd, &file))
        return NULL;
    slot->device = file.st_dev;
    slot->inode = file.st_ino;
    memset(&slot->record, 0, sizeof slot->record);
    pfmx_pm2_note_unloaded(&slot->record);
    set_bit(slot->record.sets, 0);
    return &slot->record;
}

struct record *pfmx_pm2_record(int fd)
{
    struct slot *slot = find_slot(fd);
    int error = errno;
    struct stat file;
    bool current =
        slot && fstat(fd, &file) == 0 && file.st_dev == slot->device && file.st_ino == slot->inode;

    errno = error;
    return current ? &slot->record : NULL;
}
