//! `judge listen`, on a port of the system's choosing.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::common::Sandbox;

const SUM: &str = "print(sum(map(int, input().split())))\n";
const FROM_EXTENSION: &str = "POST / HTTP/1.1\r\nHost: localhost:1\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

struct Listener {
    process: Child,
    address: String,
}

impl Listener {
    fn start(sandbox: &Sandbox, flags: &str) -> Listener {
        let mut command = sandbox.command(&format!("listen --port 0 {flags}"));
        let process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut listener = Listener { process, address: String::new() };
        let mut greeting = String::new();
        BufReader::new(listener.process.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        listener.address = greeting.split(' ').find(|word| word.starts_with("127.0.0.1:")).unwrap().into();
        listener
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).unwrap()
    }

    /// The status of the answer.
    fn send(&self, request: &str) -> u16 {
        let mut stream = self.connect();
        let mut answer = String::new();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post_as(&self, head: &str, body: &str) -> u16 {
        self.send(&format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    }

    fn post(&self, changes: Value) -> u16 {
        self.post_as(FROM_EXTENSION, &problem(changes))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn problem(changes: Value) -> String {
    let mut message = json!({
        "name": "A. Sum", "group": "Round 1", "url": "https://example.org/a", "interactive": false,
        "memoryLimit": 64, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "2 2\n", "output": "4\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "ASum"}}, "batch": {"id": "1", "size": 1},
    });
    message.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    message.to_string()
}

fn folders(sandbox: &Sandbox, parent: &str) -> Vec<String> {
    let entries =
        sandbox.path(parent).read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_message_becomes_a_folder_whose_samples_run() {
    let sandbox = Sandbox::new(&[("template.py", "print(3)\n")]);
    assert_eq!(Listener::start(&sandbox, "--template template.py").post(json!({})), 200);
    let settings = sandbox.read("round-1/a-sum/problem.toml");
    assert!(settings.contains("time_limit = \"1500ms\"\nmemory_limit = \"64MB\""), "{settings}");

    let tests = &sandbox.report("test a-sum")["tests"];
    assert_eq!(json!([tests[0]["verdict"], tests[1]["verdict"]]), json!(["AC", "WA"]));
    sandbox.write("round-1/a-sum/sol.py", SUM);
    sandbox.shell("cd round-1/a-sum && judge test").exits(0);
}

#[test]
fn each_contest_has_a_folder_of_its_own() {
    let sandbox =
        Sandbox::new(&[("template.sh", "#!/bin/sh\nread a b; echo $((a + b))"), ("cses", "a file")]);
    let listener = Listener::start(&sandbox, "--template template.sh");
    let long = |division: u8| format!("Judge - {} (Div. {division})", "Round ".repeat(9));
    for (group, name) in [
        ("Codeforces - Codeforces Round 7", "A. Sum"),
        ("Codeforces - Codeforces Round 7", "B. Add"),
        ("Kattis - ../Spring Cup", "A. Sum"),
        ("CSES", "Plus"),
        ("", "Alone"),
        (&long(1), "C"),
        (&long(2), "C"),
    ] {
        assert_eq!(listener.post(json!({"group": group, "name": name})), 200);
    }
    let (cut_short, others): (Vec<_>, Vec<_>) =
        folders(&sandbox, "").into_iter().partition(|name| name.starts_with("judge-"));
    assert_eq!(others, ["alone", "codeforces-round-7", "cses-2", "kattis-spring-cup"]);
    assert_eq!(cut_short.len(), 2);

    assert_eq!(sandbox.report("test b")["problem"], "b-add");
    sandbox.judge("test a").exits(2).says("codeforces-round-7/a-sum or kattis-spring-cup/a-sum");
    sandbox.judge("test kattis-spring-cup/a").exits(0);
    sandbox.judge("test codeforces-round-7").exits(0).says("2 solutions");
    sandbox.judge("list").exits(0).says("\nkattis-spring-cup/a-sum ").says("\nalone ").omits("hdu");
}

#[test]
fn a_known_host_sets_the_site() {
    let sandbox = Sandbox::new(&[("template.py", "import os\nprint(os.getenv('ONLINE_JUDGE', 'unset'))\n")]);
    let message = json!({"url": "https://hydro.ac/p/1"});
    assert_eq!(Listener::start(&sandbox, "--template template.py").post(message), 200);
    assert!(sandbox.read("round-1/a-sum/problem.toml").contains("site = \"hydro\""));
    sandbox.judge("run a-sum").exits(0).says("unset");
}

#[test]
fn names_stay_inside_and_replace_nothing() {
    let sandbox = Sandbox::new(&[("round-1/a-sum/sol.cpp", "mine"), ("template.cpp", "int main() {}")]);
    let listener = Listener::start(&sandbox, "--template template.cpp");
    let long = "long".repeat(100);
    for name in ["A. Sum", "A. Sum", "../../up", "..", "石子 \"\\\n\u{1b}", &long] {
        assert_eq!(listener.post(json!({"name": name, "batch": {"id": "2", "size": 6}})), 200);
    }
    assert_eq!(
        folders(&sandbox, "round-1"),
        ["a-sum", "a-sum-2", "a-sum-3", &long[..48], "problem", "up", "石子"]
    );
    assert_eq!(sandbox.read("round-1/a-sum/sol.cpp"), "mine");
    assert_eq!(sandbox.report("test 石子")["verdict"], "WA");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_default_template_opens_the_problems_files() {
    let sandbox = Sandbox::empty();
    let files = json!({"input": {"type": "file", "fileName": "sum.in"}, "output": {"type": "file", "fileName": "sum.out"}});
    assert_eq!(Listener::start(&sandbox, "").post(files), 200);
    let solved =
        sandbox.read("round-1/a-sum/sol.cpp").replace('}', "int a, b; cin >> a >> b; cout << a + b; }");
    sandbox.write("round-1/a-sum/sol.cpp", solved);
    sandbox.judge("test a-sum").exits(0);
}

#[test]
fn what_the_samples_cannot_judge_gets_no_verdict() {
    let sandbox = Sandbox::new(&[("template.py", "")]);
    let listener = Listener::start(&sandbox, "--template template.py");
    for changes in [
        json!({"name": "a", "interactive": true}),
        json!({"name": "b", "tests": [], "timeLimit": null, "memoryLimit": 0}),
        json!({"name": "c", "tests": [{"input": "1\n", "output": ""}]}),
    ] {
        assert_eq!(listener.post(changes.clone()), 200);
        sandbox.judge(&format!("test {}", changes["name"])).exits(2).omits("limit");
    }
}

#[test]
fn requests_from_pages_and_broken_ones_write_nothing() {
    let sandbox = Sandbox::empty();
    let listener = Listener::start(&sandbox, "");
    for (from, to, status) in [
        ("chrome-extension://abc", "https://example.org", 403),
        ("chrome-extension://abc", "null", 403),
        ("localhost", "localhost.example.org", 403),
        ("POST", "OPTIONS", 405),
        ("application/json", "text/plain; application/json", 415),
    ] {
        assert_eq!(listener.post_as(&FROM_EXTENSION.replace(from, to), &problem(json!({}))), status, "{to}");
    }
    assert_eq!(listener.send(&format!("{FROM_EXTENSION}\r\nContent-Length: 1000000000\r\n\r\n")), 413);
    assert_eq!(listener.send(&format!("{FROM_EXTENSION}\r\n\r\n")), 411);
    assert_eq!(listener.send(&format!("{FROM_EXTENSION}\r\nCookie: {}", "a".repeat(50_000))), 431);
    assert_eq!(listener.send("\0\0\0"), 400);
    assert_eq!(listener.post_as(FROM_EXTENSION, "{\"name\": "), 400);
    assert_eq!(listener.post(json!({"input": {"type": "file", "fileName": "../sum.in"}})), 400);
    assert_eq!(folders(&sandbox, ""), [""; 0]);
    assert_eq!(
        listener.post_as("POST / HTTP/1.0\r\nContent-Type: application/json", &problem(json!({}))),
        200
    );
}

#[test]
fn a_stalled_client_holds_up_neither_others_nor_ctrl_c() {
    let sandbox = Sandbox::empty();
    let mut listener = Listener::start(&sandbox, "");
    let mut stalled = listener.connect();
    stalled.write_all(b"POST / HT").unwrap();
    assert_eq!(listener.post(json!({})), 200);
    kill_process(Pid::from_child(&listener.process), Signal::INT).unwrap();
    assert_eq!(listener.process.wait().unwrap().code(), Some(130));
}

#[test]
fn a_taken_port_is_named() {
    let sandbox = Sandbox::empty();
    let first = Listener::start(&sandbox, "");
    let port = first.address.rsplit(':').next().unwrap();
    sandbox.judge(&format!("listen --port {port}")).exits(2).says(&format!("port {port}"));
}
