/* Linked into C, C++ and Rust programs. When the harness asks, it stops the program before any of its
 * own initialisers and forks it once for each case. Otherwise it does nothing.
 *
 * It goes through syscall() because contest programs often define their own `read` and `write`. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdint.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The layout of `Exit` in exec/wire.rs. */
struct reply {
    int64_t status, cpu_micros, memory_bytes, trouble;
};

static int64_t micros(struct timeval time) { return time.tv_sec * INT64_C(1000000) + time.tv_usec; }

static struct reply outcome_of(pid_t child) {
    int status = 0;
    struct rusage usage;
    if (syscall(SYS_wait4, child, &status, 0, &usage) != child) _exit(1);
    /* Orphans come to us, so having any child means that the run left one behind. */
    int left_children = syscall(SYS_wait4, -1, NULL, WNOHANG, NULL) != -1;
    return (struct reply){status, micros(usage.ru_utime) + micros(usage.ru_stime),
                          usage.ru_maxrss * INT64_C(1024), left_children};
}

/* An order is a count, and then that many strings. They take the place of the last arguments. */
static void take_arguments(char *order, int argc, char **argv) {
    char *word = order + 1;
    for (int index = argc - order[0]; index < argc; index++) {
        argv[index] = word;
        while (*word++) continue;
    }
}

static void serve(int argc, char **argv) {
    const char *number = getenv("JUDGE_FORK_SERVER");
    if (!number) return;
    long harness = strtol(number, NULL, 10);
    unsetenv("JUDGE_FORK_SERVER");

    struct reply reply = {0};
    static char order[4096];
    while (syscall(SYS_write, harness, &reply, sizeof reply) == sizeof reply &&
           syscall(SYS_read, harness, order, sizeof order) > 0) {
#ifndef __GLIBC__
        if (order[0]) break; /* Only glibc shows an initialiser the arguments. */
#endif
        pid_t child = fork();
        if (child < 0) break;
        if (child == 0) {
            syscall(SYS_close, harness);
            /* The kernel draws these 16 bytes for each new process, and some programs take them as a seed. */
            syscall(SYS_getrandom, getauxval(AT_RANDOM), 16, 0);
            take_arguments(order, argc, argv);
            return;
        }
        reply = outcome_of(child);
    }
    _exit(0);
}

/* Programs may use priorities from 101 up. */
__attribute__((used, section(".init_array.00100"))) static void (*const entry)(int, char **) = serve;
