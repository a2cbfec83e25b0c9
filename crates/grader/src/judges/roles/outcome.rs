//! What was found about each topic, and how that becomes the cases' results.

use super::settings::Topic;
use crate::judges::cases::Case;
use crate::judges::judgement::Judgement;
use crate::results::{Doubt, Finding, Verdict};

/// Something wrong, and the calls that show it.
#[derive(Clone, Default)]
pub struct Slip {
    pub message: String,
    pub calls: Vec<String>,
    /// Where to look, or what was printed.
    pub more: Option<String>,
}

#[derive(Default)]
pub struct Outcomes {
    right: Vec<(Topic, String)>,
    wrong: Vec<(Topic, Slip)>,
    /// These cost nothing until a person has looked.
    unsure: Vec<(Topic, Slip)>,
    untried: Option<&'static str>,
    pub notes: Vec<String>,
}

impl Slip {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    fn finding(&self, topic: Topic) -> Finding {
        let mut finding = Finding::wrong(topic.bug(), &self.message);
        if !self.calls.is_empty() {
            finding.add_detail(&format!(
                "These calls show it:\n    {}",
                self.calls.join("\n    ")
            ));
        }
        // A comment stands for calls that are left out.
        if !self.calls.iter().any(|call| call.starts_with("/*")) {
            finding.calls.clone_from(&self.calls);
        }
        if let Some(more) = &self.more {
            finding.add_detail(more);
        }
        finding
    }

    fn on_one_line(&self) -> String {
        match &self.calls[..] {
            [] | [_] => self.message.clone(),
            [earlier @ .., _] => format!("after `{}`, {}", earlier.join(" "), self.message),
        }
    }
}

impl Outcomes {
    pub fn right(&mut self, topic: Topic, message: impl Into<String>) {
        self.right.push((topic, message.into()));
    }

    pub fn wrong(&mut self, topic: Topic, slip: Slip) {
        self.wrong.push((topic, slip));
    }

    pub fn unsure(&mut self, topic: Topic, slip: Slip) {
        self.unsure.push((topic, slip));
    }

    pub fn add(&mut self, topic: Topic, slip: Slip, is_sure: bool) {
        if is_sure {
            self.wrong(topic, slip)
        } else {
            self.unsure(topic, slip)
        }
    }

    pub fn has_failed(&self, topic: Topic) -> bool {
        self.wrong.iter().any(|(failed, _)| *failed == topic)
    }

    /// For every topic on which nothing has been found.
    pub fn leave_untried(&mut self, reason: &'static str) {
        self.untried = Some(reason);
    }

    pub fn judgement(&self, cases: &[Case<Topic>]) -> Judgement {
        let mut judgement = Judgement {
            notes: self.notes.clone(),
            ..Judgement::default()
        };
        for case in cases {
            let finding = self.finding(case.task);
            let is_scored = case.counts && finding.is_some();
            let finding = finding.unwrap_or_else(|| {
                Finding::new(
                    Verdict::Correct,
                    "the class leaves this to part 2, as it may",
                )
            });
            judgement.add_unrun(
                &Case {
                    counts: is_scored,
                    ..case.clone()
                },
                finding,
            );
            for seen in on(case.task, &self.unsure).map(Slip::on_one_line) {
                let note = format!("The grader could not judge this: {seen}.");
                judgement
                    .notes
                    .extend((case.counts && !case.hidden).then_some(note));
                judgement
                    .doubts
                    .extend(case.counts.then_some(Doubt::ClassUnclear { seen }));
            }
        }
        judgement
    }

    fn finding(&self, topic: Topic) -> Option<Finding> {
        let mut wrong = on(topic, &self.wrong);
        if let Some(first) = wrong.next() {
            let mut finding = first.finding(topic);
            for other in wrong {
                finding.add_detail(&format!("Also, {}.", other.on_one_line()));
            }
            return Some(finding);
        }
        let mut right = Vec::from_iter(on(topic, &self.right).map(String::as_str));
        right.dedup();
        match (on(topic, &self.unsure).next(), self.untried) {
            (Some(_), _) => Some(Finding::new(
                Verdict::Correct,
                "this could not be judged, and nothing is taken off",
            )),
            _ if !right.is_empty() => Some(Finding::new(Verdict::Correct, right.join("; "))),
            (None, Some(reason)) => Some(Finding::new(Verdict::Skipped, reason)),
            (None, None) if topic.is_optional() => None,
            (None, None) => Some(Finding::new(Verdict::Skipped, "nothing showed this")),
        }
    }
}

fn on<T>(topic: Topic, all: &[(Topic, T)]) -> impl Iterator<Item = &T> {
    all.iter()
        .filter(move |(about, _)| *about == topic)
        .map(|(_, one)| one)
}
