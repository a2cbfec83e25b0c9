//! Saves the marking page's decisions on disk, and loads them into a [`Ledger`].
//!
//! Each *action* (one thing that a marker does on the page) is a file in `marks/` that is named
//! after its content and is never changed. So markers can copy their files into each other's
//! folders in any direction, any number of times. An earlier release wrote many actions into one
//! file, one on each line, and those files are read in the same way.
//!
//! Whenever the results are written, the actions that they include are recorded in `marking/`. If a
//! recorded action is later missing or altered, the grader stops with an error.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::input_digest::digest;
use crate::marks::{Decision, Ledger, LedgerEntry, last_title};
use crate::text::{
    DRAFT_PREFIX, counted, decode_output, list, lowercase_alphanumerics, read_within,
};

pub const MARKS: &str = "marks";
/// The file that lists every action that the last results included. It has the same format as a
/// file in `marks/`.
pub const COUNTED_ACTIONS: &str = "marking/actions.jsonl";

const ENDING: &str = ".jsonl";
const START_OF_A_LINE: &str = "{\"format\":";
const MOST_MEGABYTES: u64 = 256;

/// The version of the file format in which this release saves marking actions. Each line of a file
/// in `marks/` states its version, and a line with a higher version than this is rejected.
const FORMAT: u32 = 2;

/// One line of a file of marks: an action, and the number of its format.
#[derive(Serialize, Deserialize)]
struct ActionLine<T> {
    format: u32,
    #[serde(flatten)]
    entry: T,
}

/// A file's length and modification time, which show whether the file has changed since it was
/// read.
type FileStamp = (u64, Option<SystemTime>);

/// The marking actions of one output folder, and the files that they were read from.
pub struct Journal {
    out: PathBuf,
    pub ledger: Ledger,
    /// Maps each action's id to its line of JSON and the file that contains that line.
    lines: BTreeMap<String, (String, PathBuf)>,
    stamps: HashMap<PathBuf, FileStamp>,
}

/// The changes that [`Journal::catch_up`] found on disk.
#[derive(Default)]
pub struct JournalUpdate {
    pub has_new_actions: bool,
    /// The number of actions that were missing from the disk, and were written again from memory.
    pub written_back: usize,
}

impl Journal {
    /// Loads every action in the output folder `out`. Fails if a file is damaged, or if an action
    /// that the last results included is missing or altered.
    pub fn open(out: &Path) -> anyhow::Result<Self> {
        // Read the list of counted actions first. Otherwise a marker could act and publish between
        // the two reads, and the new action would seem to be missing.
        let record = out.join(COUNTED_ACTIONS);
        let counted_actions = match record.exists() {
            true => read_text(&record)?,
            false => String::new(),
        };
        let journal = Self::read(out)?;
        journal.ensure_none_is_lost(&counted_actions)?;
        journal.ensure_items_are_defined()?;
        Ok(journal)
    }

    fn read(out: &Path) -> anyhow::Result<Self> {
        let mut journal = Self {
            out: out.into(),
            ledger: Ledger::default(),
            lines: BTreeMap::new(),
            stamps: HashMap::new(),
        };
        for (path, stamp) in journal.files()? {
            journal.add_file(path, stamp)?;
        }
        Ok(journal)
    }

    /// Loads the actions that other markers have added since the last read. Any action that has
    /// disappeared from the disk is written again. That happens if the folder is replaced while the
    /// marking page is open.
    pub fn catch_up(&mut self) -> anyhow::Result<JournalUpdate> {
        let (files, count) = (self.files()?, self.lines.len());
        let mut update = JournalUpdate::default();
        let mut known = self.stamps.iter();
        if known.any(|(path, stamp)| files.get(path) != Some(stamp)) {
            let mut on_disk = Self::read(&self.out)?;
            for entry in self.ledger.entries() {
                if !on_disk.has(entry)? {
                    on_disk.write(entry.clone(), self.lines[&entry.id].0.clone())?;
                    update.written_back += 1;
                }
            }
            *self = on_disk;
        } else {
            for (path, stamp) in files {
                if !self.stamps.contains_key(&path) {
                    self.add_file(path, stamp)?;
                }
            }
        }
        update.has_new_actions = self.lines.len() != count;
        Ok(update)
    }

