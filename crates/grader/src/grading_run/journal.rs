//! The marking page's ledger on disk: files in `marks/`, with an action on each line.
//!
//! Each run of `grader review` adds to a file of its own, so copying the files of two folders
//! together merges their marks.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use crate::marks::{Entry, Ledger};
use crate::text::{decode_output, read_within};

pub const MARKS: &str = "marks";
const ENDING: &str = ".jsonl";
const MOST_MEGABYTES: u64 = 256;

/// The newest line that this release knows.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line<T> {
    format: u32,
    #[serde(flatten)]
    entry: T,
}

pub struct Journal {
    folder: PathBuf,
    pub ledger: Ledger,
    /// Of each file when it was last read.
    lengths: HashMap<PathBuf, u64>,
}

impl Journal {
    pub fn open(out: &Path) -> anyhow::Result<Self> {
        let mut journal = Self {
            folder: out.join(MARKS),
            ledger: Ledger::default(),
            lengths: HashMap::new(),
        };
        journal.catch_up()?;
        Ok(journal)
    }

    /// Reads what other markers have added, and says whether there was any.
    pub fn catch_up(&mut self) -> anyhow::Result<bool> {
        let mut has_grown = false;
        for path in self
            .files()
            .with_context(|| format!("cannot read {}", self.folder.display()))?
        {
            let unreadable = || format!("cannot read {}", path.display());
            if self.lengths.get(&path) != Some(&fs::metadata(&path).with_context(unreadable)?.len())
            {
                let bytes = read_within(&path, MOST_MEGABYTES).with_context(unreadable)?;
                self.add_lines(&decode_output(&bytes), &path)?;
                self.lengths.insert(path, bytes.len() as u64);
                has_grown = true;
            }
        }
        Ok(has_grown)
    }

    /// A name that begins with a dot is a draft, or macOS's litter. A mailer or a copy may have
    /// added to a name's ending.
    fn files(&self) -> io::Result<Vec<PathBuf>> {
        if !self.folder.exists() {
            return Ok(Vec::new());
        }
        let entries = walkdir::WalkDir::new(&self.folder).into_iter();
        let mut paths = Vec::new();
        for entry in
            entries.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if !entry.file_type().is_dir() && name.contains(ENDING) {
                paths.push(entry.into_path());
            }
        }
        Ok(paths)
    }

    fn add_lines(&mut self, text: &str, path: &Path) -> anyhow::Result<()> {
        for (number, line) in (1..)
            .zip(text.split_inclusive('\n'))
            .filter(|(_, line)| !line.trim().is_empty())
        {
            match serde_json::from_str::<Line<Entry>>(line) {
                Ok(Line {
                    format: ..=FORMAT,
                    entry,
                }) => self.ledger.add(entry),
                // A run was killed while it wrote this, so it never said that it was saved.
                Err(cause) if cause.is_eof() && !line.ends_with('\n') => {}
                Err(cause)
                    if serde_json::from_str::<Line<()>>(line)
                        .map_or(true, |line| line.format <= FORMAT) =>
                {
                    bail!(
                        "{}, line {number}, is damaged: {cause}. Restore that file, or remove the line",
                        path.display()
                    )
                }
                _ => bail!(
                    "{} is from a newer grader. Install the latest release",
                    path.display()
                ),
            }
        }
        Ok(())
    }

    /// The entry is on the disk when this succeeds, and is not there at all when it fails. `name`
    /// is that of this run's own file.
    pub fn append(&mut self, name: &str, entry: Entry) -> io::Result<()> {
        let mut line = serde_json::to_vec(&Line {
            format: FORMAT,
            entry: &entry,
        })?;
        line.push(b'\n');
        fs::create_dir_all(&self.folder)?;
        let path = self.folder.join(format!("{name}{ENDING}"));
        let mut file = File::options().create(true).append(true).open(&path)?;
        let length = file.metadata()?.len();
        let written = file
            .write_all(&line)
            .and_then(|()| file.sync_all())
            .and_then(|()| match length {
                0 => self.sync_folders(),
                _ => Ok(()),
            });
        if written.is_err() {
            file.set_len(length)?;
            return written;
        }
        self.lengths.insert(path, length + line.len() as u64);
        self.ledger.add(entry);
        Ok(())
    }

    /// A new file's name is kept by its folder. Windows cannot open a folder to do this.
    fn sync_folders(&self) -> io::Result<()> {
        for folder in [self.folder.clone(), self.folder.join("..")]
            .iter()
            .filter(|_| cfg!(unix))
        {
            File::open(folder)?.sync_all()?;
        }
        Ok(())
    }
}
