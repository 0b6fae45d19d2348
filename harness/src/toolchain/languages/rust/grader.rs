//! A grader is the crate's root, and the solution is the module that it declares.

use anyhow::bail;
use regex::Regex;

use crate::support::text;
use crate::toolchain::driver::GRADER_FAULT;
use crate::toolchain::languages::prelude::*;

/// The build of a copy of the grader that names the source, if there is a grader.
pub fn around<'a>(build: &Build<'a>, dir: &BuildDir) -> Result<Build<'a>> {
    let mut graded = build.clone();
    let Some(grader) = &build.source.grader else { return Ok(graded) };
    let mut text = text::read(grader)?;
    let declaration = Regex::new(r"(?m)^[ \t]*(?:#\[.*\][ \t]*)?(?:pub\s+)?mod\s+\w+\s*;")?;
    let [only] = declaration.find_iter(&text).collect::<Vec<_>>()[..] else {
        bail!(
            "{GRADER_FAULT} {} must declare one module, which is the solution, as in `mod solution;`",
            grader.display()
        );
    };
    let solution =
        build.stand_in.as_ref().map_or(build.source.path.clone(), |copy| dir.product.join(&copy.name));
    text.insert_str(only.start(), &format!("#[path = {:?}] ", solution.to_string_lossy()));
    (graded.source.path, graded.stand_in) = (dir.aside(grader.file_name().unwrap_or_default()), None);
    dir.write(&graded.source.path, text)?;
    Ok(graded)
}
