//! The types that describe test cases. A judge reads each test group of `assignment.toml` into a
//! [`CaseSet`], which has one or more [`Pool`]s of [`Case`]s. A case's *task* is the part that only
//! its judge understands, such as a board size and a starting square.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::runner::{CaseProgress, Runner};
use crate::results::{CaseResult, Finding};

/// One test case. `T` is the judge's own description of what to test.
#[derive(Clone, Debug)]
pub struct Case<T = AnyTask> {
    pub group: String,
    pub name: String,
    /// A title for people to read, such as "5x6 from (0, 2)". With `None`, the name is shown.
    pub label: Option<String>,
    pub hidden: bool,
    /// Whether this test case's group can change the score.
    pub counts: bool,
    pub task: T,
}

impl<T> Case<T> {
    /// Creates a test case that is in no group yet. The group that lists it sets `group`, `hidden`
    /// and `counts` later.
    pub fn new(name: impl Into<String>, task: T) -> Self {
        Self {
            group: String::new(),
            name: name.into(),
            label: None,
            hidden: false,
            counts: true,
            task,
        }
    }

    pub fn with_task<U>(&self, task: U) -> Case<U> {
        Case {
            group: self.group.clone(),
            name: self.name.clone(),
            label: self.label.clone(),
            hidden: self.hidden,
            counts: self.counts,
            task,
        }
    }

    /// Makes this test case's result from a finding. The case passes if the finding's verdict is a
    /// correct answer.
    pub fn result(&self, finding: Finding) -> CaseResult {
        CaseResult {
            group: self.group.clone(),
            name: self.name.clone(),
            label: self.label.clone(),
            passed: finding.verdict.is_right(),
            scored: self.counts,
            hidden: self.hidden,
            finding,
            exchange: None,
        }
    }

    /// Tells the progress listener, if there is one, that this test case is about to run. Hidden
    /// test cases are not announced.
    pub fn announce(&self, program: &dyn Runner) {
        if let Some(tell) = program.listener().filter(|_| !self.hidden) {
            tell(CaseProgress::Starting(
                self.label.as_ref().unwrap_or(&self.name),
            ));
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.group == other.group && self.name == other.name
    }

    /// Whether `result` is the result of this test case.
    pub fn matches_result(&self, result: &CaseResult) -> bool {
        self.group == result.group && self.name == result.name
    }
}

/// A test case's task with its type erased. Only the judge that made the task converts it back.
#[derive(Clone, Debug)]
pub struct AnyTask(Arc<dyn TaskValue>);

trait TaskValue: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> TaskValue for T {}

impl AnyTask {
    pub fn new(task: impl Any + Debug + Send + Sync) -> Self {
        Self(Arc::new(task))
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        let task: &dyn Any = &*self.0;
        task.downcast_ref()
    }
}

/// A set of test cases. `grade` runs a random sample of them, and `check` runs them all.
#[derive(Clone, Debug)]
pub struct Pool<T = AnyTask> {
    pub cases: Vec<Case<T>>,
    /// The number of test cases that `grade` picks at random, or `None` to run them all.
    pub draw: Option<usize>,
}

impl<T> Pool<T> {
    pub fn always(cases: Vec<Case<T>>) -> Self {
        Self { cases, draw: None }
    }
}

/// The test cases of one test group.
pub struct CaseSet<T = AnyTask> {
    pub pools: Vec<Pool<T>>,
    pub stakes: GradingRule,
}

impl<T> CaseSet<T> {
    pub fn required(pools: Vec<Pool<T>>) -> Self {
        Self {
            pools,
            stakes: GradingRule::Required,
        }
    }
}

/// How a test group may fairly be scored. This limits the keys that the instructor may give it.
#[derive(Clone, Copy, PartialEq)]
pub enum GradingRule {
    Required,
    /// A correct program may run out of time on these test cases, so the group can have a `penalty`
    /// for a wrong answer but no `points`.
    Goal,
    /// The handout may not specify this behaviour, such as rejecting bad input. If the group has 0
    /// points, a failure only becomes a note in the feedback.
    Optional,
}
