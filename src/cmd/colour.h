/* Colour, for a terminal only, and not if NO_COLOR is set. */
#ifndef CMD_COLOUR_H
#define CMD_COLOUR_H

#include <stdio.h>

enum style {
    STYLE_PLAIN, /* ends any other */
    STYLE_HEADING,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_FAULT
};

/*
 * The escape sequence that starts a style on stdout or stderr; "" where colour is off.
 * A buffer takes buffer_add_style instead.
 */
const char *colour(FILE *stream, enum style style);

#endif
