//! All platform code, and all unsafe code.

pub mod files;
