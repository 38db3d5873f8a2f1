/* Each version's calls and argument layouts. */
#include "state.h"

#define RETFL_EINVAL BIT(30)
#define RETFL_ALL    (BIT(31) | BIT(30) | BIT(29))

typedef int register_operation(struct context *context, struct reg *reg);

/* Byte offsets within a register element; 0 where it has no such field. */
struct layout {
    size_t size, value, long_reset, short_reset, last_reset, switch_count;
    size_t reset_pmds, sample_pmds, random_mask, random_seed;
};

static const struct layout pmc_v2 = { .size = 48, .value = 8 };
static const struct layout pmd_v2 = { 176, 8, 16, 24, 32, 40, 48, 88, 136, 144 };
static const struct layout plain_v3 = { .size = 16, .value = 8 };
static const struct layout attr_v3 = { 208, 8, 16, 24, 136, 120, 80, 40, 32, 0 };
static const struct layout reg_v20 = { 160, 8, 24, 32, 88, 0, 40, 96, 80, 72 };

static uint64_t field(const void *element, size_t offset, size_t size)
{
    return offset ? get(element, offset, size) : 0;
}

static struct reg decode(const void *element, const struct layout *layout)
{
    bool v20 = layout == &reg_v20;

    return (struct reg){
        .number = get(element, 0, v20 ? 4 : 2),
        .set = v20 ? 0 : get(element, 2, 2),
        .flags = (v20 ? get(element, 16, 8) : get(element, 4, 4)) & ~RETFL_ALL,
        .value = field(element, layout->value, 8),
        .long_reset = field(element, layout->long_reset, 8),
        .short_reset = field(element, layout->short_reset, 8),
        .switch_count = field(element, layout->switch_count, 8),
        .reset_pmds = field(element, layout->reset_pmds, 8),
        .sample_pmds = field(element, layout->sample_pmds, 8),
        .random_mask = field(element, layout->random_mask, 8),
        .random_seed = field(element, layout->random_seed, v20 ? 8 : 4),
    };
}

static int check_vector(const struct context *context, const void *vector, long count, size_t size)
{
    if (count < 0)
        return -EINVAL;
    if (!context)
        return -EBADF;
    if ((size_t)count * size > PAGE)
        return -E2BIG;
    return count && !vector ? -EFAULT : 0;
}

static int each_register(struct context *context, char *vector, long count,
                         const struct layout *layout, register_operation *operation)
{
    int result = check_vector(context, vector, count, layout->size);

    if (result == 0)
        result = check_access(context);
    for (long i = 0; result == 0 && i < count; i++) {
        char *element = vector + (size_t)i * layout->size;
        struct reg reg = decode(element, layout);

        result = operation(context, &reg);
        if (sim.version == 220 || (result && sim.version > 220 && sim.version <= 260))
            put(element, 4, 4, reg.flags | (result ? RETFL_EINVAL : 0));
        if (result || operation != read_pmd)
            continue;
        put(element, layout->value, 8, reg.value);
        if (layout->last_reset)
            put(element, layout->last_reset, 8, reg.last_reset);
        if (layout->switch_count)
            put(element, layout->switch_count, 8, reg.switch_count);
    }
    return result;
}

/* v2.0 takes the sampling attributes with the PMC, and leaves them alone when the PMD is written.
 */
static void copy_v20_attributes(struct reg *to, const struct reg *from)
{
    to->flags = from->flags;
    to->sample_pmds = from->sample_pmds;
    to->reset_pmds = from->reset_pmds;
}

static int take_pmc(struct context *context, struct reg *reg)
{
    struct reg bare = { .number = reg->number, .value = reg->value };
    int result;

    if (sim.version != 200)
        return write_pmc(context, reg);
    result = reg->number < REGISTERS ? write_pmc(context, &bare) : -EINVAL;
    if (result == 0) {
        copy_v20_attributes(&context->active->pmds[reg->number], reg);
        context->active->readable |= BIT(reg->number);
    }
    return result;
}

static int take_pmd(struct context *context, struct reg *reg)
{
    if (sim.version == 200 && reg->number < REGISTERS)
        copy_v20_attributes(reg, &context->active->pmds[reg->number]);
    return write_pmd(context, reg);
}

typedef int set_operation(struct context *context, char *element);

static int each_set(struct context *context, char *vector, long count, size_t size,
                    set_operation *operation)
{
    int result = check_vector(context, vector, count, size);

    for (long i = 0; result == 0 && i < count; i++)
        result = operation(context, vector + (size_t)i * size);
    return result;
}

static int take_description(struct context *context, char *element)
{
    uint64_t timeout = get(element, 8, 8);

    if (sim.version == 220) {
        timeout = (get(element, 8, 4) * 1000 + SIM_TICK_NS - 1) / SIM_TICK_NS * SIM_TICK_NS;
        put(element, 8, 4, timeout / 1000);
    }
    return create_set(context, (unsigned)get(element, 0, 2), (unsigned)get(element, 4, 4), timeout);
}

