//! What the searches showed about each method, under one convention.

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
    /// Tells whether a square is on the board and free.
    Legal,
    OnBoard,
    /// Tells whether a square that is on the board is free.
    Free,
    Number,
    Full,
    Count,
    Print,
}

#[derive(Clone)]
pub struct Assessment {
    pub role: SearchRole,
    /// The calls that go wrong, if the method only nearly does its job. The last call shows the fault.
    pub failure: Option<ClassTrial>,
    /// Whether the method answers `true` for a free square, or for a full board.
    pub says_true: bool,
}

/// The methods that were given a role, by their places in the class. The others were not tested.
#[derive(Clone, Default)]
pub struct Assessments {
    pub methods: BTreeMap<usize, Assessment>,
    /// The methods with no parameters whose answers fit something harmless, such as being stuck.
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

    /// Words to follow the method's name.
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

    pub fn right(&self) -> impl Iterator<Item = (usize, SearchRole)> + Clone {
        let right = self.methods.iter().filter(|(_, one)| one.failure.is_none());
        right.map(|(&method, one)| (method, one.role))
    }

    /// Whether some method, right or wrong, has a role under this topic.
    pub fn has_topic(&self, topic: ClassTopic) -> bool {
        self.methods.values().any(|one| one.role.topic() == topic)
    }

    pub fn has_right(&self, role: SearchRole) -> bool {
        self.right().any(|(_, right)| right == role)
    }

    /// Records a question's assessment. If the question was answered rightly until a move was taken
    /// back, the undo has left something behind, such as a count, and the fault is the undo's.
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

    /// The wrong methods that are to be charged, with their failures. One bug is charged once:
    ///
    /// - A method that calls a wrong or `unwritten` method is not charged as well. If the one that it
    ///   calls is private, the caller is charged in its place, since only the caller can be called.
    /// - A helper that serves a right method has done its job, even if it cannot be used alone.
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
