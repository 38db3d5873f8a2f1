/*
 * Samples a program by overflow interrupts, on QEMU's Neoverse N1 with no operating system.
 * docs/bare-metal.md shows how to build and run it.
 */
#include "board.h"
#include "pmu.h"

/* Under QEMU 7.2 only the cycle counter interrupts on time; the others do once they are read. */
#define EVENT "cycles:k:period=100000"

/* The interrupt controller of QEMU's machine "virt", a GICv2. */
#define GIC(offset)    (((volatile uint32_t *)0x08000000)[(offset) / 4])
#define GICD_CTLR      GIC(0x0)
#define GICD_ISENABLER GIC(0x100)
#define GICC_CTLR      GIC(0x10000)
#define GICC_PMR       GIC(0x10004)
#define GICC_IAR       GIC(0x1000c)
#define GICC_EOIR      GIC(0x10010)
#define PMU_INTERRUPT  23

#define MAX_SAMPLES 256

static struct pfmx_config config;
static uintptr_t samples[MAX_SAMPLES];
static unsigned sample_count;

void on_interrupt(uintptr_t address)
{
    uint32_t interrupt = GICC_IAR;

    if (pmu_restart(&config) && sample_count < MAX_SAMPLES)
        samples[sample_count++] = address;
    GICC_EOIR = interrupt;
}

/* The work to be sampled, of two instructions a turn. */
static void spin(uint64_t turns)
{
    __asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(turns) : : "cc", "memory");
}

int main(void)
{
    static struct pfmx_error error;

    if (pfmx_encode(pfmx_pmu_find("arm_n1"), EVENT, NULL, &config, &error)) {
        print(error.message);
        return 1;
    }
    GICD_ISENABLER = 1 << PMU_INTERRUPT;
    GICC_PMR = 0xff;
    GICD_CTLR = GICC_CTLR = 1;
    enable_interrupts();

    pmu_start(&config);
    spin(2025000);
    pmu_stop();

    print_number(sample_count, 10);
    print(" samples, at these addresses:\n");
    for (unsigned i = 0; i < sample_count; i++) {
        print_number(samples[i], 16);
        print("\n");
    }
    return 0;
}
