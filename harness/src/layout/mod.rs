//! Tests as other tools keep them.

mod package;

pub use package::{Checker, Derivation, Helper, Package, Promise, Protocol, StoredTest, Submission};
