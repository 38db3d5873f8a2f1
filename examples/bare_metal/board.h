/* What a program needs of its machine. start.S calls main, and switches off when that returns. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

void put_char(char character);
void print(const char *text);
void print_number(uint64_t number, unsigned base);

/* From now on, each interrupt calls on_interrupt with the address at which it struck. */
void enable_interrupts(void);
void on_interrupt(uintptr_t address);

#endif
