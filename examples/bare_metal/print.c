#include "board.h"

void print(const char *text)
{
    while (*text)
        put_char(*text++);
}

void print_number(uint64_t number, unsigned base)
{
    if (number >= base)
        print_number(number / base, base);
    put_char("0123456789abcdef"[number % base]);
}
