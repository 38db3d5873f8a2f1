/* The loop, at EL0 or EL1. The example's start.S has the rest of the machine. */
        .text
        .global run_loop
run_loop:
        adr     x2, vectors
        msr     vbar_el1, x2
        mov     x2, #5                  /* SPSR's mode: 0 for EL0, 5 for EL1 */
        mul     x1, x1, x2
        msr     spsr_el1, x1
        adr     x2, 1f
        msr     elr_el1, x2
        ldr     x2, =100000
        mul     x0, x0, x2
        eret
1:      subs    x0, x0, #1
        b.ne    1b
        svc     #0

        .balign 0x800
vectors:
        .skip   0x200
        ret                             /* from a system call at EL1 */
        .balign 0x200
        ret                             /* at EL0 */
