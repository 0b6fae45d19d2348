//! Picks the class to run from those that a build made.

use std::fs;
use std::path::Path;

use cafebabe::attributes::AttributeData;
use cafebabe::{ClassFile, ParseOptions};
use walkdir::WalkDir;

/// The class with a `main`, with its package. Those compiled from `file` come before those that it uses,
/// and then the earliest of the `preferred` names wins.
pub fn main_class(folder: &Path, file: &str, preferred: &[&str]) -> Option<String> {
    let paths = WalkDir::new(folder).into_iter().flatten().map(|entry| entry.path().to_owned());
    let files: Vec<Vec<u8>> =
        paths.filter(|path| path.extension() == Some("class".as_ref())).flat_map(fs::read).collect();
    let mut options = ParseOptions::default();
    options.parse_bytecode(false);
    let classes: Vec<ClassFile> =
        files.iter().flat_map(|bytes| cafebabe::parse_class_with_options(bytes, &options)).collect();

    let parent = |class: &&ClassFile| {
        classes.iter().find(|other| class.super_class.as_deref() == Some(&other.this_class))
    };
    let rank = |class| {
        let lineage = std::iter::successors(Some(class), parent);
        let (inherited, takes_arguments) =
            lineage.enumerate().find_map(|(up, class)| Some((up, main_of(class)?)))?;
        let name: &str = &class.this_class;
        let choice = preferred.iter().position(|&wanted| name.rsplit('/').next() == Some(wanted));
        let is_own = class
            .attributes
            .iter()
            .any(|it| matches!(&it.data, AttributeData::SourceFile(from) if from == file));
        Some((!is_own, !takes_arguments, choice.unwrap_or(usize::MAX), inherited, name.contains('$'), name))
    };
    classes.iter().filter_map(rank).min().map(|(.., name)| name.replace('/', "."))
}

/// Whether the class's `main` takes the arguments, if it has one. Newer JVMs accept one that does not.
fn main_of(class: &ClassFile) -> Option<bool> {
    let mains = class.methods.iter().filter(|method| method.name == "main");
    let takes_arguments = |descriptor: String| match descriptor.as_str() {
        "([Ljava/lang/String;)V" => Some(true),
        "()V" => Some(false),
        _ => None,
    };
    mains.filter_map(|method| takes_arguments(method.descriptor.to_string())).max()
}
