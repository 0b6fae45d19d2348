//! Many cases run in one process, and none can tell.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod libraries;
mod renewal;
mod sweep;

use std::collections::HashSet;

use crate::common::{Sandbox, has, sampled};

const CASES: usize = 100;
const PYPY: &str = "[language.python]\ncommand = 'pypy3'";

/// Runs a program that must echo its number and add its process's id to `LOG`. Gives how many ids there were.
///
/// Only a file that is opened for reading and writing, and not created, can be written without ending a residence.
#[track_caller]
fn processes(name: &str, source: &str, settings: &str) -> usize {
    // With a slow reference, each batch would hold one case.
    let echo = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";
    let sandbox = Sandbox::new(&[("echo.c", echo), ("log", ""), ("judge.toml", settings)]);
    sandbox.write(name, source.replace("LOG", &format!("{:?}", sandbox.path("log"))));
    let report = sandbox.report(&format!(
        "stress {name} --reference echo.c --input 'n: 1..{CASES}' --exhaustive -j1 --time 100"
    ));
    // A resident that went wrong would be repaired by a new process, with a warning.
    assert_eq!((&report["verdict"], &report["cases"]), (&"AC".into(), &CASES.into()), "{report}");
    assert_eq!(report["warnings"], serde_json::json!([]));
    let log = sandbox.read("log");
    assert!(log.lines().count() >= CASES);
    log.lines().collect::<HashSet<_>>().len()
}

#[track_caller]
fn stays(name: &str, source: &str, settings: &str) {
    assert!(processes(name, source, settings) < CASES / 4, "{source}");
}

#[track_caller]
fn steps_down(name: &str, source: &str, settings: &str) {
    assert!(processes(name, source, settings) > CASES * 3 / 4, "{source}");
}

