//! The class as one marker has it: the marks as they stand, kept in step with the folder.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::SystemTime;

use anyhow::{Context, anyhow, bail};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::claims::ClaimLock;
use super::graded_copy::GradedCopy;
use super::request_guard::random_word;
use crate::grading_run::{GradingSnapshot, Journal};
use crate::marks::{Change, Decision, Entry, Ledger, Marking, WHOLE_CLASS, reason_for_no_effect};
use crate::results::{Graded, Results, Student};
use crate::similarity::{Comparison, Work, compare};
use crate::text::{SourceFile, squash};

pub struct MarkingSession {
    pub out: PathBuf,
    pub marker: String,
    /// Of this run's own file of marks.
    file_name: String,
    journal: Journal,
    pub claim_lock: ClaimLock,
    pub class: Class,
    pub view: View,
    /// The ids that this marker has passed over, the latest last.
    pub skipped: Vec<String>,
    /// The latest edited copy of each submission, by id.
    pub graded_copies: HashMap<String, GradedCopy>,
}

/// What a regrade replaces.
pub struct Class {
    /// A folder from the first release has none, and can only be read.
    snapshot: Option<Arc<GradingSnapshot>>,
    graded_at: Option<SystemTime>,
    pub results: Results,
    /// Whether each needed a person before anyone marked here.
    pub needed_a_person: Vec<bool>,
    /// What stands for each id in a link, since an id holds a name.
    pub keys: Vec<String>,
    pub comparison: Arc<OnceLock<Comparison>>,
}

pub struct View {
    pub hides_names: bool,
    /// The marker takes every `parts`th submission, from the `part`th.
    pub part: usize,
    pub parts: usize,
}

impl Class {
    fn open(out: &Path, ledger: &Ledger) -> anyhow::Result<Self> {
        let graded_at = graded_at(out);
        let snapshot = graded_at
            .map(|_| GradingSnapshot::open(out))
            .transpose()?
            .map(Arc::new);
        let (results, before) = match &snapshot {
            Some(snapshot) => (
                snapshot.results(ledger),
                snapshot.results(&Ledger::default()),
            ),
            None => (Results::open(out)?, Results::open(out)?),
        };
        let comparison = Arc::default();
        if let Some(snapshot) = snapshot.clone() {
            let comparison = Arc::clone(&comparison);
            thread::spawn(move || compare_into(&comparison, &snapshot));
        }
        Ok(Self {
            needed_a_person: before
                .submissions
                .iter()
                .map(|graded| graded.needs_review)
                .collect(),
            keys: results
                .submissions
                .iter()
                .map(|graded| short_digest(&graded.id))
                .collect(),
            snapshot,
            graded_at,
            results,
            comparison,
        })
    }
}

fn graded_at(out: &Path) -> Option<SystemTime> {
    fs::metadata(GradingSnapshot::path_in(out))
        .and_then(|file| file.modified())
        .ok()
}

fn compare_into(comparison: &OnceLock<Comparison>, snapshot: &GradingSnapshot) {
    let works = snapshot
        .record
        .works
        .iter()
        .enumerate()
        .map(|(place, work)| Work {
            id: work.submission.id.clone(),
            is_model: false,
            files: snapshot.files(place).unwrap_or_default(),
        });
    comparison.get_or_init(|| compare(&snapshot.assignment, works.collect()));
}

fn short_digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

impl MarkingSession {
    pub fn open(out: &Path, marker: String) -> anyhow::Result<Self> {
        let journal = Journal::open(out)?;
        let name: String = squash(&marker)
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(20)
            .collect();
        let file_name = format!(
            "{}-{name}-{}",
            Timestamp::now().strftime("%Y-%m-%d"),
            random_word(4)?
        );
        Ok(Self {
            class: Class::open(out, &journal.ledger)?,
            claim_lock: ClaimLock::new(out, &file_name),
            file_name,
            out: out.into(),
            view: View {
                hides_names: false,
                part: 1,
                parts: 1,
            },
            skipped: Vec::new(),
            graded_copies: HashMap::new(),
            marker,
            journal,
        })
    }

    /// Takes in a regrade and other markers' actions. Nobody else acts until the lock is dropped.
    pub fn catch_up(&mut self) -> anyhow::Result<Option<File>> {
        let path = self.out.join("marking/lock");
        let lock = self.class.snapshot.as_ref().map(|_| {
            File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(&path)
        });
        let lock = lock
            .transpose()
            .with_context(|| format!("cannot write {}", path.display()))?;
        lock.as_ref().map(File::lock).transpose()?;
        let has_grown = self.journal.catch_up()?;
        if graded_at(&self.out) != self.class.graded_at {
            self.class = Class::open(&self.out, self.ledger())?;
            self.graded_copies.clear();
        } else if has_grown {
            self.score_again(0..self.all().len());
        }
        Ok(lock)
    }

    pub fn snapshot(&self) -> anyhow::Result<&Arc<GradingSnapshot>> {
        let snapshot = self.class.snapshot.as_ref();
        snapshot.context(
            "An earlier release graded this folder. To mark it here, run `grader grade` again",
        )
    }

    pub fn ledger(&self) -> &Ledger {
        &self.journal.ledger
    }

