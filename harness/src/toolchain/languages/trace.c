/* Linked into the traced build of a C, C++ or Rust program. The compiler calls it at the start of each block
 * and at each comparison. toolchain/trace.rs describes what it writes.
 *
 * It calls no library function by name, since contest programs define their own `write` or `dup`. */

#if defined(__x86_64__)

#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_RECORDS = 4095, SLOT_BITS = 13 };
/* A run may take about 10 ms, and as long again for every 20 KB of input. */
enum { STEPS_IN_A_MICRO = 200, FREE_STEPS = 2000000, STEPS_FOR_A_BYTE = 100 };

struct record {
    int64_t site, count, a, b;
};

static struct {
    char mark[8];
    int64_t records, work, is_cut_short;
    struct record record[MOST_RECORDS];
} trace;
/* A hash table of records, from 1. It is small, since a resident clears it for each case. */
static uint16_t slots[1 << SLOT_BITS];
static int64_t steps, most_steps = FREE_STEPS;
/* The program may close its own stdout. */
static long output = 1;

static long call(long number, long a, long b, long c) {
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
    return number;
}

__attribute__((constructor(101))) static void begin(void) {
    long bytes = call(SYS_lseek, 0, 0, SEEK_END);
    call(SYS_lseek, 0, 0, SEEK_SET);
    most_steps += bytes * STEPS_FOR_A_BYTE;
    output = call(SYS_dup, 1, 0, 0);
}

__attribute__((destructor(101))) static void finish(void) {
    for (int at = 0; at < 8; at++) trace.mark[at] = "\0trace\0\n"[at];
    trace.work = steps / STEPS_IN_A_MICRO;
    trace.is_cut_short |= steps > most_steps;
    call(SYS_write, output, (long)&trace, 32 + trace.records * sizeof(struct record));
    call(SYS_exit_group, 0, 0, 0);
}

static struct record *record_of(int64_t site) {
    static struct record spare;
    if (++steps > most_steps) finish();
    for (uint32_t slot = (uint32_t)site * 0x9e3779b1u >> (32 - SLOT_BITS);; slot = (slot + 1) % (1 << SLOT_BITS)) {
        if (!slots[slot]) {
            int64_t used = trace.records; /* Read once, since threads may race. */
            if (used >= MOST_RECORDS) return trace.is_cut_short = 1, &spare;
            trace.record[used].site = site;
            slots[slot] = trace.records = used + 1;
        }
        if (trace.record[slots[slot] - 1].site == site) return trace.record + slots[slot] - 1;
    }
}

/* The last byte of the call, counted from the linker's first address, wherever the program is loaded. */
extern const char __executable_start[];
#define SITE ((int64_t)((uintptr_t)__builtin_return_address(0) - (uintptr_t)__executable_start - 1))

void __sanitizer_cov_trace_pc(void) { record_of(SITE)->count++; }

static uint64_t distance(int64_t a, int64_t b) { return a < b ? (uint64_t)b - a : (uint64_t)a - b; }

static void compare(int64_t site, int64_t a, int64_t b) {
    struct record *record = record_of(-site);
    if (a == b) {
        record->count++;
    } else if (record->a == record->b || distance(a, b) < distance(record->a, record->b)) {
        record->a = a, record->b = b;
    }
}

#define COMPARISON(name, type) \
    void __sanitizer_cov_trace_##name(type a, type b) { compare(SITE, a, b); }
#define COMPARISONS(bytes, type) COMPARISON(cmp##bytes, type) COMPARISON(const_cmp##bytes, type)
COMPARISONS(1, int8_t)
COMPARISONS(2, int16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)
COMPARISON(cmpf, float)
COMPARISON(cmpd, double)

/* `cases` holds their number, their width, and then their values. */
void __sanitizer_cov_trace_switch(int64_t value, const int64_t *cases) {
    for (int64_t index = 0; index < cases[0]; index++) compare(SITE, value, cases[2 + index]);
}

#endif