    /// Returns a digest of all the actions, or `None` if there are no actions.
    pub fn digest(&self) -> Option<String> {
        (!self.lines.is_empty()).then(|| digest(self.text().as_bytes()))
    }

    /// Returns all the actions as JSON, one on each line.
    pub fn text(&self) -> String {
        self.lines
            .values()
            .flat_map(|(line, _)| [line, "\n"])
            .collect()
    }

    /// Lists the files under `marks/`, with their stamps. A name that starts with a dot is skipped,
    /// because it is a temporary file or was added by macOS. Fails if a file is only an iCloud
    /// placeholder.
    fn files(&self) -> anyhow::Result<BTreeMap<PathBuf, FileStamp>> {
        let (folder, mut files) = (self.out.join(MARKS), BTreeMap::new());
        let unreadable = || format!("cannot read {}", folder.display());
        let entries = WalkDir::new(&folder).into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !name.starts_with('.') || name.ends_with(".icloud")
        });
        for entry in entries.take_while(|_| folder.exists()) {
            let entry = entry.with_context(unreadable)?;
            ensure!(
                entry.path().extension() != Some("icloud".as_ref()),
                "{} is a placeholder for a file of marks that is stored only in iCloud. \
                 Download that file first",
                entry.path().display()
            );
            let metadata = fs::metadata(entry.path()).with_context(unreadable)?;
            if metadata.is_file() {
                let stamp = (metadata.len(), metadata.modified().ok());
                files.insert(entry.into_path(), stamp);
            }
        }
        Ok(files)
    }

    /// Loads the actions from one file, if it is a file of marks. Such a file is recognised by its
    /// name or by how its text starts, because emailing or copying may have changed its extension.
    fn add_file(&mut self, path: PathBuf, stamp: FileStamp) -> anyhow::Result<()> {
        let text = read_text(&path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.to_lowercase().contains(ENDING) || text.trim_start().starts_with(START_OF_A_LINE) {
            for (number, line) in (1..).zip(text.split_inclusive('\n')) {
                if let Some(entry) = parse(line, number, &path)? {
                    self.add(entry, line.trim().into(), &path)?;
                }
            }
        }
        self.stamps.insert(path, stamp);
        Ok(())
    }

    /// Adds an action to the ledger, unless it is already there. Fails if a different action has
    /// the same id.
    fn add(&mut self, entry: LedgerEntry, line: String, path: &Path) -> anyhow::Result<()> {
        if let Some(known) = self.ledger.entry(&entry.id) {
            ensure!(
                is_the_same_action(known, &entry),
                "{} and {} contain different versions of the same marking action. Delete the \
                 file that was edited",
                self.lines[&entry.id].1.display(),
                path.display()
            );
            return Ok(());
        }
        self.lines.insert(entry.id.clone(), (line, path.into()));
        self.ledger.add(entry);
        Ok(())
    }

    /// Returns whether this journal contains the action `entry`. Fails if it contains an altered
    /// version of that action.
    fn has(&self, entry: &LedgerEntry) -> anyhow::Result<bool> {
        let Some(here) = self.ledger.entry(&entry.id) else {
            return Ok(false);
        };
        ensure!(
            is_the_same_action(here, entry),
            "{} has been altered since its marks were counted. Delete it, and copy {} into {} to \
             get those marks back. Then change them on the marking page",
            self.lines[&entry.id].1.display(),
            self.out.join(COUNTED_ACTIONS).display(),
            self.out.join(MARKS).display()
        );
        Ok(true)
    }

    /// Fails if an action in `counted_actions`, the text of [`COUNTED_ACTIONS`], is missing or
    /// altered.
    fn ensure_none_is_lost(&self, counted_actions: &str) -> anyhow::Result<()> {
        let (record, mut lost) = (self.out.join(COUNTED_ACTIONS), Vec::new());
        let here = BTreeSet::from_iter(self.lines.values().map(|(line, _)| line.as_str()));
        for (number, line) in (1..).zip(counted_actions.split_inclusive('\n')) {
            if !here.contains(line.trim())
                && let Some(entry) = parse(line, number, &record)?
                && !self.has(&entry)?
            {
                lost.push(entry);
            }
        }
        let markers = BTreeSet::from_iter(lost.iter().map(|entry| &entry.by));
        ensure!(
            lost.is_empty(),
            "the folder {} is missing {} by {} that the last results included. To get those \
             marks back, copy {} into that folder. To continue without them, delete that file",
            self.out.join(MARKS).display(),
            counted(lost.len(), "marking action"),
            list(&Vec::from_iter(markers)),
            record.display()
        );
        Ok(())
    }

    /// Fails if an action applies a rubric item that no action defines. That happens when only some
    /// of a marker's files have been copied.
    pub fn ensure_items_are_defined(&self) -> anyhow::Result<()> {
        let mut checked = BTreeSet::new();
        for entry in self.ledger.entries() {
            for change in &entry.changes {
                if let Decision::Apply { item, .. } = &change.decision {
                    ensure!(
                        !checked.insert(item) || last_title(&self.ledger, item).is_some(),
                        "{} applies a rubric item that no file in {} defines. Copy all of the \
                         files with {}'s marks into that folder",
                        self.lines[&entry.id].1.display(),
                        self.out.join(MARKS).display(),
                        entry.by
                    );
                }
            }
        }
        Ok(())
    }

    /// Saves a new action in its own file, and adds it to the ledger. The file appears complete or
    /// not at all, and is safely on disk when this returns `Ok`.
    pub fn append(&mut self, entry: LedgerEntry) -> anyhow::Result<()> {
        let line = serde_json::to_string(&ActionLine {
            format: FORMAT,
            entry: &entry,
        })?;
        self.write(entry, line)
    }

    fn write(&mut self, entry: LedgerEntry, line: String) -> anyhow::Result<()> {
        let marker = lowercase_alphanumerics(&entry.by);
        let marker = marker.chars().filter(char::is_ascii_alphanumeric).take(20);
        let (day, content) = (entry.at.strftime("%Y-%m-%d"), digest(line.as_bytes()));
        let name = format!(
            "{day}-{}-{}{ENDING}",
            String::from_iter(marker),
            &content[..16]
        );
        let folder = self.out.join(MARKS);
        let stamp = write_durably(&folder, &name, &format!("{line}\n"))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        self.stamps.insert(folder.join(&name), stamp);
        self.add(entry, line, &folder.join(name))
    }
}

