/* Options whose value is a list of settings, such as "period=4096,randomize". */
#ifndef CMD_SETTINGS_H
#define CMD_SETTINGS_H

#include "values.h"

#include <stdbool.h>
#include <stddef.h>

enum setting_kind {
    SETTING_NUMBER, /* an unsigned integer of 32 or 64 bits */
    SETTING_FLAG,   /* a bool, which takes no value */
    SETTING_WORD,   /* an unsigned: one of `words` */
    SETTING_WORDS   /* an unsigned: any of `words`, with "+" between them */
};

/* A table of these ends with a row of zeros. */
struct setting {
    const char *name;
    size_t offset, size; /* of its member */
    enum setting_kind kind;
    bool required;
    const struct word *words;
};

#define MEMBER(type, member) offsetof(type, member), sizeof(((type *)0)->member)

/* Set members of *object. `text` may be NULL. A bad setting is wrong usage. */
void parse_settings(const char *text, const struct setting *settings, void *object);

#endif
