/* QEMU's RISC-V machine "virt", which enters an image in machine mode. */
        .option norvc
        .option norelax
        .section .text.start, "ax"
        .global start
start:  lla     sp, stack_top
        li      t0, -1
        csrw    mcountinhibit, t0
        csrw    pmpaddr0, t0            /* Open all memory to the lower modes. */
        csrwi   pmpcfg0, 0x1f
        li      t0, 0x81000000          /* the next page that nothing has touched */
        csrw    mscratch, t0
        call    main
        li      t0, 0x100000            /* Switch off. */
        li      t1, 0x5555
        sw      t1, (t0)
        j       .

        .global put_char
put_char:
        li      t0, 0x10000000
        sb      a0, (t0)
        ret

        .global run_loop
run_loop:
        lla     t0, 3f
        csrw    mtvec, t0
        lla     t0, 1f
        csrw    mepc, t0
        slli    a1, a1, 11              /* mstatus.MPP */
        csrw    mstatus, a1
        li      t0, 100000
        mul     t0, t0, a0
        li      t1, 4096
        li      t2, 10 * 4096
        mul     t2, t2, a0
        csrr    t3, mscratch
        add     t2, t2, t3
        csrw    mscratch, t2
        mret
1:      addi    t0, t0, -1
        bnez    t0, 1b
2:      ld      t0, (t3)
        add     t3, t3, t1
        bne     t3, t2, 2b
        ecall
3:      sfence.vma                      /* The image then has the same misses after each loop. */
        ret

/* An instruction holds its register's address, so there are two for each address. */
        .macro  for_each_address name, instruction:vararg
        .global \name
\name:  lla     t0, 1f
        slli    a0, a0, 3
        add     t0, t0, a0
        jr      t0
        .set    address, 0
1:      .rept   4096
        \instruction
        ret
        .set    address, address + 1
        .endr
        .endm

        for_each_address read_register, csrr a0, address
        for_each_address write_register, csrw address, a1
