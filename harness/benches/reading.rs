//! The book's reader on five million integers, against the usual hand-written C++ one.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::bench::{Bench, medians};

pub fn run(bench: &Bench) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut case = |_| {
        let piles: Vec<String> =
            (0..100).map(|_| random.random_range(1..=1_000_000u32).to_string()).collect();
        format!("100\n{}\n", piles.join(" "))
    };
    bench.write("big.in", (0..50_000).map(&mut case).collect::<String>() + "0\n");
    bench.shell("judge bundle hdu1850 --lang rust -o bundle.rs; rustc -O bundle.rs -o rust; g++ -O2 hdu1850.cpp -o cpp");
    bench.shell("cmp <(./rust < big.in) <(./cpp < big.in)");

    let rows = [("C++, buffered getchar", "./cpp"), ("the hdu1850 Rust bundle", "./rust")];
    let five_runs = |program| {
        bench.seconds(&format!("for run in 1 2 3 4 5; do {program} < big.in > /dev/null; done")) / 5.0
    };
    let times = medians(rows.iter().map(|&(_, program)| Box::new(move || five_runs(program)) as _).collect());
    for ((label, _), time) in rows.iter().zip(&times) {
        println!("{label:<26}{:>8.1} ms{:>10.2} × C++", time * 1e3, time / times[0]);
    }
}
