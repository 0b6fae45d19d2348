//! Every statement here was written for these tests.

mod drafts;
pub mod rows;
pub mod settings;
mod terms;

use super::{Drafted, Unreadable};

fn draft(source: &str) -> Result<Drafted, Unreadable> {
    super::draft(&super::read(source)?, &[])
}

/// In the last three, ` / ` ends a line. An empty sample is none.
fn drafted(story: &str, constraints: &str, input: &str, sample: &str) -> Drafted {
    let [constraints, input] = [constraints, input].map(|lines| lines.replace(" / ", "\n\n"));
    let sample = sample.replace(" / ", "\n");
    let source = format!(
        "{story}\n\n## Constraints\n\n{constraints}\n\n## Input\n\n{input}\n\n```input1\n{sample}\n```\n"
    );
    draft(&source).unwrap()
}
