/* Linked into C, C++ and Rust programs. When the harness asks, it runs many cases in this one process.
 * Otherwise it does nothing. exec/resident/batch.rs describes the descriptors and the shared memory.
 *
 * Before the program's own initialisers, it copies the private memory and the registers. A seccomp filter
 * then turns the program's exit into a signal, whose handler collects the output, puts the copy back,
 * unmaps whatever is new, and jumps to the start again. The harness's own filter ends the process at any
 * call that this could not undo.
 *
 * It calls no library function by name, since contest programs define their own `read`, `time` or `link`. */

#if defined(__x86_64__)

#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum { SOCKET = 100, SHARED, INPUT, STDIN, STDOUT, STDERR };
enum { SHARED_BYTES = 2 << 20, ORDERS = 64, REPLIES = 512 << 10, BATCH_NANOS = 10000000 };
enum { PAGE = 4096, MOST_SPANS = 256, MOST_COPIED = 4 << 20, RANDOM_BYTES = 16 };
/* Copying this many pages costs less than having the kernel drop them and fault a few back. */
enum { SHORTEST_DROPPED = 48 };
/* And copying this many costs less than asking which of them were touched. */
enum { SHORTEST_ASKED = 4 };

struct header {
    uint64_t ordered, finished, replies_end, peak_memory;
};
struct order {
    uint32_t arguments, input;
};
struct case_reply {
    uint32_t code, cpu_micros, out, err;
};

struct span {
    enum { COPY, COPY_IF_TOUCHED, DROP, UNMAP, UNMAP_BELOW_STACK } how;
    char *start;
    size_t len;
};

/* In a shared mapping, so that it is no part of what is copied. */
static struct state {
    char signal_stack[1 << 16];
    void *registers[5];
    /* The case has made a call that may have changed its descriptors or its mappings. */
    int is_untidy;
    int argc;
    char **argv;
    char *shared, *order, *heap_end, *random_bytes;
    int64_t case_began, batch_began;
    size_t spans;
    struct span span[MOST_SPANS];
    char maps[1 << 15];
    char copies[MOST_COPIED];
} *state;

/* Our own calls all go through this one instruction, which our filter lets pass. */
long judge_call(long a, long b, long c, long d, long e, long f, long number);
void judge_call_returns(void), judge_signal_returns(void);
__asm__(".text\n"
        "judge_call: mov %rcx, %r10; mov 8(%rsp), %rax; syscall\n"
        "judge_call_returns: ret\n"
        "judge_signal_returns: mov $15, %eax; syscall\n");
#define CALL(name, ...) CALL_WITH(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_WITH(number, a, b, c, d, e, f, ...) \
    judge_call((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), number)

static void require(long holds) {
    if (!holds) CALL(exit_group, 1);
}

static void copy(void *to, const void *from, size_t len) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(len) : : "memory");
}

