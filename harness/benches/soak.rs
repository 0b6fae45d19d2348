//! Ten million cases on a right solution while every core is busy: no false verdict, and nothing grows.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::bench::{Bench, TINY_NIM};

const CASES: u64 = 10_000_000;
const GAUGES: [&str; 5] = ["memory KiB", "residents' KiB", "descriptors", "helper processes", "disk KiB"];

pub fn run(bench: &Bench) {
    bench.shell("mkdir tmp; cp nim.cpp reference.cpp");
    let words = [
        "judge",
        "stress",
        "nim.cpp",
        "--reference",
        "reference.cpp",
        "--input",
        TINY_NIM,
        "--time-limit",
        "100ms",
        "--json",
    ];
    let mut command = bench.command(&words);
    command.args(["--cases", &CASES.to_string()]).env("TMPDIR", bench.path("tmp")).stdout(Stdio::piped());
    let mut harness = command.spawn().unwrap();

    let (began, done, mut samples) = (Instant::now(), AtomicBool::new(false), Vec::new());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        while harness.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_secs(10));
            samples.extend(sample(bench, harness.id()));
        }
        done.store(true, Relaxed);
    });

    let report: serde_json::Value =
        serde_json::from_slice(&harness.wait_with_output().unwrap().stdout).unwrap();
    println!(
        "{} after {} cases in {:.0} s; warnings: {}",
        report["verdict"],
        report["cases"],
        began.elapsed().as_secs_f64(),
        report["warnings"]
    );
    assert!(report["ok"] == true && report["cases"] == CASES, "{report}");
    let (early, late) = samples.split_at(samples.len() / 2);
    for (index, name) in GAUGES.iter().enumerate() {
        let [early, late] = [early, late].map(|half| half.iter().map(|sample| sample[index]).max().unwrap());
        println!("{name:<18} at most {early} in the first half, {late} in the second");
        assert!(late <= early + early / 10 + 2, "{name} grew");
    }
}

/// `None` once the harness has ended.
fn sample(bench: &Bench, pid: u32) -> Option<[u64; 5]> {
    let first_number = |text: &str| text.split_whitespace().next()?.parse().ok();
    let memory = |pid: u32| {
        first_number(fs::read_to_string(format!("/proc/{pid}/status")).ok()?.split_once("VmRSS:")?.1)
    };
    let wardens = children(pid);
    Some([
        memory(pid)?,
        wardens.iter().flat_map(|&warden| children(warden)).filter_map(memory).max().unwrap_or(0),
        fs::read_dir(format!("/proc/{pid}/fd")).ok()?.count() as u64,
        wardens.len() as u64,
        first_number(&bench.shell("du -sk . || true"))?,
    ])
}

fn children(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    lists.split_whitespace().flat_map(str::parse).collect()
}
