//! The class as one marker has it: the marks as they stand, kept in step with the folder.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};

use super::claims::ClaimLock;
use super::class::{Class, short_digest};
use super::graded_copy::GradedCopy;
use super::request_guard::random_word;
use crate::grading_run::{GradingSnapshot, Journal};
use crate::marks::{Change, Decision, Ledger, Marking};
use crate::results::Graded;
use crate::text::{SourceFile, counted};

pub struct MarkingSession {
    pub out: PathBuf,
    pub marker: String,
    pub journal: Journal,
    pub claim_lock: ClaimLock,
    pub class: Class,
    pub view: View,
    /// The ids of the submissions that this marker has passed over, the latest last.
    pub skipped: Vec<String>,
    /// The latest edited copy of each submission whose mark has not been taken, by id.
    pub graded_copies: HashMap<String, GradedCopy>,
    /// The ids of this run's actions that can be undone, the latest last.
    pub undoable: Vec<String>,
    /// The ids of this run's undos that can be redone, the latest last.
    pub redoable: Vec<String>,
    /// What every page must tell the marker about the folder.
    pub notice: Option<String>,
    /// Whether the process is ending, so that no more actions may be taken.
    pub is_closed: bool,
}

/// Which of the class this marker has chosen to mark, and how it is shown.
#[derive(serde::Serialize)]
pub struct View {
    pub hides_names: bool,
    pub section: Option<String>,
    /// The marker takes this part, counting from 1, of so many `parts`.
    pub part: u64,
    pub parts: u64,
}

impl MarkingSession {
    pub fn open(out: &Path, marker: String) -> anyhow::Result<Self> {
        let journal = Journal::open(out)?;
        Ok(Self {
            class: Class::open(out, &journal.ledger)?,
            claim_lock: ClaimLock::new(out, &random_word(8)?),
            out: out.into(),
            view: View {
                hides_names: false,
                section: None,
                part: 1,
                parts: 1,
            },
            skipped: Vec::new(),
            graded_copies: HashMap::new(),
            undoable: Vec::new(),
            redoable: Vec::new(),
            notice: None,
            is_closed: false,
            marker,
            journal,
        })
    }

    /// Takes in a regrade and other markers' actions. Nobody else acts until the lock is dropped.
    pub fn catch_up(&mut self) -> anyhow::Result<Option<File>> {
        let path = self.out.join("marking/lock");
        let mut options = File::options();
        let lock = (self.class.snapshot.as_ref())
            .map(|_| options.create(true).append(true).read(true).open(&path))
            .transpose()
            .with_context(|| format!("cannot write {}", path.display()))?;
        lock.as_ref().map(File::lock).transpose()?;
        if self.class.has_been_regraded(&self.out) {
            let class = Class::open(&self.out, self.ledger())?;
            ensure!(
                class.results.assignment == self.class.results.assignment,
                "{} now holds another assignment. Start `grader review` again",
                self.out.display()
            );
            self.class = class;
            self.graded_copies.clear();
        }
        let news = self.journal.catch_up();
        if !news.as_ref().is_ok_and(|news| !news.has_new_actions) {
            let marked = self
                .ledger()
                .submissions()
                .filter_map(|id| self.place_of_id(id));
            self.score_again(Vec::from_iter(marked));
        }
        if let count @ 1.. = news?.written_back {
            self.notice = Some(format!(
                "The folder of marks had lost {}, which this page has written back. If the folder \
                 was replaced, check that it is the one that you mean.",
                counted(count, "action")
            ));
        }
        self.journal.ensure_items_are_defined()?;
        Ok(lock)
    }

    pub fn score_again(&mut self, places: Vec<usize>) {
        let Some(snapshot) = &self.class.snapshot else {
            return;
        };
        let marking = Marking::new(&snapshot.assignment, &self.journal.ledger);
        for place in places {
            self.class.results.submissions[place] = snapshot.record.works[place].graded(&marking);
        }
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
        let snapshot = self.class.snapshot.as_ref();
        let files = snapshot.map(|snapshot| snapshot.files(&self.all()[place].id));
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
        self.class.places.get(id).copied()
    }

    /// The query of a submission's page.
    pub fn query_of(&self, place: usize) -> String {
        format!("?s={}", self.class.keys[place])
    }

    pub fn name(&self, place: usize) -> String {
        match self.view.hides_names {
            true => format!("Submission {}", &self.class.keys[place][..5]),
            false => self.class.names[&self.all()[place].id].clone(),
        }
    }

    /// The name of one submission, or the number of several.
    pub fn whom(&self, places: &[usize]) -> String {
        match places {
            &[place] => self.name(place),
            _ => counted(places.len(), "submission"),
        }
    }

    /// A submission's part depends only on its own id, so a latecomer moves nobody.
    pub fn is_mine(&self, place: usize) -> bool {
        let number = u64::from_str_radix(&self.class.keys[place], 16).unwrap_or_default();
        let section = self.view.section.as_deref();
        number % self.view.parts + 1 == self.view.part
            && section.is_none_or(|section| self.class.section(place) == Some(section))
    }

    /// In a folder that can only be read, nobody can get in another's way.
    pub fn claim(&mut self, page: &str, place: Option<usize>) -> io::Result<()> {
        let submission = place.map(|place| &*self.class.results.submissions[place].id);
        match self.class.snapshot {
            Some(_) => self.claim_lock.claim(&self.marker, page, submission),
            None => Ok(()),
        }
    }

    /// Stands for a submission as the marker is shown it. A form sends this back, and its action is
    /// refused if the submission has changed since.
    pub fn state_token(&self, place: usize) -> String {
        let (graded, key) = (&self.all()[place], &self.class.keys[place]);
        let history = self.ledger().history(&graded.id);
        let state = (
            Vec::from_iter(history.map(|act| self.ledger().is_undone(act))),
            self.version(place),
            (graded.score, graded.max_score),
            &graded.examination.doubts,
        );
        format!("{key}:{}", short_digest(&format!("{state:?}")))
    }

    /// The places of the submissions that these tokens stand for, unless one has changed since.
    pub fn places_as_shown(&self, tokens: &[String]) -> anyhow::Result<Vec<usize>> {
        let places = tokens.iter().map(|token| {
            let place = self.place_of(token.split(':').next().unwrap_or_default())?;
            if self.state_token(place) == *token {
                return Ok(place);
            }
            let last = self.ledger().history(&self.all()[place].id).next_back();
            let who = last.map_or(String::new(), |act| format!(", last by {}", act.entry.by));
            Err(anyhow!(
                "{} has changed since this page showed it{who}. Look again, and repeat that if you still mean it",
                self.name(place)
            ))
        });
        let mut places: Vec<usize> = places.collect::<Result<_, _>>()?;
        places.sort();
        places.dedup();
        Ok(places)
    }

    pub fn version(&self, place: usize) -> &str {
        let snapshot = self.class.snapshot.as_ref();
        snapshot.map_or("", |snapshot| &snapshot.record.works[place].version)
    }

    pub fn change(&self, place: usize, decision: Decision) -> Change {
        self.ledger()
            .change(&self.all()[place].id, self.version(place), decision)
    }
}
