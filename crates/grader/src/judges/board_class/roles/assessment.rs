//! Stores the role that was found for each method, and whether the method does that job correctly.
//! `methods` builds one set of assessments for each convention (a way of numbering and storing the
//! squares) that it tries. This module also decides which wrong methods lose marks, so that one bug
//! is not penalised twice.

use std::collections::BTreeMap;

use super::driver::Driver;
use super::searches::StepAction;
use super::settings::ClassTopic;
use super::trial::ClassTrial;
use crate::source::class::ClassOutline;

/// A method's job in a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchRole {
    Start,
    Mark,
    Undo,
    /// Tests whether a square is both on the board and unvisited.
    Legal,
    OnBoard,
    /// Tests whether a square is unvisited, and assumes that it is on the board.
    Free,
    Number,
    Full,
    Count,
    Print,
}

#[derive(Clone)]
pub struct Assessment {
    pub role: SearchRole,
    /// The trial (a sequence of calls) that the method fails, or `None` if the method is correct.
    /// The trial's last call shows the bug.
    pub failure: Option<ClassTrial>,
    /// Whether the method returns `true` (and not `false`) for a free square, or for a full board.
    pub says_true: bool,
}

/// The assessment of each method that was given a role, keyed by the method's index in the class. A
/// method that is not listed counts as untested.
#[derive(Clone, Default)]
pub struct Assessments {
    pub methods: BTreeMap<usize, Assessment>,
    /// The indexes of methods that correctly answer a question that a search does not need, such as
    /// whether the knight is stuck.
    pub explained: Vec<usize>,
}

impl SearchRole {
    pub fn topic(self) -> ClassTopic {
        match self {
            Self::Start | Self::Mark => ClassTopic::Marking,
            Self::Undo => ClassTopic::Undoing,
            Self::Legal | Self::OnBoard | Self::Free | Self::Number => ClassTopic::Squares,
            Self::Full | Self::Count => ClassTopic::Progress,
            Self::Print => ClassTopic::Printing,
        }
    }

    /// Describes the role in words that follow the method's name.
    pub fn description(self) -> &'static str {
        match self {
            Self::Start => "marks the first square",
            Self::Mark => "marks a square as visited",
            Self::Undo => "undoes a move",
            Self::Legal => "tells whether a move is legal",
            Self::OnBoard => "tells whether a square is on the board",
            Self::Free => "tells whether a square is visited",
            Self::Number => "returns a square's visit number",
            Self::Full => "tells whether the board is full",
            Self::Count => "counts the squares that are visited or left",
            Self::Print => "prints the board",
        }
    }
}

impl Assessments {
    pub fn has(&self, method: usize) -> bool {
        self.methods.contains_key(&method)
    }

    pub fn add(&mut self, method: usize, role: SearchRole, failure: Option<ClassTrial>) {
        self.methods.insert(
            method,
            Assessment {
                role,
                failure,
                says_true: true,
            },
        );
    }

    /// Returns the index and role of each method that is correct.
    pub fn right(&self) -> impl Iterator<Item = (usize, SearchRole)> + Clone {
        let right = self.methods.iter().filter(|(_, one)| one.failure.is_none());
        right.map(|(&method, one)| (method, one.role))
    }

    /// Whether any method, correct or not, has a role that belongs to this topic.
    pub fn has_topic(&self, topic: ClassTopic) -> bool {
        self.methods.values().any(|one| one.role.topic() == topic)
    }

    pub fn has_right(&self, role: SearchRole) -> bool {
        self.right().any(|(_, right)| right == role)
    }

    /// Records the assessment of a method that queries the board. If the method fails only after a
    /// move has been undone, the failure is recorded against the undo method instead. The undo has
    /// probably not restored something, such as a move count.
    pub fn add_question(
        &mut self,
        method: usize,
        mut assessment: Assessment,
        driver: Driver,
        trials: &[ClassTrial],
    ) {
        let follows_an_undo = |failure: &ClassTrial| {
            failure
                .lines
                .iter()
                .any(|line| line.step.action == StepAction::Undo)
        };
        let mut failures = trials.iter().filter_map(ClassTrial::up_to_first_wrong);
        if let Some(undoer) = driver.undoer
            && assessment.failure.is_some()
            && failures.all(|failure| follows_an_undo(&failure))
        {
            self.add(undoer.method, SearchRole::Undo, assessment.failure.take());
        }
        self.methods.insert(method, assessment);
    }

    /// Returns the wrong methods that lose marks, each with its role and its failing trial (a
    /// sequence of calls). These rules make sure that one bug is penalised only once:
    ///
    /// - A method that calls a wrong or `unwritten` method is left out. But if a public method
    ///   calls a wrong private method, the public method is penalised and the private one is left
    ///   out, because a search can call only the public one.
    /// - A helper that a correct method calls is left out, even if it fails when it is called
    ///   alone. It counts as a helper if it is private, or has the same topic as its caller.
    pub fn faults(
        &self,
        class: &ClassOutline,
        unwritten: &[usize],
    ) -> Vec<(usize, SearchRole, &ClassTrial)> {
        let method = |index: usize| &class.methods[index];
        let calls = |caller: usize, callee: usize| {
            method(caller).calls(method(callee)) && !method(callee).calls(method(caller))
        };
        let wrong = self
            .methods
            .iter()
            .filter_map(|(&index, one)| Some((index, one.role, one.failure.as_ref()?)));
        let wrong = wrong.filter(|&(index, role, _)| {
            let mut right = self.right();
            let is_helper = right.any(|(caller, own)| {
                calls(caller, index) && (own.topic() == role.topic() || !method(index).is_public)
            });
            !is_helper && !unwritten.contains(&index)
        });
        let is_charged_for =
            |other: usize, index: usize| match (method(other).is_public, method(index).is_public) {
                (true, false) => calls(other, index),
                (false, true) => false,
                _ => calls(index, other),
            };
        let charged = wrong.clone().filter(|&(index, ..)| {
            !unwritten.iter().any(|&other| calls(index, other))
                && !wrong
                    .clone()
                    .any(|(other, ..)| is_charged_for(other, index))
        });
        charged.collect()
    }
}
