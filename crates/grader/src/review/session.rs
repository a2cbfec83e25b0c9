//! Defines `MarkingSession`: the state of one `grader review` process, including the class's
//! current marks and the marker's undo stack. Several markers may share an output folder. So each
//! request starts with `catch_up`, which locks the folder and loads what other processes have
//! changed.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};

use super::claims::ClaimLock;
use super::class::{GradedClass, short_digest};
use super::graded_copy::GradedCopy;
use super::request_guard::random_hex;
use crate::grading_run::{GradingSnapshot, Journal};
use crate::marks::{Change, Decision, Ledger, Marking};
use crate::results::Graded;
use crate::text::{SourceFile, counted};

pub struct MarkingSession {
    pub out: PathBuf,
    pub marker: String,
    pub journal: Journal,
    pub claim_lock: ClaimLock,
    pub class: GradedClass,
    pub view: ViewSettings,
    /// The ids of the submissions that this marker has skipped, with the most recent last.
    pub skipped: Vec<String>,
    /// The latest regraded copy of each submission, keyed by the submission's id. A copy is removed
    /// when the marker takes its mark.
    pub graded_copies: HashMap<String, GradedCopy>,
    /// The undo stack: the ids of this session's actions, with the most recent last.
    pub undoable: Vec<String>,
    /// The redo stack: the ids of this session's undo entries, with the most recent last.
    pub redoable: Vec<String>,
    /// A warning about the output folder, which every screen shows.
    pub notice: Option<String>,
    /// Whether the process is ending, so that no more actions may be taken.
    pub is_closed: bool,
}

/// The marker's choice of which submissions to mark, and whether to hide the students' names.
#[derive(serde::Serialize)]
pub struct ViewSettings {
    pub hides_names: bool,
    pub section: Option<String>,
    /// The class is divided into `parts` parts, and the marker takes this one, counting from 1.
    pub part: u64,
    pub parts: u64,
}

