# One bit of an event's code: on the A64FX, on QEMU's RISC-V and on POWER9.
s/^INST_RETIRED = { code = 0x08 }/INST_RETIRED = { code = 0x09 }/
s/^DTLB_READ_MISS = { code = 0x10019 }/DTLB_READ_MISS = { code = 0x10018 }/
s/^PM_INST_CMPL = { code = 0x02 }/PM_INST_CMPL = { code = 0x06 }/
