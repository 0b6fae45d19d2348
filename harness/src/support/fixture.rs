//! Temporary folders of files, for unit tests.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

pub fn tree<P: AsRef<Path>, C: AsRef<[u8]>>(files: &[(P, C)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("judge 石 ").tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}
