//! Stores object files and precompiled headers between runs of `grader check`. Each cache entry is
//! a folder whose name is a hash of the inputs that produced its files.
//!
//! The cache is in the user's own cache folder, and never in a submission, where a student could
//! forge it. Any entry may be missing, which only makes a check slower.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use etcetera::BaseStrategy;

use crate::text::{Fingerprint, with_short_name};

/// The environment variable that chooses another folder for the cache. An empty value turns the
/// cache off.
const FOLDER_VARIABLE: &str = "GRADER_CACHE";
/// The name of a file in each cache entry. Its modification time shows when the entry was last
/// used.
const STAMP: &str = "used";
const MOST_PLACES: usize = 300;
/// The size limit of the whole cache. One precompiled header takes about 20 MB.
const MOST_BYTES: u64 = 300 << 20;

#[derive(Clone, Debug)]
pub struct BuildCache {
    folder: PathBuf,
}

impl BuildCache {
    /// Opens the cache, and deletes the least recently used entries if it is too large. Returns
    /// `None` if the cache is turned off or its folder cannot be created.
    pub fn open() -> Option<Self> {
        let folder = match env::var_os(FOLDER_VARIABLE) {
            Some(named) => std::path::absolute(named).ok()?,
            None => etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("knights-tour-grader"),
        };
        fs::create_dir_all(&folder).ok()?;
        let build_cache = Self {
            folder: with_short_name(folder),
        };
        build_cache.keep_within(MOST_PLACES, MOST_BYTES);
        Some(build_cache)
    }

    /// Returns the folder of the cache entry for `key`, creating it if necessary, and records that
    /// the entry was used. Returns `None` if the folder cannot be written.
    pub fn place(&self, key: Fingerprint) -> Option<PathBuf> {
        let place = self.folder.join(key.hex());
        fs::create_dir_all(&place).ok()?;
        fs::write(place.join(STAMP), "\n").ok()?;
        Some(place)
    }

    fn keep_within(&self, most_places: usize, most_bytes: u64) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut places = Vec::from_iter(entries.filter_map(|entry| last_used(entry.path())));
        places.sort_by_key(|(used, _)| Reverse(*used));
        let mut bytes = 0;
        for (number, (_, place)) in places.iter().enumerate() {
            bytes += bytes_in(place);
            if number >= most_places || bytes > most_bytes {
                let _ = fs::remove_dir_all(place);
            }
        }
    }
}

/// Returns the time when a cache entry was last used, with its path. Returns `None` if the path is
/// not a cache entry: the user may have chosen a cache folder that also has other files in it.
fn last_used(place: PathBuf) -> Option<(SystemTime, PathBuf)> {
    hex::decode_to_slice(place.file_name()?.as_encoded_bytes(), &mut [0; 32]).ok()?;
    let used = fs::metadata(place.join(STAMP)).ok()?.modified().ok()?;
    Some((used, place))
}

fn bytes_in(place: &Path) -> u64 {
    let files = fs::read_dir(place).into_iter().flatten().flatten();
    files
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_longest_unused_goes_first_and_the_users_own_files_never() {
        let folder = tempfile::tempdir().unwrap();
        let build_cache = BuildCache {
            folder: folder.path().into(),
        };
        let own = folder.path().join("essays");
        fs::create_dir(&own).unwrap();
        fs::write(own.join(STAMP), [0; 500]).unwrap();
        let places = [1, 2, 3].map(|days: u8| {
            let place = build_cache
                .place(Fingerprint::default().with([days]))
                .unwrap();
            fs::write(place.join("object"), [0; 100]).unwrap();
            let stamp = fs::File::create(place.join(STAMP)).unwrap();
            let used = SystemTime::now() - Duration::from_hours(24) * days.into();
            stamp.set_modified(used).unwrap();
            place
        });
        let kept = || places.each_ref().map(|place| place.exists());
        build_cache.keep_within(2, 1000);
        assert_eq!(kept(), [true, true, false]);
        build_cache.keep_within(2, 150);
        assert_eq!(kept(), [true, false, false]);
        assert!(own.exists());
    }
}
