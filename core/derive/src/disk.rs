//! Slow results on disk, by key. A file that is damaged, or cannot be written, costs only time.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use crate::Key;
use crate::pass::caught;

#[derive(Clone, Debug)]
pub struct DiskCache {
    folder: PathBuf,
    budget_bytes: u64,
    /// What may be written before the folder is measured again.
    slack_bytes: Arc<AtomicI64>,
}

impl DiskCache {
    /// The folder is made when something is first kept.
    pub fn new(folder: PathBuf) -> Self {
        Self::with_budget(folder, 4 << 30)
    }

    pub fn with_budget(folder: PathBuf, budget_bytes: u64) -> Self {
        Self { folder, budget_bytes, slack_bytes: Arc::default() }
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{key:032x}"))
    }

    /// A project from elsewhere must not steer writes out of its folder, and a read sets a file's time.
    fn is_linked(&self) -> bool {
        self.folder.ancestors().take(2).any(Path::is_symlink)
    }

    pub fn get<T>(&self, key: Key, decode: fn(&[u8]) -> Option<T>) -> Option<T> {
        let path = self.path(key);
        let metadata = path.symlink_metadata().ok()?;
        if self.is_linked() || !metadata.is_file() || metadata.len() > self.budget_bytes {
            return None;
        }
        let bytes = fs::read(&path).ok()?;
        let (contents, checksum) = bytes.split_last_chunk()?;
        // A checksum finds damage, but anyone can write one.
        let decoded = || caught(|| decode(contents)).ok()?;
        let value = (xxh3_64(contents).to_le_bytes() == *checksum).then(decoded)??;
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(value)
    }

    pub fn put(&self, key: Key, contents: &[u8]) {
        if self.is_linked() {
            return;
        }
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let _ = File::create_new(self.folder.join(".gitignore"))
                .map(|mut file| file.write_all(b"*\n"));
            let _ = fs::remove_file(self.path(key));
            let mut file = File::create_new(self.path(key))?;
            file.write_all(contents)?;
            file.write_all(&xxh3_64(contents).to_le_bytes())
        };
        if write().is_err() {
            let _ = fs::remove_file(self.path(key));
        }
        let bytes = contents.len() as i64;
        if self.slack_bytes.fetch_sub(bytes, Ordering::Relaxed) <= bytes {
            self.slack_bytes.store((self.budget_bytes / 64) as i64, Ordering::Relaxed);
            self.trim();
        }
    }

    /// The least recently used go first.
    fn trim(&self) {
        let is_ours = |name: &str| name.len() == 32 && Key::from_str_radix(name, 16).is_ok();
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
            .filter_map(|entry| {
                let metadata = entry.metadata().ok()?;
                Some((std::cmp::Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
            })
            .collect();
        files.sort();
        let mut total_bytes = 0;
        for (_, bytes, path) in files {
            total_bytes += bytes;
            if total_bytes > self.budget_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}