static int64_t cpu_nanos(void) {
    struct timespec now = {0};
    CALL(clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void plan(int how, char *start, char *end) {
    struct span *last = state->span + state->spans - 1;
    if (state->spans && (int)last->how == how && last->start + last->len == start) {
        last->len += end - start;
    } else if (start < end) {
        require(state->spans < MOST_SPANS);
        state->span[state->spans++] = (struct span){how, start, end - start};
    }
}

/* Pages that were never touched need no copy: dropping them brings back their zeros or their file. */
static void plan_writable(char *start, char *end, long pagemap) {
    uint64_t entries[512] = {0};
    char *untouched = start;
    for (size_t page = 0; page <= (size_t)(end - start) / PAGE; page++) {
        char *at = start + page * PAGE;
        if (page % 512 == 0) require(CALL(pread64, pagemap, entries, sizeof entries, (uintptr_t)at / PAGE * 8) > 0);
        if (at < end && !(entries[page % 512] >> 62)) continue; /* Neither present nor swapped. */
        long pages = (at - untouched) / PAGE;
        plan(pages < SHORTEST_ASKED ? COPY : pages < SHORTEST_DROPPED ? COPY_IF_TOUCHED : DROP, untouched, at);
        if (at < end) plan(COPY, at, at + PAGE);
        untouched = at + PAGE;
    }
    CALL(madvise, start, end - start, MADV_NOHUGEPAGE);
}

static char *address_at(char **text) {
    uintptr_t address = 0;
    for (char digit; (digit = *(*text)++) >= '0';) address = address * 16 + (digit & 15) + (digit > '9') * 9;
    return (char *)address;
}

/* Each line of the map starts as "00400000-00401000 rw-p". */
static void plan_reset(void) {
    long maps = CALL(open, "/proc/self/maps", O_RDONLY), pagemap = CALL(open, "/proc/self/pagemap", O_RDONLY);
    char *end = state->maps, *mapped = NULL;
    for (long count; (count = CALL(read, maps, end, state->maps + sizeof state->maps - end)) > 0;) end += count;
    require(end > state->maps && end < state->maps + sizeof state->maps);
    for (char *line = state->maps; line < end;) {
        char *start = address_at(&line), *stop = address_at(&line);
        if ((intptr_t)start < 0) break; /* The kernel's own page. */
        require(stop - start < INT64_C(16) << 30); /* A sanitizer's shadow. */
        int is_stack = start <= (char *)state->argv && (char *)state->argv < stop; /* It grows with no call. */
        if (mapped) plan(is_stack ? UNMAP_BELOW_STACK : UNMAP, mapped, start);
        if (line[1] == 'w' && line[3] == 'p') plan_writable(start, stop, pagemap);
        mapped = stop;
        while (*line++ != '\n') continue;
    }
    state->heap_end = (char *)CALL(brk, 0);
}

static void take_copies(void) {
    char *kept = state->copies;
    for (struct span *span = state->span; span < state->span + state->spans; span++) {
        if (span->how != COPY && span->how != COPY_IF_TOUCHED) continue;
        require(kept + span->len <= state->copies + MOST_COPIED);
        copy(kept, span->start, span->len);
        kept += span->len;
        if (span->how == COPY_IF_TOUCHED) CALL(madvise, span->start, span->len, MADV_DONTNEED); /* Reading was a touch. */
    }
}

/* Most of the heap and the stack is never used, and asking the kernel costs less than copying it. */
static void copy_touched(char *start, const char *kept, size_t pages) {
    unsigned char is_in_memory[MOST_COPIED / PAGE];
    require(CALL(mincore, start, pages * PAGE, is_in_memory) == 0);
    for (size_t page = 0; page < pages; page++) {
        if (is_in_memory[page] & 1) copy(start + page * PAGE, kept + page * PAGE, PAGE);
    }
}

static void reset_memory(void) {
    const char *kept = state->copies;
    if (state->is_untidy) CALL(brk, state->heap_end);
    for (struct span *span = state->span; span < state->span + state->spans; span++) {
        if (span->how == UNMAP_BELOW_STACK || (span->how == UNMAP && state->is_untidy)) CALL(munmap, span->start, span->len);
        if (span->how == DROP) CALL(madvise, span->start, span->len, MADV_DONTNEED);
        if (span->how == COPY) copy(span->start, kept, span->len);
        if (span->how == COPY_IF_TOUCHED) copy_touched(span->start, kept, span->len / PAGE);
        if (span->how == COPY || span->how == COPY_IF_TOUCHED) kept += span->len;
    }
}

/* Moves what was written to `file` into the reply. Its length fills the room if it did not fit. */
static uint32_t take_written(int file, char **end) {
    long len = CALL(pread64, file, *end, state->shared + SHARED_BYTES - *end, 0);
    require(len >= 0);
    if (len) CALL(ftruncate, file, 0), CALL(lseek, file, 0, SEEK_SET);
    *end += len;
    return len;
}

/* Tells whether the batch may go on. */
static int finish_case(int code) {
    struct header *header = (struct header *)state->shared;
    int64_t now = cpu_nanos();
    char *start = state->shared + header->replies_end, *end = start + sizeof(struct case_reply);
    struct case_reply reply = {.code = code & 255, .cpu_micros = (now - state->case_began) / 1000};
    reply.out = take_written(STDOUT, &end);
    reply.err = take_written(STDERR, &end);
    if (end + sizeof reply >= state->shared + SHARED_BYTES) return 0;
    copy(start, &reply, sizeof reply);
    header->replies_end = end - state->shared;
    __atomic_add_fetch(&header->finished, 1, __ATOMIC_RELEASE);
    return header->finished < header->ordered && now - state->batch_began < BATCH_NANOS;
}

static void await_batch(void) {
    struct rusage usage = {0};
    char signal = 0;
    CALL(getrusage, RUSAGE_SELF, &usage);
    ((struct header *)state->shared)->peak_memory = usage.ru_maxrss * 1024;
    require(CALL(write, SOCKET, &signal, 1) == 1 && CALL(read, SOCKET, &signal, 1) == 1);
    state->order = state->shared + ORDERS;
    state->batch_began = cpu_nanos();
}

static void start_case(void) {
    struct order order = {0};
    copy(&order, state->order, sizeof order);
    char *word = state->order + sizeof order, *input = word + order.arguments;
    for (int index = 1; index < state->argc && word < input; index++) {
        state->argv[index] = word;
        while (*word++) continue;
    }
    require(CALL(pwrite64, INPUT, input, order.input, 0) == order.input);
    CALL(ftruncate, INPUT, order.input), CALL(lseek, STDIN, 0, SEEK_SET);
    if (state->is_untidy) {
        require(CALL(close_range, 3, SOCKET - 1) == 0);
        for (int stream = 0; stream < 3; stream++) CALL(dup2, STDIN + stream, stream);
        state->is_untidy = 0;
    }
    if (state->random_bytes) CALL(getrandom, state->random_bytes, RANDOM_BYTES);
    state->order = input + order.input;
    state->case_began = cpu_nanos();
}

static int starts_with(const char *text, const char *start) {
    while (*start && *start == *text) start++, text++;
    return !*start;
}

static void on_trapped_call(int signal, siginfo_t *call, void *context) {
    (void)signal;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RAX] = 0;
    if (call->si_syscall == SYS_clock_gettime) {
        int64_t used = cpu_nanos() - state->case_began;
        *(struct timespec *)registers[REG_RSI] = (struct timespec){used / 1000000000, used % 1000000000};
    } else if (call->si_syscall == SYS_rt_sigaction || call->si_syscall == SYS_rt_sigprocmask) {
        /* Handlers and masks are only pretended. A signal then ends the process, and a fork takes the case. */
        uint64_t *old = (uint64_t *)registers[REG_RDX];
        if (old) old[0] = 0;
    } else if (call->si_syscall == SYS_openat && starts_with((char *)registers[REG_RSI], "/proc/self/maps")) {
        /* Rust reads it at every start, only to word a stack overflow, and that costs more than a case. */
        registers[REG_RAX] = -ENOENT;
    } else if (call->si_syscall != SYS_exit_group) {
        state->is_untidy = 1;
        registers[REG_RAX] = judge_call(registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10],
                                        registers[REG_R8], registers[REG_R9], call->si_syscall);
    } else {
        int is_first = !state->spans;
        if (is_first) plan_reset(), take_copies();
        int goes_on = !is_first && finish_case(registers[REG_RDI]);
        reset_memory();
        if (!goes_on) await_batch();
        start_case();
        __builtin_longjmp(state->registers, 1);
    }
}

