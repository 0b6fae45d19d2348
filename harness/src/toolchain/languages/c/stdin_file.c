/* Linked into a build for a debugger, which then opens its own input: each debugger has another way to
 * redirect it, or none. */

#include <stdio.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/resource.h>
#endif

/* The priority puts it before the constructors of the program's globals, which may read. */
__attribute__((constructor(101))) static void open_input(void) {
    if (!freopen("stdin.txt", "r", stdin)) {
        perror("stdin.txt");
        exit(2);
    }
#ifdef __linux__
    /* A recursion that a judge has room for should not crash here. */
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_max >= (rlim_t)256 << 20) {
        stack.rlim_cur = (rlim_t)256 << 20;
        setrlimit(RLIMIT_STACK, &stack);
    }
#endif
}
