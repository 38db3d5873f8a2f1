/* QEMU's machine "pseries", which enters its firmware at 0x100, big-endian, as a supervisor. */
        .abiversion 2
        .section .text.start, "ax"
        .skip   0x100
        .global start
start:  mfmsr   3
        li      4, 1
        rldimi  3, 4, 63, 0             /* Leave 32-bit mode. */
        mtmsrd  3
        isync
        lis     1, (stack_top - 32)@ha
        addi    1, 1, (stack_top - 32)@l
        lis     2, .TOC.@ha
        addi    2, 2, .TOC.@l
        li      3, 1
        mtspr   152, 3                  /* The run latch says that the thread is not idle. */
        bl      main
        nop
        li      3, 0
        ori     3, 3, 0xf000            /* the hypercall for RTAS */
        lis     4, power_off@ha
        addi    4, 4, power_off@l
        sc      1
        b       .
power_off:
        .long   0x2003, 2, 1, 0, 0, 0   /* QEMU's token for it, with two arguments and a result */

        .global put_char
put_char:
        sldi    6, 3, 56
        li      3, 0x58                 /* H_PUT_TERM_CHAR */
        li      4, 0
        li      5, 1
        sc      1
        blr

/* QEMU ignores the level filters, so the loop always runs in supervisor state. */
        .global run_loop
run_loop:
        mulli   3, 3, 10000
        mulli   3, 3, 10
        mtctr   3
1:      nop
        bdnz    1b
        blr

/* An instruction holds its register's address, so there are two for each address. */
        .macro  for_each_address name, instruction:vararg
        .global \name
\name:  sldi    3, 3, 3
        addis   3, 3, 1f@ha
        addi    3, 3, 1f@l
        mtctr   3
        bctr
        .set    address, 0
1:      .rept   1024
        \instruction
        blr
        .set    address, address + 1
        .endr
        .endm

        for_each_address read_register, mfspr 3, address
        for_each_address write_register, mtspr address, 4
