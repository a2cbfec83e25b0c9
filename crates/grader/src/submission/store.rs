//! Stores the bytes of students' files until they are graded. A [`Store`] keeps them in memory
//! while the total is small, and then moves them to one temporary file. This stops a large class
//! from using too much memory.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::SpooledTempFile;

const IN_MEMORY: usize = 8 << 20;

#[derive(Clone, Debug)]
pub struct Store(Arc<Mutex<SpooledTempFile>>);

/// A handle to one file's bytes in a [`Store`].
#[derive(Clone, Debug)]
pub struct StoredBytes {
    store: Store,
    start: u64,
    pub size: u64,
}

/// Returns an empty temporary file, which stays in memory until it grows large.
pub fn scratch() -> SpooledTempFile {
    SpooledTempFile::new(IN_MEMORY)
}

impl Default for Store {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(scratch())))
    }
}

impl Store {
    pub fn keep(&self, bytes: &mut dyn Read) -> io::Result<StoredBytes> {
        let mut file = self.lock();
        let start = file.seek(SeekFrom::End(0))?;
        let size = io::copy(bytes, &mut *file)?;
        Ok(StoredBytes {
            store: self.clone(),
            start,
            size,
        })
    }

    fn lock(&self) -> MutexGuard<'_, SpooledTempFile> {
        // A poisoned lock is safe to use: every access starts with a seek, so a panic in another
        // thread leaves no bad state.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl StoredBytes {
    pub fn copy_to(&self, sink: &mut dyn io::Write) -> io::Result<u64> {
        let mut file = self.store.lock();
        file.seek(SeekFrom::Start(self.start))?;
        io::copy(&mut Read::by_ref(&mut *file).take(self.size), sink)
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes)?;
        Ok(bytes)
    }
}