fn c(globals: &str, body: &str) -> String {
    format!(
        "#include <assert.h>\n#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
         #include <string.h>\n#include <sys/mman.h>\n#include <sys/stat.h>\n#include <time.h>\n#include <unistd.h>\n{globals}\n\
         int main() {{ int n, log = open(LOG, O_RDWR); lseek(log, 0, SEEK_END); dprintf(log, \"%d\\n\", getpid());\n\
         scanf(\"%d\", &n); {body}; printf(\"%d\\n\", n); }}"
    )
}

#[test]
fn native_memory_is_fresh() {
    let globals = r#"#include <vector>
        int zero, one = 1, big[50000000], table[1000000] = {1};
        thread_local int own = 7;
        std::vector<int> grown(3);
        int counted() { static int calls; return ++calls; }
        __attribute__((noinline)) void deep(int n) { volatile char pad[1 << 20]; assert(pad[n] != 77); pad[n] = pad[n + 1] = 77; }"#;
    let body = "assert(!zero++ && one++ == 1 && own++ == 7 && counted() == 1 && grown.size() == 3); grown.push_back(1);
        assert(!big[n * 400000] && !table[n * 9000]); big[(n + 1) * 400000] = table[(n + 1) * 9000] = 1;
        for (size_t size : {100, 100000, 5000000}) for (int i = 0; i < 9; i++) {
            volatile char *leaked = (char *)malloc(size); assert(leaked[size - 1] != 77); leaked[size - 1] = 77; }
        volatile char *mapped = (char *)mmap((void *)0x100000000, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        *mapped = 1; deep(n)";
    stays("a.cpp", &c(globals, body), "");
    // A global with a name of the C library's is linked dynamically.
    stays("a.c", &c("int sysinfo;", "assert(!sysinfo++)"), "");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_c_and_cpp_libraries_are_fresh() {
    let body = r#"assert(rand() == 1804289383 && !getenv("SEEN") && !getenv("JUDGE_RESIDENT") && getenv("ONLINE_JUDGE"));
        setenv("SEEN", "1", 1); unsetenv("ONLINE_JUDGE");
        assert(!(std::cout.flags() & std::ios::hex) && std::cout.precision() == 6 && std::ios::sync_with_stdio(false));
        std::cout << std::hex; std::cout.precision(9);
        assert(fegetround() == FE_TONEAREST); fesetround(FE_UPWARD);
        assert(signal(SIGINT, SIG_IGN) == SIG_DFL);
        assert(clock() < CLOCKS_PER_SEC / 20); while (clock() < CLOCKS_PER_SEC / 1000);
        atexit([] { puts(""); })"#;
    stays("a.cpp", &c("#include <cfenv>\n#include <iostream>", body), "");
}

#[test]
fn descriptors_are_fresh() {
    let body = r#"struct stat in, out; fstat(0, &in); fstat(1, &out);
        assert(log == 3 && open("/dev/null", O_RDONLY) == 4 && out.st_size == 0 && lseek(1, 0, SEEK_CUR) == 0);
        assert(in.st_size == snprintf(0, 0, "%d\n", n));
        printf("%d", n); fclose(stdout); fclose(stdin); dup2(log, 2); _exit(0)"#;
    stays("a.c", &c("", body), "");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn what_cannot_be_undone_steps_down_quietly() {
    for body in [
        r#"assert(fopen("file", "wx"))"#,
        r#"assert(!mkdir("inner", 0700) && !chdir("inner"))"#,
        "assert(umask(077) != 077)",
        "assert(!alarm(9))",
    ] {
        steps_down("a.c", &c("", body), "");
    }
    steps_down("a.cpp", &c("#include <thread>", "std::thread([] {}).join()"), "");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_timeout_or_a_crash_costs_one_restart() {
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat"), ("log", "")]);
    let source = c("", "if (n == 50) for (;;);").replace("LOG", &format!("{:?}", sandbox.path("log")));
    sandbox.write("slow.c", source);
    let report = sandbox.report("stress cat --reference slow.c --input 'n: 1..100' --exhaustive -j1");
    assert_eq!((&report["cases"], &report["skipped"]), (&99.into(), &1.into()));
    assert!(sandbox.read("log").lines().collect::<HashSet<_>>().len() < 25);
    // Only a resident has a descriptor 100. Of these neighbours, some are in the middle of a batch.
    for crash in 50..53 {
        stays("a.c", &c("", &format!("if (n == {crash} && fcntl(100, F_GETFD) >= 0) abort()")), "");
    }
}

#[test]
fn a_program_that_is_right_only_when_resident_is_caught_by_a_sample() {
    let source = "#include <fcntl.h>\n#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", fcntl(100, F_GETFD) >= 0 ? n : 1); }";
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat"), ("a.c", source)]);
    sandbox.judge("stress a.c --reference cat --input 'n: 1..100' --exhaustive").exits(1).says("WA");
}

#[test]
fn rust() {
    let source = r#"use std::io::{Read, Seek, SeekFrom, Write};
        use std::sync::atomic::{AtomicU32, Ordering};
        static RUNS: AtomicU32 = AtomicU32::new(0);
        thread_local!(static OWN: std::cell::Cell<u32> = 7.into());
        fn main() {
            let mut log = std::fs::File::options().read(true).write(true).open(LOG).unwrap();
            log.seek(SeekFrom::End(0)).unwrap();
            writeln!(log, "{}", std::process::id()).unwrap();
            assert_eq!((RUNS.fetch_add(1, Ordering::Relaxed), OWN.replace(8)), (0, 7));
            assert!(std::env::var("SEEN").is_err());
            std::env::set_var("SEEN", "1");
            let mut text = String::new();
            std::io::stdin().read_to_string(&mut text).unwrap();
            print!("{}", text.trim());
        }"#;
    stays("a.rs", source, "");
}

fn python(body: &str) -> String {
    format!(
        "import os, sys\nlog = os.open(LOG, os.O_RDWR)\nos.lseek(log, 0, 2)\nos.write(log, b'%d\\n' % os.getpid())\n{body}\n"
    )
}

fn pythons() -> impl Iterator<Item = &'static str> {
    sampled([("python3", ""), ("pypy3", PYPY)])
        .into_iter()
        .filter(|(tool, _)| has(tool))
        .map(|(_, settings)| settings)
}

#[test]
fn python_state_is_fresh() {
    let body = r#"import builtins, decimal, functools, gc, math, random, threading, atexit
assert __name__ == "__main__" and "seen" not in globals() and "JUDGE_RESIDENT" not in os.environ
assert not hasattr(math, "seen") and math.gcd(4, 6) == 2 and not hasattr(builtins, "seen") and "seen" not in sys.path
seen = math.seen = builtins.seen = True
math.gcd = None
sys.path.append("seen")
assert sys.getrecursionlimit() == 1000 and gc.isenabled() and decimal.getcontext().prec == 28
sys.setrecursionlimit(5000); gc.disable(); decimal.getcontext().prec = 50
assert random.random() != random.Random(1).random()
random.seed(1)
@functools.lru_cache(None)
def read(): return input()
threading.stack_size(1 << 24)
threading.Thread(target=lambda: sys.stdout.write(read()[0])).start()
atexit.register(lambda: print(read()[1:]))"#;
    for settings in pythons() {
        stays("a.py", &python(body), settings);
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn python_streams_work_every_way() {
    let bodies = [
        "out = open(1, 'w')\nout.write(open(0).read())",
        "os.write(1, os.read(0, os.fstat(0).st_size))\nexit()",
        "import io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(open('/dev/stdin').read())",
        "import io\nsys.stdin = io.StringIO(sys.stdin.read())\nprint(input())\nsys.stdout.close()",
    ];
    for settings in pythons() {
        bodies.iter().for_each(|body| stays("a.py", &python(body), settings));
    }
}

#[test]
fn python_may_sleep() {
    for settings in pythons() {
        stays("a.py", &python("import time\ntime.sleep(0.001)\nprint(input())"), settings);
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn python_steps_down_quietly() {
    let bodies = [
        "from collections import Counter\nassert not hasattr(Counter, 'seen')\nCounter.seen = 1",
        "import select\nassert not hasattr(select, 'seen')\nselect.seen = 1",
        "assert 'SEEN' not in os.environ\nos.environ['SEEN'] = '1'",
        "open('file', 'x')",
        "import threading, time\nassert threading.active_count() == 1\nthreading.Thread(target=time.sleep, args=[9], daemon=True).start()",
    ];
    for settings in pythons() {
        bodies
            .iter()
            .for_each(|body| steps_down("a.py", &python(&format!("{body}\nprint(input())")), settings));
    }
}

const JAVA_LOG: &str = r#"java.nio.channels.FileChannel log = java.nio.channels.FileChannel.open(java.nio.file.Paths.get(LOG),
        java.nio.file.StandardOpenOption.READ, java.nio.file.StandardOpenOption.WRITE);
    log.write(java.nio.ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes()), log.size());
    log.close();"#;

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn java_state_is_fresh() {
    let bodies = [
        r#"if (runs++ != 0 || Inner.runs++ != 0 || System.setProperty("seen", "1") != null || own.get() != null) n = 0;
           if (!String.format("%.1f", 0.5).equals("0.5")) n = 0;
           own.set(1); Locale.setDefault(Locale.GERMANY);
           PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out)); out.println(n); out.close();
           System.setOut(null);"#,
        r#"int copy = n; new Thread(null, () -> { System.out.println(copy); System.out.close(); }, "", 1 << 26).start();"#,
        r#"try { System.out.println(n); System.exit(0); } finally { System.out.println("too late"); }"#,
    ];
    for body in bodies.iter().filter(|_| has("javac")) {
        let source = format!(
            "import java.io.*; import java.util.*;
             public class Main {{ static int runs; static class Inner {{ static int runs; }}
             static ThreadLocal<Integer> own = new ThreadLocal<>();
             public static void main(String[] words) throws Exception {{ {JAVA_LOG}
             int n = new Scanner(System.in).nextInt(); {body} }} }}"
        );
        stays("Main.java", &source, "");
    }
}

#[test]
fn kotlin_state_is_fresh() {
    let source = r#"import java.nio.file.StandardOpenOption.*
        var runs = 0
        fun main() {
            java.nio.channels.FileChannel.open(java.nio.file.Paths.get(LOG), READ, WRITE).use {
                it.write(java.nio.ByteBuffer.wrap("${ProcessHandle.current().pid()}\n".toByteArray()), it.size())
            }
            println(readln().split(" ").map { it.toInt() }.sum() + runs++)
            kotlin.system.exitProcess(0)
        }"#;
    if has("kotlinc") {
        stays("a.kt", source, "");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn checkers_generators_and_validators_stay_too() {
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat")]);
    let roles = [
        ("gen", "n = atoi(words[1]) % 1000; printf(\"%d\\n\", n);"),
        ("valid", "return scanf(\"%d\", &n) != 1;"),
        (
            "check",
            "int m; fscanf(fopen(words[2], \"r\"), \"%d\", &n); fscanf(fopen(words[3], \"r\"), \"%d\", &m); return n != m;",
        ),
    ];
    for (role, body) in roles {
        let log = sandbox.path(role);
        sandbox.write(role, "");
        let start = format!(
            "int n, log = open({log:?}, O_RDWR); lseek(log, 0, SEEK_END); dprintf(log, \"%d\\n\", getpid());"
        );
        let headers = "#include <fcntl.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
        sandbox.write(
            &format!("{role}.c"),
            format!("{headers}\nint main(int count, char **words) {{ {start} {body} }}"),
        );
    }
    let flags = "--reference cat --generator gen.c --validator testlib:valid.c --checker testlib:check.c -j1";
    sandbox.judge(&format!("stress cat {flags} --cases {CASES}")).exits(0).omits("warning");
    for (role, _) in roles {
        assert!(sandbox.read(role).lines().collect::<HashSet<_>>().len() < CASES / 2, "{role}");
    }
}

#[test]
#[ignore = "needs Python 3.14, in JUDGE_NEW_PYTHON"]
fn newest_python_stays_with_a_named_tuple() {
    let settings = format!("language.python.command = '{}'", std::env::var("JUDGE_NEW_PYTHON").unwrap());
    let source = "import os\nfrom typing import NamedTuple\nclass Case(NamedTuple):\n    n: int\n\
                  with open(LOG, 'r+') as log:\n    log.seek(0, 2)\n    print(os.getpid(), file=log)\n\
                  print(Case(int(input())).n)";
    stays("a.py", source, &settings);
}

#[test]
#[ignore = "needs JDK 25, in JUDGE_NEW_JDK"]
fn newest_java_stays_with_a_short_main() {
    let jdk = std::env::var("JUDGE_NEW_JDK").unwrap();
    let source = r#"int calls;
        void main() throws Exception {
            try (var log = FileChannel.open(Path.of(LOG), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                log.write(ByteBuffer.wrap((Files.readSymbolicLink(Path.of("/proc/self")) + "\n").getBytes()), log.size());
            }
            IO.println(Integer.parseInt(IO.readln()) + calls++);
        }"#;
    let settings = format!(
        "[language.java]\ncommand = '{jdk}/bin/javac'\nrun = '{jdk}/bin/java -XX:-UsePerfData -XX:+UseSerialGC -cp {{classpath}} {{main}}'"
    );
    stays("a.java", source, &settings);
}
