/* Basic regular expressions, within limits that keep regcomp and regexec fast and small. */
#ifndef CMD_SHOWEVTINFO_PATTERN_H
#define CMD_SHOWEVTINFO_PATTERN_H

#include <regex.h>

/* Case is ignored. Exits as on wrong usage if the pattern is malformed or past a limit. */
void compile_pattern(regex_t *regex, const char *pattern);

#endif
