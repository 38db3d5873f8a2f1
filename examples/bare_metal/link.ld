/* An image that starts with its entry point. The linker's -Ttext option gives the address. */
ENTRY(start)
SECTIONS
{
    .text : { KEEP(*(.text.start)) *(.text*) }
    .rodata : { *(.rodata*) }
    .data : { *(.data*) }
    .bss : { *(.bss*) . = ALIGN(16) + 32K; stack_top = .; }
}
