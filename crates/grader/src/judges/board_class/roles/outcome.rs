//! Collects the results of all the checks of the `roles` judge. Each check records a pass, a
//! failure or a reason for review under a topic, such as undoing a move. [`Outcomes::judgement`]
//! then turns each topic into the result of one test case.

use super::harness::HarnessClient;
use super::settings::{ClassTopic, TopicTask};
use super::trial::ClassTrial;
use crate::judges::cases::Case;
use crate::judges::judgement::Judgement;
use crate::results::{Doubt, Finding, MethodRole, Verdict};
use crate::sandbox::SandboxError;

pub struct ClassFault {
    pub topic: ClassTopic,
    pub finding: Finding,
    /// The trial (a sequence of calls) that fails, or `None` if this bug was not found by running a
    /// search.
    pub trial: Option<ClassTrial>,
}

#[derive(Default)]
pub struct Outcomes {
    right: Vec<(ClassTopic, String)>,
    pub faults: Vec<ClassFault>,
    /// The reasons for review, each with its topic. They cost no marks, and the student does not
    /// see them.
    unsure: Vec<(ClassTopic, String)>,
    /// The finding to use for every topic that has no result of its own. It is set when the class
    /// could not be tested.
    pub untried: Option<Finding>,
    pub notes: Vec<String>,
    pub roles: Vec<MethodRole>,
}

impl Outcomes {
    pub fn right(&mut self, topic: ClassTopic, message: impl Into<String>) {
        self.right.push((topic, message.into()));
    }

    /// Records a failure that has no trial (a sequence of calls), such as a wrong table of moves.
    pub fn add_fault(&mut self, topic: ClassTopic, finding: Finding) {
        self.faults.push(ClassFault {
            topic,
            finding,
            trial: None,
        });
    }

    /// Records that the class certainly breaks a rule of the handout. The failure is proven, so it
    /// needs no review.
    pub fn wrong(&mut self, topic: ClassTopic, finding: Finding) {
        self.add_fault(topic, finding.proven_if(true));
    }

    pub fn unsure(&mut self, topic: ClassTopic, seen: impl Into<String>) {
        self.unsure.push((topic, seen.into()));
    }

    /// Records `finding` as a proven failure if `is_sure`. Otherwise records only its message, as a
    /// reason for review.
    pub fn add(&mut self, topic: ClassTopic, finding: Finding, is_sure: bool) {
        match is_sure {
            true => self.wrong(topic, finding),
            false => self.unsure(topic, finding.message),
        }
    }

    pub fn has_failed(&self, topic: ClassTopic) -> bool {
        self.faults.iter().any(|fault| fault.topic == topic)
    }

    /// Whether the class behind `harness`, which is an edited copy, passes every trial (a sequence
    /// of calls) that the original class failed on this topic.
    pub fn is_repaired(
        &self,
        topic: ClassTopic,
        harness: &mut HarnessClient,
    ) -> Result<bool, SandboxError> {
        let faults = self.faults.iter().filter(|fault| fault.topic == topic);
        for trial in faults.filter_map(|fault| fault.trial.as_ref()) {
            if trial
                .run(harness)?
                .is_none_or(|again| again.first_wrong().is_some())
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn judgement(&self, cases: &[Case<TopicTask>]) -> Judgement {
        let mut judgement = Judgement {
            notes: self.notes.clone(),
            roles: self.roles.clone(),
            ..Judgement::default()
        };
        for case in cases {
            let finding = self.finding(case.task);
            let counts = case.counts && finding.is_some();
            let left_out = || {
                Finding::new(
                    Verdict::Correct,
                    "your class leaves this for part 2, which is allowed",
                )
            };
            judgement.add_unrun(
                &Case {
                    counts,
                    ..case.clone()
                },
                finding.unwrap_or_else(left_out),
            );
            let unsure = self.unsure_of(case.task).filter(|_| case.counts);
            judgement
                .doubts
                .extend(unsure.map(|seen| Doubt::ClassUnclear { seen: seen.into() }));
        }
        judgement
    }

    fn unsure_of(&self, question: TopicTask) -> impl Iterator<Item = &str> {
        let is_relevant = !(question.topic == ClassTopic::Moves && question.is_optional);
        on(question.topic, &self.unsure).filter(move |_| is_relevant)
    }

    /// Returns the finding for one test case, or `None` if the topic is optional and the class
    /// leaves it out.
    fn finding(&self, question: TopicTask) -> Option<Finding> {
        let topic = question.topic;
        let mut faults = self.faults.iter().filter(|fault| fault.topic == topic);
        if let Some(first) = faults.next() {
            let mut finding = first.finding.clone();
            finding.bug = finding.bug.or(Some(topic.bug()));
            for other in faults {
                finding.proven |= other.finding.proven;
                finding.add_detail(&format!("Also, {}.", other.finding.message));
            }
            return Some(finding);
        }
        let mut right = Vec::from_iter(on(topic, &self.right));
        right.dedup();
        match &self.untried {
            _ if !right.is_empty() => Some(Finding::new(Verdict::Correct, right.join("; "))),
            _ if self.unsure_of(question).next().is_some() => Some(Finding::new(
                Verdict::Correct,
                "the grader could not test this, so you lose no marks for it",
            )),
            Some(untried)
                if topic != ClassTopic::Moves || untried.verdict == Verdict::BuildFailed =>
            {
                Some(untried.clone())
            }
            _ if question.is_optional => None,
            _ => Some(
                wrong("no array of the knight's eight moves was found")
                    .with_bug(topic.bug())
                    .proven_if(true),
            ),
        }
    }
}

/// Returns a "wrong answer" finding with no bug. The topic's default bug is added when the test
/// case's result is built.
pub fn wrong(message: impl Into<String>) -> Finding {
    Finding::new(Verdict::Invalid, message)
}

fn on(topic: ClassTopic, all: &[(ClassTopic, String)]) -> impl Iterator<Item = &str> {
    all.iter()
        .filter(move |(about, _)| *about == topic)
        .map(|(_, words)| words.as_str())
}
