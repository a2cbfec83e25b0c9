//! Tracks which marker has which submission open, so that markers who share a folder are not sent
//! to the same submission. A *claim* says that one browser page has one submission open, and a
//! *run* is one `grader review` process.
//!
//! A page renews its claim while it is open, and releases the claim when it closes. Each run also
//! locks a file of its own, so other runs can tell when it has ended, even after a crash. Claims
//! are read and written only while the marking folder's lock is held.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::text::write_atomically;

const FOLDER: &str = "marking/claims";

/// How long a claim lasts unless it is renewed. A browser may run a hidden tab's timers only once a
/// minute.
const CLAIM_LIFETIME: SignedDuration = SignedDuration::from_secs(150);
/// How long a submission is reserved for a page that has not loaded yet.
const TIME_TO_OPEN_A_PAGE: SignedDuration = SignedDuration::from_secs(15);

/// The page id for a page that is about to load, and so has no id of its own yet.
pub const NEXT_PAGE: &str = "";

#[derive(Clone, Serialize, Deserialize)]
struct SubmissionClaim {
    marker: String,
    submission: String,
    until: Timestamp,
}

/// Records which submissions this `grader review` process has open (its claims), so that other
/// markers are not sent to them. It also holds a file lock that shows other processes that this one
/// is still running.
pub struct ClaimLock {
    lock_path: PathBuf,
    lock: Option<File>,
    /// The submission that each of this process's browser pages has open, keyed by the id of the
    /// browser page.
    own: BTreeMap<String, SubmissionClaim>,
}

/// The submissions that markers have open at this moment.
pub struct Claims(Vec<SubmissionClaim>);

impl ClaimLock {
    pub fn new(out: &Path, run: &str) -> Self {
        Self {
            lock_path: out.join(FOLDER).join(format!("{run}.lock")),
            lock: None,
            own: BTreeMap::new(),
        }
    }

    /// Records that `page` has `submission` open, replacing the page's previous claim. If
    /// `submission` is `None`, the page's claim is released.
    pub fn claim(&mut self, marker: &str, page: &str, submission: Option<&str>) -> io::Result<()> {
        let now = Timestamp::now();
        let of_the_page = self.own.get(page).map(|claim| claim.submission.clone());
        let shown = submission.or(of_the_page.as_deref());
        self.own.retain(|id, claim| {
            let has_opened = id == NEXT_PAGE && Some(&*claim.submission) == shown;
            id != page && !has_opened && claim.until > now
        });
        let life = match page {
            NEXT_PAGE => TIME_TO_OPEN_A_PAGE,
            _ => CLAIM_LIFETIME,
        };
        self.own.extend(submission.map(|submission| {
            let claim = SubmissionClaim {
                marker: marker.into(),
                submission: submission.into(),
                until: now + life,
            };
            (page.into(), claim)
        }));
        let stored = serde_json::to_vec(&Vec::from_iter(self.own.values()))?;
        write_atomically(&self.lock_path.with_extension("json"), &stored)?;
        if self.lock.is_none() || !self.lock_path.exists() {
            self.lock.insert(File::create(&self.lock_path)?).lock()?;
        }
        Ok(())
    }

    /// Returns the submissions that other `grader review` processes have open, and deletes the
    /// files of processes that have ended. A damaged file is skipped, because it does not affect
    /// any mark.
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
                claims.extend(
                    serde_json::from_slice::<Vec<SubmissionClaim>>(&bytes).unwrap_or_default(),
                );
            }
        }
        Claims::live(claims)
    }

    /// Returns the submissions that are open in any browser page other than `page`, in this process
    /// or another.
    pub fn all_except_page(&self, page: &str) -> Claims {
        let own = self
            .own
            .iter()
            .filter(|(id, _)| *id != page && *id != NEXT_PAGE);
        let mut claims = self.others().0;
        claims.extend(own.map(|(_, claim)| claim.clone()));
        Claims::live(claims)
    }
}

impl Claims {
    fn live(mut claims: Vec<SubmissionClaim>) -> Self {
        claims.retain(|claim| claim.until > Timestamp::now());
        Self(claims)
    }

    pub fn holder(&self, submission: &str) -> Option<&str> {
        let claim = self.0.iter().find(|claim| claim.submission == submission)?;
        Some(&claim.marker)
    }
}
