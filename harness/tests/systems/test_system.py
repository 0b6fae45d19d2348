"""What `judge` must do on every system. It tests the binary that JUDGE names, and so needs no Rust.

JUDGE_UNDER names the emulator, if there is one: `wine` or `qemu`.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
from pathlib import Path

JUDGE = os.environ.get("JUDGE") or shutil.which("judge")
EMULATOR = os.environ.get("JUDGE_UNDER")
IS_WINDOWS = sys.platform == "win32"
IS_ARM = EMULATOR == "qemu" or not IS_WINDOWS and os.uname().machine in ("arm64", "aarch64")
HOME = tempfile.TemporaryDirectory(prefix="judge é 石 ")
ARRAY = "n: 1..50; a[n]: 1..1000"

SUM_IN_PYTHON = "input()\nprint(sum(map(int, input().split())))\n"
SUM_IN_JAVA = """import java.util.*;
public class Main {
    static long sum;
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
        System.out.println(sum);
    }
}"""
# It shows that it is alive for a minute at most.
HEARTBEAT = """import sys, time
for _ in range(1200):
    with open(sys.argv[1], "a") as file:
        file.write(".")
    time.sleep(0.05)
"""


def cpp(body, before=""):
    return f"#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n{before}\nint main() {{\n{body}\n}}\n"


def sum_in_cpp(wanted="true"):
    return cpp(f'int n, a, s = 0; scanf("%d", &n); while (scanf("%d", &a) > 0) if ({wanted}) s += a; printf("%d\\n", s);')


def tearDownModule():
    HOME.cleanup()


class Case(unittest.TestCase):
    """Each test has a folder and a folder for scratch files. All share a cache. Every name is awkward."""

    def setUp(self):
        self.folder = Path(HOME.name, self._testMethodName[5:25], "задача 1")
        self.scratch = self.folder.with_name("tmp")
        self.scratch.mkdir(parents=True)
        self.write({"tests/1.in": "2\r\n1 2\r\n", "tests/1.ans": "3\r\n"})
        places = dict.fromkeys(["TMP", "TEMP", "TMPDIR"], str(self.scratch))
        self.env = {**os.environ, **places, "JUDGE_CACHE": str(Path(HOME.name, "cache")), "XDG_CONFIG_HOME": HOME.name}

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text.encode())

    def start(self, *words):
        group = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if IS_WINDOWS else {}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        judge = subprocess.Popen([JUDGE, *words], cwd=self.folder, env=self.env, encoding="utf-8", **streams, **group)
        self.addCleanup(judge.communicate)
        self.addCleanup(judge.kill)
        return judge

    def judge(self, *words, code=0):
        judge = self.start(*words)
        said = judge.communicate(timeout=300)[0]
        self.assertEqual(judge.returncode, code, said)
        return said

    def report(self, verdict, *words):
        said = self.judge(*words, "--json", code=int(verdict != "AC"))
        report = json.loads(said.splitlines()[-1])
        self.assertEqual(report["verdict"], verdict, said)
        return report

    def judged(self, verdict, name, source, *flags):
        """Gives the failure's message."""
        self.write({name: source})
        return (self.report(verdict, "test", name, "--tests=tests", "--no-checks", *flags)["failure"] or {}).get("message")

    def next_event(self, judge, name):
        events = (json.loads(line) for line in judge.stdout if line.startswith("{"))
        event = next(event for event in events if event["event"] in (name, "error"))
        self.assertEqual(event["event"], name, event)
        return event

    def eventually(self, happened):
        deadline = time.monotonic() + 60
        while not happened():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)