/// Returns whether two entries record the same action. Their times are not compared, so that
/// correcting a time does not count as altering the action.
fn is_the_same_action(a: &LedgerEntry, b: &LedgerEntry) -> bool {
    (&a.by, &a.changes, &a.undoes, &a.only) == (&b.by, &b.changes, &b.undoes, &b.only)
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let bytes = read_within(path, MOST_MEGABYTES).with_context(unreadable)?;
    Ok(decode_output(&bytes).into())
}

/// Parses one line of a file of marks. Returns `None` for a blank or half-written line. `number`
/// and `path` are the line's location, for error messages.
fn parse(line: &str, number: usize, path: &Path) -> anyhow::Result<Option<LedgerEntry>> {
    match serde_json::from_str::<ActionLine<LedgerEntry>>(line) {
        Ok(ActionLine {
            format: ..=FORMAT,
            entry,
        }) => Ok(Some(entry)),
        _ if line.trim().is_empty() => Ok(None),
        // Skip a half-written last line. An earlier release was killed while appending it, so the
        // marker was never told that the action was saved.
        Err(cause) if cause.is_eof() && !line.ends_with('\n') && !line.contains("\"format\":2") => {
            Ok(None)
        }
        Err(cause)
            if !serde_json::from_str::<ActionLine<()>>(line)
                .is_ok_and(|line| line.format > FORMAT) =>
        {
            bail!(
                "{}, line {number}, is damaged: {cause}. Get a new copy of that file from the \
                 marker who wrote it. If you delete the line instead, the marking action on it is \
                 lost",
                path.display()
            )
        }
        _ => bail!(
            "{} is from a newer grader. Install the latest release",
            path.display()
        ),
    }
}

/// Writes a file so that a crash cannot leave it half-written. The text goes to a temporary file,
/// which is flushed to disk and then renamed.
fn write_durably(folder: &Path, name: &str, text: &str) -> io::Result<FileStamp> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    let metadata = draft.persist(folder.join(name))?.metadata()?;
    // Flush the folders too, because a file's new name is stored in its folder. Windows cannot open
    // a folder to do this.
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
        File::open(folder.join(".."))?.sync_all()?;
    }
    Ok((metadata.len(), metadata.modified().ok()))
}
