//! A resident, like a fork server, gives each case the random seeds and the streams of a new process.

use std::collections::HashSet;

use super::{JAVA_LOG, c, python, pythons};
use crate::common::{Sandbox, has};

const CASES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Resident,
    Forked,
    NewProcess,
}

/// Runs a program that echoes its number, and adds two lines to `LOG`: its process's id, and what it saw.
/// Gives the second line of each run.
#[track_caller]
fn observations(name: &str, source: &str, settings: &str, way: Way) -> Vec<String> {
    let mut sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat"), ("log", ""), ("judge.toml", settings)]);
    if way == Way::Forked {
        sandbox = sandbox.without_seccomp();
    }
    sandbox.write(name, source.replace("LOG", &format!("{:?}", sandbox.path("log"))));
    let (cases, flag) = if way == Way::NewProcess { (1, "--fresh-process") } else { (CASES, "") };
    let flags = format!("--reference cat --input 'n: 1..{cases}' --exhaustive -j1 --time 100 {flag}");
    sandbox.judge(&format!("stress {name} {flags}")).exits(0);
    let log = sandbox.read("log");
    let processes: HashSet<&str> = log.lines().step_by(2).collect();
    let seen: Vec<String> = log.lines().skip(1).step_by(2).map(str::to_owned).collect();
    assert!(seen.len() >= cases, "{log}");
    assert_eq!(processes.len() < seen.len() / 2, way == Way::Resident, "{way:?}: {log}");
    seen
}

/// Each run notes `sources` random numbers, of so many bits that none would come twice by chance.
#[track_caller]
fn never_repeats(name: &str, source: &str, settings: &str, way: Way, sources: usize) {
    let runs = observations(name, source, settings, way);
    for position in 0..sources {
        let numbers: HashSet<&str> = runs.iter().map(|run| run.split(' ').nth(position).unwrap()).collect();
        assert_eq!(numbers.len(), runs.len(), "{way:?} {settings}: number {position} of {runs:?}");
    }
}

#[test]
fn c_and_cpp_seeds() {
    let headers = "#include <random>\n#include <sys/auxv.h>\n#include <sys/random.h>
        unsigned long drawn() { std::random_device device; return device() * (1ul << 32) + device(); }
        unsigned long early = drawn();";
    let body = r#"unsigned long asked, *given = (unsigned long *)getauxval(AT_RANDOM); getrandom(&asked, 8, 0);
        dprintf(log, "%lu %lu %lu %lu %lu\n", given[0], given[1], asked, early, drawn())"#;
    for way in [Way::Resident, Way::Forked] {
        never_repeats("a.cpp", &c(headers, body), "", way, 5);
    }
}

#[test]
fn rust_seeds() {
    let source = r#"use std::hash::{BuildHasher, Hasher};
        use std::io::{Seek, SeekFrom, Write};
        fn main() {
            let mut log = std::fs::File::options().read(true).write(true).open(LOG).unwrap();
            log.seek(SeekFrom::End(0)).unwrap();
            let hash = std::collections::hash_map::RandomState::new().build_hasher().finish();
            writeln!(log, "{}\n{}", std::process::id(), hash).unwrap();
            let mut line = String::new();
            std::io::stdin().read_line(&mut line).unwrap();
            print!("{}", line);
        }"#;
    for way in [Way::Resident, Way::Forked] {
        never_repeats("a.rs", source, "", way, 1);
    }
}

#[test]
fn python_seeds() {
    let draw = r#"drawn = [random.random(), random.gauss(0, 1), random.Random().random(), os.urandom(8).hex()]
os.write(log, ("%s %s %s %s\n" % tuple(drawn)).encode())
random.seed(1)
print(input())"#;
    for settings in pythons() {
        for way in [Way::Resident, Way::Forked] {
            never_repeats("a.py", &python(&format!("import random\n{draw}")), settings, way, 4);
        }
    }
    // No look at the script shows this import, so it happens during the first case.
    let hidden = "exec('from random import getrandbits as draw, seed')\n\
                  os.write(log, b'%d\\n' % draw(64))\nseed(1)\nprint(input())";
    for settings in pythons() {
        never_repeats("a.py", &python(hidden), settings, Way::Resident, 1);
    }
}

#[test]
fn java_seeds() {
    let source = format!(
        r#"import java.nio.file.*; import java.util.*;
        public class Main {{ static Random early = new Random();
        public static void main(String[] words) throws Exception {{ {JAVA_LOG}
            List<Character> letters = new ArrayList<>();
            for (char letter = 'a'; letter <= 'z'; letter++) letters.add(letter);
            Collections.shuffle(letters);
            String drawn = early.nextLong() + " " + Math.random() + " " + new SplittableRandom().nextLong() + " "
                + java.util.concurrent.ThreadLocalRandom.current().nextLong() + " " + letters.toString().replace(" ", "");
            log = java.nio.channels.FileChannel.open(Paths.get(LOG), StandardOpenOption.READ, StandardOpenOption.WRITE);
            log.write(java.nio.ByteBuffer.wrap((drawn + "\n").getBytes()), log.size());
            log.close();
            System.out.println(new Scanner(System.in).nextInt()); }} }}"#
    );
    if has("javac") {
        never_repeats("Main.java", &source, "", Way::Resident, 5);
    }
}

#[test]
fn python_streams() {
    let body = r#"names = "name mode encoding errors line_buffering write_through closefd".split()
seen = [sys.stdin is sys.__stdin__, sys.stdout is sys.__stdout__, sys.stderr is sys.__stderr__]
for stream in sys.stdin, sys.stdout, sys.stderr:
    for layer in stream, stream.buffer, getattr(stream.buffer, "raw", stream.buffer):
        seen += [type(layer), layer.fileno(), layer.isatty(), layer.readable(), layer.writable()]
        seen += [getattr(layer, name, None) for name in names]
sys.stdout.buffer.write(b" " * 5000)
seen.append(os.fstat(1).st_size)
os.write(log, ("%r\n" % seen).encode())
print(input())"#;
    let unbuffered = has("python3").then_some("[language.python]\nflags = ['-u']");
    for settings in pythons().chain(unbuffered) {
        let expected = observations("a.py", &python(body), settings, Way::NewProcess).remove(0);
        assert!(expected.contains("'<stdin>', 'r', 'utf-8'"), "{expected}");
        for way in [Way::Resident, Way::Forked] {
            for seen in observations("a.py", &python(body), settings, way) {
                assert_eq!(seen, expected, "{way:?} {settings}");
            }
        }
    }
}
