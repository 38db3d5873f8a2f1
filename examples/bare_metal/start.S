/* QEMU's Arm machine "virt", which enters an image at EL1 with the MMU off. */
        .section .text.start, "ax"
        .global start
start:  ldr     x0, =stack_top
        mov     sp, x0
        bl      main
        ldr     x0, =0x84000008         /* PSCI's SYSTEM_OFF */
        hvc     #0

        .global put_char
put_char:
        mov     x1, #0x09000000         /* the UART's data register */
        strb    w0, [x1]
        ret

        .section .text.interrupts, "ax"
        .global enable_interrupts
enable_interrupts:
        adr     x0, vectors
        msr     vbar_el1, x0
        isb
        msr     daifclr, #2
        ret

        .balign 0x800
vectors:
        .skip   0x280                   /* to the entry for an interrupt at EL1 */
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 30
        str     x\n, [sp, #-16]!        /* those that a C function may change */
        .endr
        mrs     x0, elr_el1
        bl      on_interrupt
        .irp    n, 30, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
        ldr     x\n, [sp], #16
        .endr
        eret
