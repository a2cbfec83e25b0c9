//! Computes one SHA-256 hash of a sequence of values. The hash changes whenever any of the values
//! does, so the grader uses it as a cache key and to detect changed inputs.

use sha2::{Digest, Sha256};

use super::files::SourceFile;

#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// Adds `part` to the hash. Its length is hashed first, so that `"ab", "c"` and `"a", "bc"`
    /// give different hashes.
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update((part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_files(self, files: &[SourceFile]) -> Self {
        let counted = self.with((files.len() as u64).to_le_bytes());
        files
            .iter()
            .fold(counted, |all, file| all.with(&file.path).with(&file.bytes))
    }

    pub fn hex(self) -> String {
        hex::encode(self.0.finalize())
    }
}