/* That an id above all others succeeds is a defect. */
static int answer_unknown_set(struct context *context, uint64_t id)
{
    for (size_t i = 0; i < MAX_SETS; i++) {
        if (context->sets[i].exists && context->sets[i].id > id)
            return -EINVAL;
    }
    return 0;
}

static int give_set_info(struct context *context, char *element)
{
    const struct set *set = find_set(context, get(element, 0, 2));
    size_t runs = sim.version == 250 ? 40 : 48;
    size_t pmcs = sim.version < 250 ? 80 : 72;

    if (sim.kernel.set_info_error)
        return -sim.kernel.set_info_error;
    if (!set)
        return answer_unknown_set(context, get(element, 0, 2));
    put(element, 8, 8, set->overflowed);
    put(element, runs, 8, set->runs);
    if (sim.version == 220)
        put(element, 56, 4, set->time_left / 1000);
    else
        put(element, runs + 8, 8, set->time_left);
    put(element, runs + 16, 8, set->duration);
    if (sim.version >= 300)
        return 0;
    put(element, 4, 4, set->flags);
    put(element, pmcs, 8, available_pmcs());
    put(element, pmcs + 40, 8, available_pmds());
    return 0;
}

static int take_deletion(struct context *context, char *element)
{
    return delete_set(context, get(element, 0, 2));
}

/* The defect: the size of the information block is copied, but descriptions are stepped through. */
static int delete_sets(struct context *context, char *vector, long count, size_t info_size)
{
    int result = check_vector(context, vector, count, info_size);
    volatile char *touched = vector;

    for (size_t i = 0; result == 0 && i < (size_t)count * info_size; i++) {
        char byte = touched[i];

        if (sim.version == 220)
            touched[i] = byte;
    }
    return result ? result : each_set(context, vector, count, 64, take_deletion);
}

static const char *format_with_uuid(const char *uuid)
{
    static const char none[16];
    const char *plain = sim.version == 200
                            ? "\x4d\x72\xbe\xc0\x06\x64\x41\x43\x82\xb4\xd3\xfd\x27\x24\x3c\x97"
                            : "\xd1\x39\xb2\x9e\x62\xe8\x40\xe4\xb4\x02\x73\x07\x87\x92\xe9\x37";

    if (memcmp(uuid, none, 16) == 0)
        return NULL;
    if (memcmp(uuid, "\x36\xbe\x97\x94\x1f\xbf\x41\xdf\xb4\x63\x10\x62\xeb\x72\x9b\xad", 16) == 0)
        return "pebs64";
    return memcmp(uuid, plain, 16) == 0 ? "default" : "unknown";
}

static long create_v22(char *block, const void *arg, size_t arg_size)
{
    char copy[128];
    int fd;

    memcpy(copy, block, sizeof copy);
    fd = create_context((unsigned)get(copy, 16, 4), format_with_uuid(copy), arg, arg_size);
    if (fd < 0)
        return fd;
    put(copy, 20, 4, (uint64_t)fd);
    put(copy, 24, 8, find_context(fd)->buffer.size);
    memcpy(block, copy, sizeof copy);
    return 0;
}

static long create_v2(const long *args)
{
    char *block = pointer((uintptr_t)args[0]);

    if (!block)
        return -EFAULT;
    if (sim.version == 220)
        return create_v22(block, pointer((uintptr_t)args[1]), (size_t)args[2]);
    return create_context((unsigned)get(block, 0, 4), pointer((uintptr_t)args[1]),
                          pointer((uintptr_t)args[2]), (size_t)args[3]);
}

static int load_as_told(struct context *context, const void *load)
{
    return load ? load_context(context, (int)get(load, 0, 4), get(load, 4, 2)) : -EFAULT;
}

long call_v2(long offset, const long *args)
{
    struct context *context = find_context((int)args[0]);
    size_t info_size = sim.version < 260 ? 192 : 200;
    char *arg = pointer((uintptr_t)args[1]);
    long count = (int)args[2];

    if (offset == 0)
        return create_v2(args);
    if (!context)
        return -EBADF;
    /* clang-format off */
    switch (offset) {
    case 1:  return each_register(context, arg, count, &pmc_v2, take_pmc);
    case 2:  return each_register(context, arg, count, &pmd_v2, take_pmd);
    case 3:  return each_register(context, arg, count, &pmd_v2, read_pmd);
    case 4:  return load_as_told(context, arg);
    case 5:  return start_context(context, arg);
    case 6:  return stop_context(context);
    case 7:  return restart_context(context);
    case 8:  return each_set(context, arg, count, 64, take_description);
    case 9:  return each_set(context, arg, count, info_size, give_set_info);
    case 10: return delete_sets(context, arg, count, info_size);
    default: return unload_context(context);
    }
    /* clang-format on */
}

