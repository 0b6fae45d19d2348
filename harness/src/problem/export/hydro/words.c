// Hydro goes by the words that start a program's stderr, and not by its exit code. So before `main` begins,
// this starts the program as a child, waits for its ruling, and says that in Hydro's words.

// With 1, the program is a checker for CMS, which gets the answer first and prints a share of the points.
#define HYDRO_HEEDS_CMS 0

// The C library under names of our own, since its headers could clash with the program's names.
#define HYDRO_QUOTE(text) #text
#define HYDRO_SYMBOL(prefix, name) __asm__(HYDRO_QUOTE(prefix) #name)
#define HYDRO_LIBC(name) HYDRO_SYMBOL(__USER_LABEL_PREFIX__, name)
int hydro_pipe(int *ends) HYDRO_LIBC(pipe);
int hydro_fork(void) HYDRO_LIBC(fork);
int hydro_dup2(int from, int to) HYDRO_LIBC(dup2);
int hydro_close(int file) HYDRO_LIBC(close);
int hydro_waitpid(int child, int *status, int options) HYDRO_LIBC(waitpid);
void *hydro_fdopen(int file, const char *mode) HYDRO_LIBC(fdopen);
int hydro_fgetc(void *stream) HYDRO_LIBC(fgetc);
int hydro_sscanf(const char *text, const char *format, ...) HYDRO_LIBC(sscanf);
int hydro_dprintf(int file, const char *format, ...) HYDRO_LIBC(dprintf);
int hydro_execvp(const char *program, const char **arguments) HYDRO_LIBC(execvp);
void hydro_exit(int code) HYDRO_LIBC(_exit);

enum { HYDRO_LONGEST = 1000, HYDRO_FAILED = 3, HYDRO_POINTS = 7 };

// Reads a pipe to its end, and keeps the start.
static void hydro_hear(const int *ends, char *heard) {
    void *stream = hydro_fdopen(ends[0], "r");
    int length = 0, byte;
    hydro_close(ends[1]);
    while ((byte = hydro_fgetc(stream)) >= 0) {
        if (length < HYDRO_LONGEST) heard[length++] = (char)byte;
    }
    heard[length] = 0;
}

static int hydro_starts(const char *text, const char *words) {
    while (*words && *text == *words) text++, words++;
    return !*words;
}

static void hydro_rule(const char *words, const char *said, int code) {
    hydro_dprintf(2, "%s%s", hydro_starts(said, words) ? "" : words, said);
    hydro_exit(code);
}

// A failure says nothing, which Hydro takes for a system error.
static void hydro_translate(int code, const char *said, const char *printed) {
    double share = -1;
    if (HYDRO_HEEDS_CMS) {
        if (code != 0 || hydro_sscanf(printed, "%lf", &share) != 1 || !(0 <= share && share <= 1.00001)) return;
        if (share >= 1) hydro_rule("ok ", said, 0);
        if (share == 0) hydro_rule("wrong answer ", said, 1);
        hydro_dprintf(2, "points %.9f ", share);
        hydro_rule("", said, HYDRO_POINTS);
    }
    if (hydro_starts(said, "partially correct ")) hydro_rule("", said, code);
    if (code == HYDRO_POINTS) hydro_rule(hydro_starts(said, "points ") ? "" : "wrong answer ", said, code);
    if (code == 0) hydro_rule("ok ", said, 0);
    if (code == 1 || code == 2 || code == 4 || code == 8) {
        hydro_rule(hydro_starts(said, "wrong output format ") ? "" : "wrong answer ", said, code);
    }
}

__attribute__((constructor)) static void hydro_supervise(int count, char **paths) {
    char said[HYDRO_LONGEST + 1], printed[HYDRO_LONGEST + 1];
    int errors[2], output[2], status = 0, child;
    if (count < 3 || hydro_pipe(errors) || hydro_pipe(output) || (child = hydro_fork()) < 0) hydro_exit(HYDRO_FAILED);
    else if (child == 0) {
        hydro_dup2(errors[1], 2);
        if (HYDRO_HEEDS_CMS && count > 3) {
            char *answer = paths[3];
            paths[3] = paths[2];
            paths[2] = answer;
            hydro_dup2(output[1], 1);
        }
    } else {
        // Or a solution would not see an interactor close them.
        hydro_close(0);
        hydro_close(1);
        hydro_hear(errors, said);
        hydro_hear(output, printed);
        hydro_waitpid(child, &status, 0);
        if ((status & 0x7f) == 0) hydro_translate(status >> 8 & 0xff, said, printed);
        hydro_exit(HYDRO_FAILED);
    }
}

