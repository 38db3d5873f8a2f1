#define _XOPEN_SOURCE 700

#include "settings.h"

#include "cli.h"
#include "text.h"

#include <stdlib.h>

#define MAX_SETTINGS 15

static void store(const struct setting *setting, const char *value, void *member)
{
    if ((setting->kind == SETTING_FLAG) != !value)
        cli_usage_error("%s %s value", setting->name, value ? "takes no" : "needs a");
    if (setting->kind == SETTING_FLAG)
        *(bool *)member = true;
    else if (setting->kind == SETTING_WORD)
        *(unsigned *)member = parse_word(value, setting->words);
    else if (setting->kind == SETTING_WORDS)
        *(unsigned *)member = parse_words(value, setting->words);
    else if (setting->size == sizeof(uint64_t))
        *(uint64_t *)member = parse_number(value, 0, UINT64_MAX);
    else
        *(uint32_t *)member = (uint32_t)parse_number(value, 0, UINT32_MAX);
}

static _Noreturn void reject_unknown(const char *typed, char *const *names)
{
    static struct text text;
    FILE *known = text_reopen(&text);

    for (size_t i = 0; names[i]; i++)
        fprintf(known, "%s%s", i > 0 ? ", " : "", names[i]);
    cli_usage_error("\"%s\" is not one of its settings: %s", typed, text_close(&text));
}

void parse_settings(const char *text, const struct setting *settings, void *object)
{
    static struct text copy; /* getsubopt writes to its text */
    char *names[MAX_SETTINGS + 1] = { NULL };
    bool given[MAX_SETTINGS] = { false };

    for (size_t i = 0; i < MAX_SETTINGS && settings[i].name; i++)
        names[i] = (char *)settings[i].name;
    fputs(text ? text : "", text_reopen(&copy));
    for (char *rest = text_close(&copy), *value; *rest;) {
        const char *typed = rest;
        int found = getsubopt(&rest, names, &value);

        if (found < 0)
            reject_unknown(typed, names);
        if (given[found])
            cli_usage_error("%s is given twice", names[found]);
        given[found] = true;
        store(&settings[found], value, (char *)object + settings[found].offset);
    }
    for (size_t i = 0; names[i]; i++)
        if (settings[i].required && !given[i])
            cli_usage_error("%s= is missing", names[i]);
}