class Verdicts(Case):
    def test_cpp_and_python_pass(self):
        self.write({"сумма.cpp": "#include <bits/stdc++.h>\n" + sum_in_cpp(), "brute.py": SUM_IN_PYTHON})
        self.assertEqual(self.report("AC", "test", "сумма.cpp", "--input", ARRAY, "--cases", "30")["cases"], 30)
        self.report("AC", "test", "brute.py", "--tests", "tests")

    def test_wrong_answer_is_shrunk_saved_and_replayed(self):
        self.write({"it's.cpp": sum_in_cpp("a < 700"), "brute.py": SUM_IN_PYTHON})
        words = ["stress", "it's.cpp", "--input", ARRAY, "--seed", "1", "--time", "60s", "--no-checks", "--save"]
        self.report("WA", *words)
        saved = [(self.folder / "tests" / name).read_bytes() for name in ("found-1.in", "found-1.ans")]
        self.assertEqual(saved, [b"1\n700\n", b"700\n"])

        self.env["PATH"] = os.path.dirname(JUDGE) + os.pathsep + self.env["PATH"]
        in_the_shell = {"shell": True, "cwd": self.folder, "env": self.env, "capture_output": True, "encoding": "utf-8"}
        first = subprocess.run('judge test "it\'s.cpp" --no-checks --json', check=False, **in_the_shell)
        again = subprocess.run(json.loads(first.stdout)["failure"]["replay"], check=False, **in_the_shell)
        self.assertIn("expected `700`, got `0`", again.stdout, again)

    def test_time(self):
        self.assertIn("CPU time", self.judged("TLE", "a.cpp", cpp("for (volatile int i;; i = 0);"), "--time-limit=0.5"))
        self.assertIn("asleep", self.judged("TLE", "a.py", "import time\ntime.sleep(60)", "--time-limit=1"))

    def test_memory(self):
        touch = "volatile char *p = (char *)malloc(1 << 29); for (int i = 0; i < %d << 20; i += 4096) p[i] = 1;"
        self.judged("MLE", "a.cpp", cpp(touch % 400 + "for (;;) p[0] = 1;"), "--memory-limit=128")
        self.judged("AC", "b.cpp", cpp(touch % 20 + 'puts("3");'), "--memory-limit=128")

    def test_output(self):
        self.judged("OLE", "a.cpp", cpp('for (;;) puts("yyyyyyyyyyyyyyyy");'), "--output-limit=1", "--time-limit=20")

    def test_crashes_have_names(self):
        self.assertRegex(self.judged("RE", "a.cpp", cpp("*(volatile int *)8 = 1;")), "access violation|SIGSEGV")
        self.assertIn("exited with code 7", self.judged("RE", "b.py", "print(3)\nraise SystemExit(7)"))
        if not IS_ARM:  # There it gives 0.
            division = cpp('volatile int zero = 0; printf("%d", 3 / zero);')
            self.assertRegex(self.judged("RE", "c.cpp", division), "division")

    @unittest.skipIf(EMULATOR == "qemu", "qemu ignores a limit on the stack")
    def test_stack_is_large(self):
        down = "int down(int n) { volatile char pad[200]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 3; }"
        self.judged("AC", "a.cpp", cpp('printf("%d", down(400000));', down))

    @unittest.skipIf(EMULATOR == "wine" or not IS_WINDOWS, "Wine exits with 0, and elsewhere it is MLE")
    def test_stack_overflow_is_named(self):
        self.assertIn("stack overflow", self.judged("RE", "a.cpp", cpp("volatile char all[1 << 29]; all[0] = 1;"), "--site=codeforces", "--memory-limit=1024"))

    @unittest.skipIf(EMULATOR == "wine", "Wine keeps no account of a job, nor of a process that has ended")
    def test_threads_and_brief_peaks_count(self):
        spin = "import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()"
        self.assertIn("CPU time", self.judged("TLE", "a.py", spin, "--time-limit=1"))
        brief = 'volatile char *p = (char *)malloc(1 << 26); for (int i = 0; i < 1 << 26; i += 4096) p[i] = 1; puts("3");'
        self.judged("MLE", "b.cpp", cpp(brief), "--memory-limit=60")

    def test_compile_error_is_on_its_line(self):
        self.write({"ошибка.cpp": "int main() {\n  return x;\n}"})
        first = self.report("CE", "test", "ошибка.cpp")["diagnostics"][0]
        self.assertEqual((first["file"], first["line"]), ("ошибка.cpp", 2))

    def test_bad_index_is_found_by_the_checks(self):
        self.write({"a.cpp": cpp('int n; scanf("%d", &n); a[n] = 1; puts("3");', "int a[2], b[9];")})
        self.report("UB", "test", "a.cpp")

    def test_interactive(self):
        interactor = """import sys
print("x" * 300000, flush=True)
for number in range(200):
    print(number, flush=True)
    if int(input()) != 2 * number:
        sys.exit("not doubled")
"""
        self.write({"talk.py": interactor})
        answer = 'scanf("%%*s"); for (int n; scanf("%%d", &n) > 0; fflush(stdout)) printf("%%d\\n", %s);'
        self.judged("AC", "a.cpp", cpp(answer % "2 * n"), "--interactor=testlib:talk.py")
        self.assertIn("not doubled", self.judged("WA", "b.cpp", cpp(answer % "n * n"), "--interactor=testlib:talk.py"))

    def test_files_in_place_of_streams(self):
        source = "print(sum(map(int, open('sum.in').read().split()[1:])), file=open('sum.out', 'w'))"
        self.write({"brute.py": SUM_IN_PYTHON})
        self.judged("AC", "a.py", source, "--file-io=sum", "--input", ARRAY, "--cases=5")

    def test_nested_tests_have_the_same_names(self):
        self.write({"a.py": SUM_IN_PYTHON, "tests/big/2.in": "1\n5", "tests/big/2.ans": "5"})
        self.assertEqual(self.judge("test", "a.py", "--list").split(), ["1", "big/2"])


