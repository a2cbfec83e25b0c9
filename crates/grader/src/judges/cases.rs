//! Cases, and the pools that they are drawn from.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::runner::{Progress, Runner};
use crate::results::{CaseResult, Finding};

/// One thing to try on a submission.
#[derive(Clone, Debug)]
pub struct Case<T = AnyTask> {
    pub group: String,
    pub name: String,
    /// How it reads in a sentence, where its name does not.
    pub label: Option<String>,
    pub hidden: bool,
    /// Whether its group can move points.
    pub counts: bool,
    pub task: T,
}

impl<T> Case<T> {
    /// The group that takes it fills in the rest.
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

    /// A result that passes if the answer was right.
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

    /// Tells the program's listener that this case is about to be run.
    pub fn announce(&self, program: &dyn Runner) {
        if let Some(tell) = program.listener().filter(|_| !self.hidden) {
            tell(Progress::Starting(
                self.label.as_ref().unwrap_or(&self.name),
            ));
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.group == other.group && self.name == other.name
    }

    pub fn gave(&self, result: &CaseResult) -> bool {
        self.group == result.group && self.name == result.name
    }
}

/// The task of whichever judge the assignment has. Only that judge looks inside.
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

/// Cases of which `grade` runs some and `check` runs all.
#[derive(Clone, Debug)]
pub struct Pool<T = AnyTask> {
    pub cases: Vec<Case<T>>,
    /// How many `grade` draws, or `None` for all.
    pub draw: Option<usize>,
}

impl<T> Pool<T> {
    pub fn always(cases: Vec<Case<T>>) -> Self {
        Self { cases, draw: None }
    }
}

/// The cases of one group.
pub struct CaseSet<T = AnyTask> {
    pub pools: Vec<Pool<T>>,
    pub stakes: Stakes,
}

impl<T> CaseSet<T> {
    pub fn required(pools: Vec<Pool<T>>) -> Self {
        Self {
            pools,
            stakes: Stakes::Required,
        }
    }
}

/// What it is fair to put on a group's cases.
#[derive(Clone, Copy, PartialEq)]
pub enum Stakes {
    Required,
    /// A correct program may run out of time, so they can only cost a penalty.
    Goal,
    /// The handout may not fix the answer, so with no points they make a note.
    Manners,
}
