#include "board.h"

void print(const char *text)
{
    while (*text)
        put_char(*text++);
}

void print_number(uint64_t number)
{
    if (number >= 10)
        print_number(number / 10);
    put_char((char)('0' + number % 10));
}