class Processors(Case):
    def test_char_is_signed_and_an_x86_pragma_compiles(self):
        pragma = '#pragma GCC target("sse4.2,popcnt")'
        self.judged("AC", "a.cpp", cpp('printf("%d", (char)200 < 0 ? 3 : 0);', pragma))

    @unittest.skipUnless(IS_ARM, "an x86 has them")
    def test_x86_instructions_are_no_compile_error(self):
        self.write({"a.cpp": cpp("", "#include <immintrin.h>")})
        self.assertIn("only an x86", self.judge("test", "a.cpp", code=2))


class Speed(Case):
    def test_doctor_sees_the_quick_ways_work(self):
        rows = {line.split()[0]: line for line in self.judge("doctor", "cpp", "python", "java").splitlines() if line}
        self.assertIn("resident", rows["python"])
        self.assertIn("resident", rows["java"])
        if sys.platform == "linux":
            self.assertIn("fork" if IS_ARM else "resident", rows["cpp"])

    def test_residents_start_each_case_afresh(self):
        keeps = "import sys\nsys.total = getattr(sys, 'total', 0) + sum(map(int, open(0).read().split()[1:]))\nprint(sys.total)"
        self.write({"Main.java": SUM_IN_JAVA, "brute.py": keeps})
        report = self.report("AC", "stress", "Main.java", "--input", ARRAY, "--cases=400", "--time=200s", "--time-limit=20")
        self.assertEqual((report["cases"], report["warnings"]), (400, []))

    def test_file_that_a_case_leaves_is_gone_for_the_next(self):
        leaves = "import os\nwas = os.path.exists('mark')\nopen('mark', 'w').close()\n" + SUM_IN_PYTHON + "assert not was"
        self.write({"a.py": leaves, "brute.py": SUM_IN_PYTHON})
        self.assertEqual(self.report("AC", "test", "a.py", "--input", ARRAY, "--cases=10", "--time=200s")["warnings"], [])

    def test_many_cases_go_into_one_input(self):
        self.write({"a.cpp": cpp('int t, n; scanf("%d", &t); while (scanf("%d", &n) > 0) printf("%d\\n", n);')})
        self.write({"brute.py": "print(*open(0).read().split()[1:])", "tests/1.ans": "1 2"})
        words = ["test", "a.cpp", "--input", "t: 1..1000; cases t { n: 1..1e9 }", "--cases=60", "--no-checks"]
        self.assertGreater(self.report("AC", *words)["subcases"], 600)


