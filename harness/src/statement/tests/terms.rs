//! What a statement says besides its input's shape: samples, limits, and how outputs are judged.

use std::time::Duration;

use crate::statement::read;

const PLAIN: &str = "Bees\n\nConstraints\n1 ≤ N ≤ 9\n1 ≤ A_i ≤ 9\n\nInput\nN\nA_1 ... A_N\n\nOutput\nPrint the honey.\n\n\
    Sample Input 1\n2\n5 1\n\nSample Output 1\n6\nThe two hives give 5 and 1.\n\nSample Input 2\n1\n4\nSample Output 2\n4\n";

fn samples(source: &str) -> Vec<(String, Option<String>)> {
    read(source).unwrap().samples.into_iter().map(|sample| (sample.input, sample.answer)).collect()
}

#[test]
fn every_markup_gives_each_sample_its_own_answer() {
    let head = "<h3>Input</h3><p>The line holds $n$.</p><h3>Output</h3><p>The honey.</p>";
    let sources = [
        PLAIN.to_owned(),
        format!("# {}", PLAIN.replace('\n', " \r\n")),
        "## Input\nx\n## Output\ny\n```input1\n2\n5 1\n```\n```input2\n1\n4\n```\n```output1\n6\n\n```\n```output2\n4\n```".to_owned(),
        format!(
            "{head}<table><tr><th>Sample Input 1<th>Sample Output 1<tr><td><pre>2\n5 1</pre><td><pre>6</pre></table>\
             <div>Input</div><pre><div>1</div><div>4</div></pre><div>Output</div><pre>\n4</pre>"
        ),
        "\\InputFile\nx\n\\OutputFile\ny\n\\Examples\n\\exmp{2\n5 1\n}{6\n}%\n\\exmp{1\n4}{4}".to_owned(),
    ];
    let expected = [("2\n5 1\n", "6\n"), ("1\n4\n", "4\n")]
        .map(|(input, answer)| (input.to_owned(), Some(answer.to_owned())));
    for source in sources {
        assert_eq!(samples(&source), expected, "{source}");
    }
}

#[test]
fn an_answer_whose_end_is_not_plain_is_left_out() {
    for ending in ["\n2+2\n", "Source code\n", "N=1\nThe hive gives all.\n"] {
        assert_eq!(samples(&format!("{PLAIN}{ending}"))[1], ("1\n4\n".to_owned(), None), "{ending}");
    }
}

#[test]
fn spaces_at_the_ends_of_lines_and_a_marked_title_change_no_draft() {
    let plain = super::draft(PLAIN).unwrap();
    assert_eq!((&*plain.description, plain.gaps.len()), ("N: 1..9\nA[N]: 1..9", 0));
    let lines: Vec<&str> = PLAIN.lines().collect();
    for at in 0..lines.len() {
        let spaced = format!("{} \n{}\n", lines[..=at].join("\n"), lines[at + 1..].join("\n"));
        assert_eq!(super::draft(&spaced).unwrap(), plain, "{spaced}");
    }
    for title in ["# ", "## Problem: ", "**"] {
        assert_eq!(super::draft(&format!("{title}{PLAIN}")).unwrap(), plain, "{title}");
    }
}

#[test]
fn limits_are_read_as_each_site_writes_them() {
    let sources = [
        "Time Limit: 1.5 sec / Memory Limit: 64 MiB",
        "<div><div>time limit per test</div>1.5 seconds</div><div><div>memory limit per test</div>64 megabytes</div>",
        "## Input\n\n- **Time limit:** $1500$ ms\n- **Memory limit:** 65536 KB",
        "Time Limit: 1500/1000 MS (Java/Others)    Memory Limit: 65536/32768 K (Java/Others)",
        "\\begin{problem}{Bees}{standard input}{standard output}{1.5 seconds}{64 megabytes}",
    ];
    for source in sources {
        let limits = read(source).unwrap().limits();
        assert_eq!(
            (limits.time, limits.memory),
            (Some(Duration::from_millis(1500)), Some(64 << 20)),
            "{source}"
        );
    }
    assert_eq!(
        read("Mira has a time limit of 5 seconds for each hive.").unwrap().limits(),
        Default::default()
    );
}

#[test]
fn the_output_section_picks_the_checker() {
    let terms = [
        ("Print the honey. Do not print any spaces.", None, false),
        ("An absolute or relative error of $5 \\times 10^{-7}$ is allowed.", Some("float:5e-7"), false),
        ("Any answer with a relative error of at most 1e-9 will be accepted.", Some("float:1e-9"), false),
        (
            "Its absolute error may be $0.01$.",
            Some("kattis case_sensitive float_absolute_tolerance 1e-2"),
            false,
        ),
        ("Print it with at least four digits after the decimal point.", Some("float:1e-4"), false),
        ("The absolute or relative error must be small.", None, true),
        ("Print `YES` or `NO`. You can print each letter in any case.", Some("nocase"), false),
        ("Print `YES` in any case (upper or lower), and then any such path.", Some("nocase"), true),
        ("Print the hives in any order.", None, true),
        ("If there are many ways, print any one.", None, true),
        ("If there are several with any weight, print the smallest.", None, false),
    ];
    for (sentence, checker, has_latitude) in terms {
        let terms = read(&format!("## Input\n\nx\n\n## Output\n\n{sentence}")).unwrap().answer_terms();
        assert_eq!(
            (terms.checker.as_deref(), terms.latitude.is_some()),
            (checker, has_latitude),
            "{sentence}"
        );
    }
}