    pub fn marking(&self) -> anyhow::Result<Marking<'_>> {
        Ok(Marking::new(&self.snapshot()?.assignment, self.ledger()))
    }

    pub fn all(&self) -> &[Graded] {
        &self.class.results.submissions
    }

    pub fn files(&self, place: usize) -> anyhow::Result<Vec<SourceFile>> {
        let files = self
            .class
            .snapshot
            .as_ref()
            .map(|snapshot| snapshot.files(place));
        Ok(files
            .transpose()
            .context("cannot read its source. Run `grader grade` again")?
            .unwrap_or_default())
    }

    pub fn place_of(&self, key: &str) -> anyhow::Result<usize> {
        let place = self.class.keys.iter().position(|known| known == key);
        place.context("That submission is not in the class")
    }

    pub fn place_of_id(&self, id: &str) -> Option<usize> {
        self.all().iter().position(|graded| graded.id == id)
    }

    pub fn name(&self, place: usize) -> String {
        let graded = &self.all()[place];
        match self.view.hides_names {
            true => format!("Submission {}", &self.class.keys[place][..5]),
            false => Student::names(&graded.students).unwrap_or(graded.id.clone()),
        }
    }

    pub fn is_mine(&self, place: usize) -> bool {
        place % self.view.parts + 1 == self.view.part
    }

    /// In a folder that can only be read, nobody can get in another's way.
    pub fn claim(&mut self, place: Option<usize>) -> io::Result<()> {
        let submission = place.map(|place| &*self.class.results.submissions[place].id);
        match self.class.snapshot {
            Some(_) => self.claim_lock.claim(&self.marker, submission),
            None => Ok(()),
        }
    }

    /// A submission as the marker is shown it. An action names this, and is refused if it is stale.
    pub fn sight(&self, place: usize) -> String {
        let (graded, key) = (&self.all()[place], &self.class.keys[place]);
        let state = (
            self.ledger().revision(&graded.id),
            self.version(place),
            graded.score,
            &graded.examination.doubts,
        );
        format!("{key}:{}", short_digest(&format!("{state:?}")))
    }

    pub fn place_in_sight(&self, sight: &str) -> anyhow::Result<usize> {
        let place = self.place_of(sight.split(':').next().unwrap_or_default())?;
        if self.sight(place) == sight {
            return Ok(place);
        }
        let last = self.ledger().history(&self.all()[place].id).next_back();
        let who = last.map_or(String::new(), |act| format!(", last by {}", act.entry.by));
        Err(anyhow!(
            "{} has changed since this page showed it{who}. Look again, and repeat that if you still mean it",
            self.name(place)
        ))
    }

    pub fn version(&self, place: usize) -> &str {
        self.class
            .snapshot
            .as_ref()
            .map_or("", |snapshot| &snapshot.record.works[place].version)
    }

    pub fn change(&self, place: usize, decision: Decision) -> Change {
        self.ledger()
            .change(&self.all()[place].id, self.version(place), decision)
    }

    /// Fails, with the reason, if one of these changes would have no effect on its score.
    pub fn refuse_if_ineffective(&self, changes: &[Change]) -> anyhow::Result<()> {
        let snapshot = self.snapshot()?;
        for own in changes.chunk_by(|a, b| a.submission == b.submission) {
            let Some(place) = self.place_of_id(&own[0].submission) else {
                continue;
            };
            let mut ledger = self.ledger().extract(&own[0].submission);
            ledger.add(self.entry(own.to_vec(), None)?);
            let marking = Marking::new(&snapshot.assignment, &ledger);
            let work = &snapshot.record.works[place];
            let (graded, adjustment) = (work.graded(&marking), work.adjustment(&marking));
            for Change { decision, .. } in own {
                if let Some(reason) =
                    reason_for_no_effect(&snapshot.assignment, &graded, &adjustment, decision)
                {
                    bail!(
                        "That would change nothing for {}, because {reason}",
                        self.name(place)
                    );
                }
            }
        }
        Ok(())
    }

    fn entry(&self, changes: Vec<Change>, undoes: Option<&Entry>) -> anyhow::Result<Entry> {
        Ok(Entry {
            id: random_word(8)?,
            at: Timestamp::now(),
            by: self.marker.clone(),
            undoes: undoes.map(|entry| entry.id.clone()),
            changes,
        })
    }

    /// It is on the disk before anything else knows of it.
    pub fn record(&mut self, changes: Vec<Change>, undoes: Option<&Entry>) -> anyhow::Result<()> {
        self.snapshot()?;
        let touched = changes
            .iter()
            .chain(undoes.iter().flat_map(|entry| &entry.changes));
        let touched: BTreeSet<String> = touched.map(|change| change.submission.clone()).collect();
        let entry = self.entry(changes, undoes)?;
        self.journal
            .append(&self.file_name, entry)
            .with_context(|| format!("cannot write to {}", self.out.join("marks").display()))?;
        let places = (0..self.all().len()).filter(|&place| {
            touched.contains(WHOLE_CLASS) || touched.contains(&self.all()[place].id)
        });
        self.score_again(Vec::from_iter(places));
        Ok(())
    }

    /// One that nobody has marked here cannot have changed.
    fn score_again(&mut self, places: impl IntoIterator<Item = usize>) {
        let Some(snapshot) = &self.class.snapshot else {
            return;
        };
        let marking = Marking::new(&snapshot.assignment, &self.journal.ledger);
        for place in places {
            let work = &snapshot.record.works[place];
            if marking.ledger.history(&work.submission.id).next().is_some() {
                self.class.results.submissions[place] = work.graded(&marking);
            }
        }
    }
}