class Lifetimes(Case):
    def start_a_parent(self, then):
        """The solution starts a child, which holds a file of its folder open. Gives the file that the child beats in."""
        beats = self.folder / "beats"
        start = f"subprocess.Popen([sys.executable, '-c', {HEARTBEAT!r}, {str(beats)!r}], stdout=open('held', 'w'))"
        wait = f"while not os.path.exists({str(beats)!r}): time.sleep(0.05)"
        self.write({"a.py": f"import os, subprocess, sys, time\n{start}\n{wait}\n{then}"})
        judge = self.start("test", "a.py", "--time-limit=30")
        self.eventually(beats.exists)
        return judge, beats

    def assert_nothing_is_left(self, beats):
        self.eventually(lambda: not any(self.scratch.iterdir()))
        size = beats.stat().st_size
        time.sleep(0.5)
        self.assertEqual(beats.stat().st_size, size)

    def test_run_takes_its_children_with_it(self):
        judge, beats = self.start_a_parent("print(3)")
        self.assertEqual(judge.wait(60), 0)
        self.assert_nothing_is_left(beats)

    def test_killed_judge_leaves_nothing(self):
        judge, beats = self.start_a_parent("time.sleep(60)")
        judge.kill()
        self.assert_nothing_is_left(beats)

    @unittest.skipIf(EMULATOR == "wine", "Wine cannot send Ctrl-Break")
    def test_interrupt_ends_it_in_order(self):
        judge, beats = self.start_a_parent("time.sleep(60)")
        judge.send_signal(signal.CTRL_BREAK_EVENT if IS_WINDOWS else signal.SIGINT)
        self.assertEqual(judge.wait(30), 130)
        self.assert_nothing_is_left(beats)

    def test_cache_evicts_only_what_is_not_in_use(self):
        self.env.update(JUDGE_CACHE=str(self.folder.with_name("cache")), JUDGE_CACHE_LIMIT="1KB")
        self.write({"brute.cpp": sum_in_cpp()})
        entries = []
        for name in ("a.cpp", "b.cpp"):
            self.judged("AC", name, f"// {name}\n{sum_in_cpp()}", "--input", ARRAY, "--cases=3")
            entries.append(set(os.listdir(Path(self.env["JUDGE_CACHE"], "builds"))))
        self.assertTrue(entries[0] - entries[1], entries)


class Commands(Case):
    def test_watch_judges_again_after_a_save(self):
        self.write({"a.py": "print(0)"})
        judge = self.start("test", "a.py", "--watch", "--events")
        self.assertEqual(self.next_event(judge, "finished")["verdict"], "WA")
        self.write({"a.py": SUM_IN_PYTHON})
        self.eventually(lambda: self.next_event(judge, "finished")["verdict"] == "AC")

    def test_listen_saves_a_problem(self):
        judge = self.start("listen", "--port=0", "--events")
        address = f"http://127.0.0.1:{self.next_event(judge, 'listening')['port']}"
        problem = {"name": "A. Сумма: 1?", "tests": [{"input": "1\n", "output": "1\n"}]}
        request = urllib.request.Request(address, json.dumps(problem).encode(), {"Content-Type": "application/json"})
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()
        self.assertTrue(Path(self.next_event(judge, "received")["solution"]).is_file())

    def test_build_for_a_debugger_opens_its_input(self):
        self.write({"a.cpp": sum_in_cpp()})
        built = json.loads(self.judge("debug", "a.cpp", "--test=1", "--events"))
        self.assertEqual(subprocess.check_output(built["command"], cwd=built["folder"], stdin=subprocess.DEVNULL).split(), [b"3"])

    def test_colour_can_be_forced(self):
        self.env.pop("NO_COLOR", None)
        self.env["CLICOLOR_FORCE"] = "1"
        self.write({"a.py": SUM_IN_PYTHON})
        self.assertIn("\x1b[32mAC", self.judge("test", "a.py"))


if __name__ == "__main__":
    unittest.main()
