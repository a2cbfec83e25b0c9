//! Who has which submission open, so that markers who share a folder are not handed the same one.
//!
//! Each run holds the lock of a file of its own, so its claim lapses however it ends. Claims are
//! read and written only while the marking folder's lock is held.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::text::write_atomically;

const FOLDER: &str = "marking/claims";

#[derive(Serialize, Deserialize)]
struct Claim {
    marker: String,
    submission: String,
}

/// This run's place among the markers.
pub struct ClaimLock {
    lock_path: PathBuf,
    lock: Option<File>,
}

/// Those of the other runs.
pub struct Claims(Vec<Claim>);

impl ClaimLock {
    pub fn new(out: &Path, run: &str) -> Self {
        Self {
            lock_path: out.join(FOLDER).join(format!("{run}.lock")),
            lock: None,
        }
    }

    /// In place of its last claim.
    pub fn claim(&mut self, marker: &str, submission: Option<&str>) -> io::Result<()> {
        let claim = submission.map(|submission| Claim {
            marker: marker.into(),
            submission: submission.into(),
        });
        write_atomically(
            &self.lock_path.with_extension("json"),
            &serde_json::to_vec(&claim)?,
        )?;
        if self.lock.is_none() {
            self.lock.insert(File::create(&self.lock_path)?).lock()?;
        }
        Ok(())
    }

    /// It clears away what ended runs have left. A claim is no mark, so a damaged one is passed
    /// over.
    pub fn others(&self) -> Claims {
        let entries = fs::read_dir(self.lock_path.with_file_name(""))
            .into_iter()
            .flatten()
            .flatten();
        let locks = entries.map(|entry| entry.path()).filter(|path| {
            path.extension() == self.lock_path.extension() && *path != self.lock_path
        });
        let mut claims = Vec::new();
        for lock in locks {
            let stored = lock.with_extension("json");
            if File::open(&lock).is_ok_and(|file| file.try_lock_shared().is_ok()) {
                let _ = (fs::remove_file(&stored), fs::remove_file(&lock));
            } else if let Ok(bytes) = fs::read(&stored) {
                claims.extend(serde_json::from_slice::<Claim>(&bytes));
            }
        }
        Claims(claims)
    }
}

impl Claims {
    pub fn holder(&self, submission: &str) -> Option<&str> {
        let claim = self.0.iter().find(|claim| claim.submission == submission)?;
        Some(&claim.marker)
    }
}