/* The request codes are those of x86. */
long call_device(unsigned long request, const void *block)
{
    long number = (long)(request & 0xff);
    long args[4] = { 0 };

    if (request == 0x40200000) {
        for (size_t i = 0; i < COUNT(args); i++)
            args[i] = (long)get(block, 8 * i, 8);
    } else if (request == 0x40100004 || request == 0x40100005) {
        args[0] = (int)get(block, 8, 4);
        args[1] = (long)get(block, 0, 8);
    } else if (request == 0x40080006 || request == 0x40080007 || request == 0x4008000b) {
        args[0] = (int)get(block, 0, 4);
    } else if ((request >= 0x40100001 && request <= 0x40100003) ||
               (request >= 0x40100008 && request <= 0x4010000a)) {
        args[0] = (int)get(block, 0, 4);
        args[1] = (long)get(block, 8, 8);
        args[2] = (int)get(block, 4, 4);
    } else {
        return -EINVAL;
    }
    return call_v2(number, args);
}

static long create_v3(const long *args)
{
    unsigned flags = (unsigned)args[0];
    char *info = pointer((uintptr_t)args[1]);
    int fd;

    if (flags && sim.kernel.minimal)
        return -EINVAL;
    fd = create_context(flags, flags & FL_FORMAT ? pointer((uintptr_t)args[2]) : NULL,
                        pointer((uintptr_t)args[3]), (size_t)args[4]);
    if (fd >= 0 && info) {
        memset(info, 0, 112);
        put(info, 0, 8, available_pmcs());
        put(info, 40, 8, available_pmds());
    }
    return fd;
}

/* -1, which every vector call refuses, unless size is a whole number of elements. */
static long elements(long size, size_t element_size)
{
    return size > 0 && (size_t)size % element_size == 0 ? size / (long)element_size : -1;
}

static int transfer_v3(struct context *context, bool reading, long type, char *vector, long size)
{
    const struct layout *layout = type == 3 ? &attr_v3 : &plain_v3;
    register_operation *writer = type == 2 ? take_pmc : take_pmd;

    if (type < 1 || type > (sim.kernel.minimal ? 2 : 3) || (reading && type == 2))
        return -EINVAL;
    return each_register(context, vector, elements(size, layout->size), layout,
                         reading ? read_pmd : writer);
}

static int set_state_v3(struct context *context, long state)
{
    if (state == 1)
        return start_context(context, NULL);
    if (state == 2)
        return stop_context(context);
    return state == 3 && !sim.kernel.minimal ? restart_context(context) : -EINVAL;
}

long call_v3(long offset, const long *args)
{
    struct context *context = find_context((int)args[0]);
    char *sets = pointer((uintptr_t)args[2]);

    if (offset == 0)
        return create_v3(args);
    if (args[1])
        return -EINVAL;
    if (!context)
        return -EBADF;
    switch (offset) {
    case 1:
    case 2:
        return transfer_v3(context, offset == 2, args[2], pointer((uintptr_t)args[3]), args[4]);
    case 3:
        return args[2] == -1 ? unload_context(context) : load_context(context, (int)args[2], 0);
    case 4:
        return set_state_v3(context, args[2]);
    case 5:
        return each_set(context, sets, elements(args[3], 64), 64, take_description);
    default:
        return each_set(context, sets, elements(args[3], 104), 104, give_set_info);
    }
}

static long create_v20(char *block)
{
    int fd = create_context((unsigned)get(block, 16, 8), format_with_uuid(block), block + 128, 32);

    if (fd < 0)
        return fd;
    put(block, 28, 4, (uint64_t)fd);
    put(block, 32, 8, (uintptr_t)find_context(fd)->buffer.bytes);
    return 0;
}

static int write_debug_registers(struct context *context, const char *vector, long count,
                                 unsigned first)
{
    for (long i = 0; i < count; i++) {
        uint64_t number = get(vector, (size_t)i * 32, 4);

        if (number >= 8)
            return -EINVAL;
        context->debug_registers[first + number] = get(vector, (size_t)i * 32 + 8, 8);
    }
    return 0;
}

/* -1 for a command that takes a vector. */
static long count_for_v20(long command)
{
    if (command == 8 || command == 12 || command == 16)
        return 1;
    return command <= 3 || command >= 32 ? -1 : 0;
}

long call_v20(const long *args)
{
    struct context *context = find_context((int)args[0]);
    char *arg = pointer((uintptr_t)args[2]);
    long command = args[1];
    long count = args[3];

    if (count_for_v20(command) < 0 ? count < 1 : count != count_for_v20(command))
        return -EINVAL;
    if (command == 8)
        return create_v20(arg);
    if (command == 12) {
        put(arg, 0, 4, 0x20000);
        return 0;
    }
    if (!context)
        return -EBADF;
    /* clang-format off */
    switch (command) {
    case 1:  return each_register(context, arg, count, &reg_v20, take_pmc);
    case 2:  return each_register(context, arg, count, &reg_v20, take_pmd);
    case 3:  return each_register(context, arg, count, &reg_v20, read_pmd);
    case 4:  return stop_context(context);
    case 5:  return start_context(context, NULL);
    case 10: return restart_context(context);
    case 16: return load_as_told(context, arg);
    case 17: return unload_context(context);
    case 32: return write_debug_registers(context, arg, count, 0);
    case 33: return write_debug_registers(context, arg, count, 8);
    default: return -EINVAL;
    }
    /* clang-format on */
}
