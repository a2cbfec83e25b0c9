//! The marking page's ledger on disk.
//!
//! Each action is a file in `marks/` that is named after its content and is never changed. So the
//! files of two folders can be copied together in any direction, any number of times. An earlier
//! release wrote many actions into one file, with one on each line, and those are read in the same way.
//!
//! Whenever the results are written, the actions that they took in are recorded in `marking/`. If one of
//! those is later gone or altered, the grader stops.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::input_digest::digest;
use crate::marks::{Decision, Entry, Ledger, last_title};
use crate::text::{DRAFT_PREFIX, counted, decode_output, list, read_within, squash};

pub const MARKS: &str = "marks";
/// Every action that the last results took in, in the form of a file of `marks/`.
pub const COUNTED_ACTIONS: &str = "marking/actions.jsonl";

const ENDING: &str = ".jsonl";
const START_OF_A_LINE: &str = "{\"format\":";
const MOST_MEGABYTES: u64 = 256;

/// The newest line that this release knows.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct ActionLine<T> {
    format: u32,
    #[serde(flatten)]
    entry: T,
}

/// A file's length and time of change, by which a file that has been read is known to be the same.
type FileStamp = (u64, Option<SystemTime>);

pub struct Journal {
    out: PathBuf,
    pub ledger: Ledger,
    /// For each entry's id, its line and the file that holds it.
    lines: BTreeMap<String, (String, PathBuf)>,
    stamps: HashMap<PathBuf, FileStamp>,
}

/// What [`Journal::catch_up`] found.
#[derive(Default)]
pub struct JournalUpdate {
    pub has_new_actions: bool,
    /// How many actions had gone from the disk, and were written back.
    pub written_back: usize,
}

impl Journal {
    pub fn open(out: &Path) -> anyhow::Result<Self> {
        // The record is read first, since a marker may act and publish while the marks are being read.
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

    /// Reads what other markers have added. An action that has gone from the disk since it was read,
    /// as when the folder is replaced while the page is open, is written back.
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

    /// Changes with every action. There is none while the ledger is empty.
    pub fn digest(&self) -> Option<String> {
        (!self.lines.is_empty()).then(|| digest(self.text().as_bytes()))
    }

    /// Every action, with one on each line.
    pub fn text(&self) -> String {
        self.lines
            .values()
            .flat_map(|(line, _)| [line, "\n"])
            .collect()
    }

    /// A name that begins with a dot is a draft, or is left by macOS.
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

    /// A mailer or a copy may have changed a file's ending, so a file is known by its text as well.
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

    fn add(&mut self, entry: Entry, line: String, path: &Path) -> anyhow::Result<()> {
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

    /// Whether an action that is known from elsewhere is here. It fails if that action has been altered.
    fn has(&self, entry: &Entry) -> anyhow::Result<bool> {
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

    /// Fails if only some of a marker's files have been copied, and not the one that made an item.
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

    /// The entry is on the disk when this succeeds, and is not there at all when it fails.
    pub fn append(&mut self, entry: Entry) -> anyhow::Result<()> {
        let line = serde_json::to_string(&ActionLine {
            format: FORMAT,
            entry: &entry,
        })?;
        self.write(entry, line)
    }

    fn write(&mut self, entry: Entry, line: String) -> anyhow::Result<()> {
        let marker = squash(&entry.by);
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

/// The time of an action changes no mark by itself, so a corrected time is no alteration.
fn is_the_same_action(a: &Entry, b: &Entry) -> bool {
    (&a.by, &a.changes, &a.undoes, &a.only) == (&b.by, &b.changes, &b.undoes, &b.only)
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let bytes = read_within(path, MOST_MEGABYTES).with_context(unreadable)?;
    Ok(decode_output(&bytes).into())
}

/// Returns `None` for a line that holds no action. `number` and `path` say where the line is.
fn parse(line: &str, number: usize, path: &Path) -> anyhow::Result<Option<Entry>> {
    match serde_json::from_str::<ActionLine<Entry>>(line) {
        Ok(ActionLine {
            format: ..=FORMAT,
            entry,
        }) => Ok(Some(entry)),
        _ if line.trim().is_empty() => Ok(None),
        // An earlier release was killed while it added this line, so it never said that it was saved.
        Err(cause) if cause.is_eof() && !line.ends_with('\n') && !line.contains("\"format\":2") => {
            Ok(None)
        }
        Err(cause)
            if !serde_json::from_str::<ActionLine<()>>(line)
                .is_ok_and(|line| line.format > FORMAT) =>
        {
            bail!(
                "{}, line {number}, is damaged: {cause}. Copy that file again, or remove the line",
                path.display()
            )
        }
        _ => bail!(
            "{} is from a newer grader. Install the latest release",
            path.display()
        ),
    }
}

/// The file gets its name only once it is whole and on the disk.
fn write_durably(folder: &Path, name: &str, text: &str) -> io::Result<FileStamp> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    let metadata = draft.persist(folder.join(name))?.metadata()?;
    // A new name is kept by its folder. Windows cannot open a folder to do this.
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
        File::open(folder.join(".."))?.sync_all()?;
    }
    Ok((metadata.len(), metadata.modified().ok()))
}
