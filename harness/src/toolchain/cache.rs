//! The build cache: folders that appear whole, by one rename, and never change afterwards.
//!
//! Whoever uses an entry holds its folder, and eviction leaves a held folder alone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::dependency::Dependency;
use crate::exec::os::files;
use crate::exec::{MB, ScratchFolder};
use crate::support::paths::{OURS, folder_of};
use crate::support::units;

const DEFAULT_CAP: u64 = 2048 * MB;
const MANIFEST: &str = ".manifest.json";

/// A key can have several entries, when a stale one is still in use.
const SLOTS: u32 = 64;

/// Only a power cut or a killed warden leaves a build folder behind.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    pub fn with(self, part: impl AsRef<[u8]>) -> Key {
        Key(Sha256::new().chain_update(self.0).chain_update(part).finalize().into())
    }

    fn slot(&self, slot: u32) -> String {
        let hex: String = self.0[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{OURS}{hex}-{slot}")
    }
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    bytes: u64,
    dependencies: Vec<Dependency>,
}

impl Manifest {
    fn read(entry: &Path) -> Option<Manifest> {
        serde_json::from_slice(&fs::read(entry.join(MANIFEST)).ok()?).ok()
    }
}

#[derive(Debug)]
pub struct Entry {
    pub path: PathBuf,
    lock: File,
}

impl Entry {
    fn hold(path: &Path) -> io::Result<Entry> {
        Ok(Entry { path: path.to_owned(), lock: files::hold_folder(path)? })
    }

    pub fn dependencies(&self) -> Vec<Dependency> {
        Manifest::read(&self.path).map_or(vec![Dependency::Unsettled], |manifest| manifest.dependencies)
    }

    fn is_sound(&self) -> bool {
        // It may have been evicted, and its name reused, while we waited for the lock.
        files::is_still_at(&self.lock, &self.path)
            && Manifest::read(&self.path).is_some_and(|Manifest { bytes, dependencies }| {
                bytes == bytes_in(&self.path) && dependencies.iter().all(Dependency::holds)
            })
    }
}

#[derive(Clone)]
pub struct Cache {
    entries: PathBuf,
    /// Where entries are made. On the same file system, so that publishing one is a rename.
    pub staging: PathBuf,
    cap: u64,
}

impl Cache {
    pub fn open() -> Result<Cache> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let root = variable("JUDGE_CACHE")
            .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("judge")))
            .or_else(|| Some(env::home_dir()?.join(".cache/judge")))
            .context("there is no home folder for the build cache; set JUDGE_CACHE")?;
        let root = std::path::absolute(root)?;
        let cap = match env::var("JUDGE_CACHE_LIMIT") {
            Ok(cap) => units::parse_size(&cap).map_err(|cause| anyhow!("JUDGE_CACHE_LIMIT: {cause}"))?,
            Err(_) => DEFAULT_CAP,
        };
        Cache::at(&root, cap)
    }

    pub fn at(root: &Path, cap: u64) -> Result<Cache> {
        let cache = Cache { entries: root.join("builds"), staging: root.join("staging"), cap };
        fs::create_dir_all(&cache.entries).and_then(|()| fs::create_dir_all(&cache.staging)).with_context(
            || {
                format!(
                    "cannot make the build cache {} (set JUDGE_CACHE to use another folder)",
                    root.display()
                )
            },
        )?;
        let Cache { entries, staging, .. } = cache;
        Ok(Cache {
            entries: files::name_for_any_tool(entries),
            staging: files::name_for_any_tool(staging),
            cap,
        })
    }

    pub fn owns(&self, path: &Path) -> bool {
        path.starts_with(&self.entries) || path.starts_with(&self.staging)
    }

    /// Whether `text` differs from the last that was noted of this subject. It is noted in its turn.
    pub fn is_news(&self, subject: &Key, text: &str) -> bool {
        let note = self.entries.with_file_name("seen").join(subject.slot(0));
        let digest = Key::default().with(text).0;
        let is_news = !fs::read(&note).is_ok_and(|noted| noted == digest);
        if is_news {
            // What cannot be noted is news again.
            let _ = fs::create_dir_all(folder_of(&note)).and_then(|()| fs::write(&note, digest));
        }
        is_news
    }

    pub fn find(&self, key: &Key) -> Option<Entry> {
        let held = (0..SLOTS).map_while(|slot| Entry::hold(&self.entries.join(key.slot(slot))).ok());
        let entry = held.into_iter().find(Entry::is_sound)?;
        // Eviction goes by this date.
        let _ = entry.lock.set_modified(SystemTime::now());
        Some(entry)
    }

    /// The entry of that key, which `fill` writes into an empty folder if there is none yet.
    pub fn find_or_make(&self, key: &Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<Entry> {
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        let folder = ScratchFolder::inside(&self.staging)?;
        fill(folder.path())?;
        self.publish(key, folder.path(), Vec::new())
    }

    /// Moves a finished folder from `staging` into the cache.
    pub fn publish(&self, key: &Key, folder: &Path, dependencies: Vec<Dependency>) -> Result<Entry> {
        let refusal = || format!("cannot store a build in {}", self.entries.display());
        // A path that JSON cannot spell makes an entry that is used once.
        let manifest =
            serde_json::to_vec(&Manifest { bytes: bytes_in(folder), dependencies }).unwrap_or_default();
        fs::write(folder.join(MANIFEST), manifest).with_context(refusal)?;
        let ours = Entry::hold(folder).with_context(refusal)?;
        for path in (0..SLOTS).map(|slot| self.entries.join(key.slot(slot))) {
            self.evict(&path);
            // Each system has another error for a name that is taken.
            let moved = || match fs::rename(folder, &path) {
                Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty || path.exists() => Ok(false),
                result => result.map(|()| true),
            };
            match files::patiently(moved) {
                Ok(true) => {
                    self.trim();
                    return Ok(Entry { path, ..ours });
                }
                Ok(false) => {
                    if let Some(theirs) = Entry::hold(&path).ok().filter(Entry::is_sound) {
                        return Ok(theirs);
                    }
                }
                Err(error) => return Err(error).with_context(refusal),
            }
        }
        Err(anyhow!("too many stale copies of it are in use").context(refusal()))
    }

    /// Evicts the least recently used entries until the rest fit the cap.
    fn trim(&self) {
        for (used, path) in dated(&self.staging) {
            if used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_dir_all(path);
            }
        }
        let mut entries = dated(&self.entries);
        entries.sort();
        let mut total = 0;
        for (_, path) in entries.iter().rev() {
            total += bytes_in(path);
            if total > self.cap {
                self.evict(path);
            }
        }
    }

    /// Leaves alone an entry that is in use. One that is half removed is unsound, so never found.
    fn evict(&self, path: &Path) {
        files::remove_unless_held(path, &self.staging);
    }
}

fn dated(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    // The cache may have been pointed at a folder that holds other things.
    let entries = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(OURS.as_bytes()));
    entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect()
}

fn bytes_in(entry: &Path) -> u64 {
    let files = WalkDir::new(entry).into_iter().flatten().filter(|file| file.file_name() != MANIFEST);
    files
        .filter_map(|file| fs::metadata(file.path()).ok())
        .filter(fs::Metadata::is_file)
        .map(|file| file.len())
        .sum()
}
