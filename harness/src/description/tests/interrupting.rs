//! An interrupt ends every kind of work with an error, never with a wrong result.

use super::parse;
use crate::description::{Description, Probe, Sizes, Spacing};
use crate::support::interrupt::Cancellation;

#[test]
fn all_work_gives_way() {
    let source = "n: 2..500; p[n]: 1..n distinct; tree n { u v }";
    let description = parse(source);
    let input = description.generate(1, 1, Sizes::Max).unwrap();

    let run = Cancellation::default();
    run.enter(|| {
        let mut probed = Vec::new();
        let shrunk = description.shrink(input.clone(), 1, &mut |candidate, _| {
            probed.push(candidate.clone());
            run.cancel();
            Probe::Fails
        });
        assert_eq!((probed.len(), shrunk.text()), (1, probed[0].text()));

        assert_eq!(Description::parse(source, "--input").err().unwrap().title, "interrupted");
        assert_eq!(description.generate(1, 1, Sizes::Max).unwrap_err().title, "interrupted");
        assert_eq!(description.read(input.text(), Spacing::Strict).unwrap_err().message, "interrupted");
        let enumerated: Vec<String> = description.enumerate().map(|input| input.unwrap_err().title).collect();
        assert_eq!(enumerated, ["interrupted"]);
    });

    assert_eq!(description.generate(1, 1, Sizes::Max).unwrap().text(), input.text());
}