static void trap_exits(void) {
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define SKIP_IF(value, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), then, otherwise)
#define ANSWER(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define IF_CALL(name, action) SKIP_IF(SYS_##name, 0, 1), ANSWER(action)
    struct sock_filter steps[] = {
        LOAD(instruction_pointer), SKIP_IF((uintptr_t)judge_call_returns, 0, 1), ANSWER(ALLOW),
        LOAD(nr),
        /* These need no tidying after them. */
        IF_CALL(read, ALLOW), IF_CALL(write, ALLOW), IF_CALL(lseek, ALLOW), IF_CALL(newfstatat, ALLOW),
        IF_CALL(fstat, ALLOW), IF_CALL(statx, ALLOW), IF_CALL(futex, ALLOW), IF_CALL(poll, ALLOW),
        IF_CALL(writev, ALLOW), IF_CALL(getrandom, ALLOW), IF_CALL(gettid, ALLOW), IF_CALL(rt_sigreturn, ALLOW),
        IF_CALL(sigaltstack, ERRNO), /* With error 0: a success that does nothing. */
        IF_CALL(clone, KILL_PROCESS), IF_CALL(getrusage, KILL_PROCESS), IF_CALL(times, KILL_PROCESS),
        /* `clock()` must start from zero in each case. */
        SKIP_IF(SYS_clock_gettime, 0, 4), LOAD(args[0]),
        SKIP_IF(CLOCK_PROCESS_CPUTIME_ID, 2, 0), SKIP_IF(CLOCK_THREAD_CPUTIME_ID, 1, 0), ANSWER(ALLOW),
        ANSWER(TRAP),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    const stack_t stack = {.ss_sp = state->signal_stack, .ss_size = sizeof state->signal_stack};
    const uint64_t has_restorer = 0x04000000;
    const uint64_t action[4] = {(uintptr_t)on_trapped_call, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | has_restorer,
                                (uintptr_t)judge_signal_returns, 0};
    require(CALL(sigaltstack, &stack) == 0 && CALL(rt_sigaction, SIGSYS, action, NULL, 8) == 0);
    require(CALL(prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

/* The bytes that the kernel draws for each new process, and that some programs take as a seed.
 * It lists them on the stack, after the arguments and the environment. */
static char *find_random_bytes(int argc, char **argv) {
    char **word = argv + argc + 1;
    while (*word) word++;
    while (!*word) word++; /* Each variable that was removed has left one more null. */
    for (Elf64_auxv_t *entry = (Elf64_auxv_t *)word; entry->a_type != AT_NULL; entry++) {
        if (entry->a_type == AT_RANDOM) return (char *)entry->a_un.a_val;
    }
    return NULL;
}

/* Returns once for each case. */
static void reside(int argc, char **argv, char **variables) {
    char **ours = variables;
    while (*ours && !starts_with(*ours, "JUDGE_RESIDENT=")) ours++;
    if (!*ours) return;
    while ((ours[0] = ours[1])) ours++;

    const int access = PROT_READ | PROT_WRITE;
    state = (struct state *)CALL(mmap, NULL, sizeof *state, access, MAP_SHARED | MAP_ANONYMOUS, -1);
    require((intptr_t)state > 0);
    state->shared = (char *)CALL(mmap, NULL, SHARED_BYTES, access, MAP_SHARED, SHARED);
    require((intptr_t)state->shared > 0);
    state->argc = argc, state->argv = argv, state->is_untidy = 1;
    state->random_bytes = find_random_bytes(argc, argv);
    trap_exits();
    /* A first exit has the copy taken, from the handler's own stack. */
    if (!__builtin_setjmp(state->registers)) __asm__ volatile("syscall" : : "a"(SYS_exit_group) : "rcx", "r11", "memory");
}

/* Only glibc shows an initialiser these arguments. Programs may use priorities from 101 up. */
#ifdef __GLIBC__
__attribute__((used, section(".init_array.00100"))) static void (*const resident_entry)(int, char **, char **) = reside;
#endif

#endif