impl MarkingSession {
    pub fn open(out: &Path, marker: String) -> anyhow::Result<Self> {
        let journal = Journal::open(out)?;
        Ok(Self {
            class: GradedClass::open(out, &journal.ledger)?,
            claim_lock: ClaimLock::new(out, &random_hex(8)?),
            out: out.into(),
            view: ViewSettings {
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

    /// Locks the marking folder, and loads any regrade and other markers' new actions. Other
    /// markers cannot act until the returned file is dropped. Returns `None` for a read-only class,
    /// which needs no lock.
    pub fn catch_up(&mut self) -> anyhow::Result<Option<File>> {
        let path = self.out.join("marking/lock");
        let mut options = File::options();
        let lock = (self.class.snapshot.as_ref())
            .map(|_| options.create(true).append(true).read(true).open(&path))
            .transpose()
            .with_context(|| format!("cannot write {}", path.display()))?;
        lock.as_ref().map(File::lock).transpose()?;
        if self.class.has_been_regraded(&self.out) {
            let class = GradedClass::open(&self.out, self.ledger())?;
            ensure!(
                class.results.assignment == self.class.results.assignment,
                "{} now contains the results of a different assignment. Start `grader review` \
                 again",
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
                .filter_map(|id| self.index_of_id(id));
            self.score_again(Vec::from_iter(marked));
        }
        if let count @ 1.. = news?.written_back {
            self.notice = Some(format!(
                "The saved marks in the output folder were missing {}, which this page has \
                 saved again. If someone replaced the folder, check that it is the correct \
                 folder.",
                counted(count, "action")
            ));
        }
        self.journal.ensure_items_are_defined()?;
        Ok(lock)
    }

    pub fn score_again(&mut self, indices: Vec<usize>) {
        let Some(snapshot) = &self.class.snapshot else {
            return;
        };
        let marking = Marking::new(&snapshot.assignment, &self.journal.ledger);
        for index in indices {
            self.class.results.submissions[index] = snapshot.record.works[index].graded(&marking);
        }
    }

    pub fn snapshot(&self) -> anyhow::Result<&Arc<GradingSnapshot>> {
        let snapshot = self.class.snapshot.as_ref();
        snapshot.context(
            "An older version of the grader graded this class, so this page is read-only. To \
             mark the class here, run `grader grade` again",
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

    pub fn files(&self, index: usize) -> anyhow::Result<Vec<SourceFile>> {
        let snapshot = self.class.snapshot.as_ref();
        let files = snapshot.map(|snapshot| snapshot.files(&self.all()[index].id));
        Ok(files
            .transpose()
            .context("cannot read the submission's source files. Run `grader grade` again")?
            .unwrap_or_default())
    }

    pub fn index_of(&self, key: &str) -> anyhow::Result<usize> {
        let index = self.class.keys.iter().position(|known| known == key);
        index.context("That submission is not in the class")
    }

    pub fn index_of_id(&self, id: &str) -> Option<usize> {
        self.class.indices.get(id).copied()
    }

    /// Returns the query string of the submission's page, such as `?s=KEY`.
    pub fn query_of(&self, index: usize) -> String {
        format!("?s={}", self.class.keys[index])
    }

    pub fn name(&self, index: usize) -> String {
        match self.view.hides_names {
            true => format!("Submission {}", &self.class.keys[index][..5]),
            false => self.class.names[&self.all()[index].id].clone(),
        }
    }

    /// Returns the submission's name if there is one submission, or else a count such as "3
    /// submissions".
    pub fn name_or_count(&self, indices: &[usize]) -> String {
        match indices {
            &[index] => self.name(index),
            _ => counted(indices.len(), "submission"),
        }
    }

    /// Whether the submission is in the part and section that this marker chose. The part depends
    /// only on the submission's own id, so adding a late submission does not move any other.
    pub fn is_mine(&self, index: usize) -> bool {
        let number = u64::from_str_radix(&self.class.keys[index], 16).unwrap_or_default();
        let section = self.view.section.as_deref();
        number % self.view.parts + 1 == self.view.part
            && section.is_none_or(|section| self.class.section(index) == Some(section))
    }

    /// Records that `page` has the submission at `index` open, or releases the page's claim if
    /// `index` is `None`. If the results are read-only, nothing is reserved.
    pub fn claim(&mut self, page: &str, index: Option<usize>) -> io::Result<()> {
        let submission = index.map(|index| &*self.class.results.submissions[index].id);
        match self.class.snapshot {
            Some(_) => self.claim_lock.claim(&self.marker, page, submission),
            None => Ok(()),
        }
    }

    /// Returns a token that identifies the submission and its current state. Each form sends the
    /// token back, and the action is rejected if the submission has changed since the page was
    /// rendered.
    pub fn state_token(&self, index: usize) -> String {
        let (graded, key) = (&self.all()[index], &self.class.keys[index]);
        let history = self.ledger().history(&graded.id);
        let state = (
            Vec::from_iter(history.map(|act| self.ledger().is_undone(act))),
            self.version(index),
            (graded.score, graded.max_score),
            &graded.examination.doubts,
        );
        format!("{key}:{}", short_digest(&format!("{state:?}")))
    }

    /// Returns the indices of the submissions that these state tokens identify. Fails if any of the
    /// submissions has changed since its token was made.
    pub fn indices_if_unchanged(&self, tokens: &[String]) -> anyhow::Result<Vec<usize>> {
        let indices = tokens.iter().map(|token| {
            let index = self.index_of(token.split(':').next().unwrap_or_default())?;
            if self.state_token(index) == *token {
                return Ok(index);
            }
            let last = self.ledger().history(&self.all()[index].id).next_back();
            let who = last.map_or(String::new(), |act| {
                format!(" (the last action was by {})", act.entry.by)
            });
            Err(anyhow!(
                "{} has changed since this page was loaded{who}. Check the submission, and \
                 repeat your action if you still want it",
                self.name(index)
            ))
        });
        let mut indices: Vec<usize> = indices.collect::<Result<_, _>>()?;
        indices.sort();
        indices.dedup();
        Ok(indices)
    }

    pub fn version(&self, index: usize) -> &str {
        let snapshot = self.class.snapshot.as_ref();
        snapshot.map_or("", |snapshot| &snapshot.record.works[index].version)
    }

    pub fn change(&self, index: usize, decision: Decision) -> Change {
        self.ledger()
            .change(&self.all()[index].id, self.version(index), decision)
    }
}
