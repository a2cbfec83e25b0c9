//! A short name for many parts, which changes whenever one of them does.

use sha2::{Digest, Sha256};

use super::files::SourceFile;

#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// The length goes first, so that no two lists of parts run together into the same bytes.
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
