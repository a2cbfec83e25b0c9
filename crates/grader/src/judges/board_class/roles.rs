//! The `roles` judge, which marks a C++ board class whose methods may have any names.
//!
//! It checks whether the handout's backtracking search can be run on the class. A search must
//! create a board, test a square, mark a square as visited, undo a move, and tell when the board is
//! full. Each of these jobs is a *role*. The judge finds each method's role by calling the method
//! through a harness (the grader's test code), and then runs whole searches with those methods.
//!
//! - `sizing`, `members`, `new_board` and `move_table` check the parts that the handout specifies.
//! - `searches` records the steps of correct searches, and `driver` turns the steps into calls.
//! - `marking`, `undoing`, `square_tests`, `progress` and `printing` each look for one kind of
//!   role.
//! - `methods` repeats this for each `convention` (a way of numbering and storing the squares), and
//!   keeps the convention that fits the class best.

mod assessment;
mod code;
mod convention;
mod driver;
mod failure_message;
mod harness;
mod marking;
mod members;
mod methods;
mod move_table;
mod names;
mod new_board;
mod outcome;
mod printing;
mod progress;
mod review_reasons;
mod searches;
mod settings;
mod signature;
mod sizing;
mod square_tests;
mod trial;
mod undoing;

use crate::build::class::CLASS_PART;
use crate::judges::cases::{Case, CaseSet};
use crate::judges::judge::{GroupTable, Judge, TableError};
use crate::judges::judgement::Judgement;
use crate::judges::runner::Runner;
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::SandboxError;
use crate::source::class::{CallForm, ClassOutline};
use convention::ClassConvention;
use driver::TestedClass;
use harness::HarnessClient;
use members::MemberTypes;
use new_board::NewBoards;
use outcome::Outcomes;
use settings::{RolesGroup, TopicTask};
use sizing::Sizing;

pub use settings::RolesJudge;

impl Judge for RolesJudge {
    type Task = TopicTask;
    /// The calls that find a method's role also test the method. So `learn` does all of the
    /// testing, and `judge` only reports the results.
    type Habits = Outcomes;

    const TABLES: &[&str] = &["roles"];
    const REPAIR_RULES: &str = include_str!("../knight_rules.toml");
    const NEEDS_SOURCE: bool = true;

    fn cases(&self, table: GroupTable) -> Result<CaseSet<TopicTask>, TableError> {
        Ok(CaseSet::required(vec![table.read::<RolesGroup>()?.pool()?]))
    }

    fn learn(&self, program: &mut dyn Runner) -> Result<Outcomes, SandboxError> {
        let conditions = program.conditions().clone();
        let unbuilt_part =
            (conditions.unbuilt_parts.iter()).find(|unbuilt_part| unbuilt_part.part == CLASS_PART);
        let reason = match (&conditions.class, unbuilt_part) {
            (Some(class), None) => return self.examine(&mut HarnessClient::new(program), class),
            (_, Some(unbuilt_part)) => {
                format!(
                    "the grader's test code does not compile with your class: {}",
                    unbuilt_part.reason
                )
            }
            (None, None) => "none of your files defines the class that the handout asks for".into(),
        };
        let mut outcomes = Outcomes::default();
        outcomes.untried =
            Some(Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::MissingMethod));
        Ok(outcomes)
    }

    fn judge(
        &self,
        _: &mut dyn Runner,
        outcomes: &Outcomes,
        cases: &[Case<TopicTask>],
    ) -> Result<Judgement, SandboxError> {
        Ok(outcomes.judgement(cases))
    }

    fn may_pass(
        &self,
        program: &mut dyn Runner,
        outcomes: &Outcomes,
        case: &Case<TopicTask>,
    ) -> Result<bool, SandboxError> {
        outcomes.is_repaired(case.task.topic, &mut HarnessClient::new(program))
    }

    /// Returns `Some` only for topics that are tested by running searches. A failure in a part that
    /// the handout specifies is certain, so no automatic fix is needed to prove it.
    fn effort(&self, question: &TopicTask) -> Option<u64> {
        question.topic.is_searched().then_some(0)
    }
}

impl RolesJudge {
    fn examine(
        &self,
        harness: &mut HarnessClient,
        class: &ClassOutline,
    ) -> Result<Outcomes, SandboxError> {
        let mut outcomes = Outcomes::default();
        let sizing = Sizing::find(harness, class)?;
        let shape = MemberTypes::of(harness, &sizing)?;
        members::check(class, shape.as_ref(), &mut outcomes);
        let table = move_table::check(harness, class, &sizing, &mut outcomes)?;
        let Some(shape) = shape.filter(|shape| shape.can_be_read(class)) else {
            outcomes.untried = Some(Finding::new(
                Verdict::BuildFailed,
                "the grader could not create a board from your class and read its `m_rows`, \
                 `m_cols` and `m_board`",
            ));
            return Ok(outcomes);
        };
        let boards = NewBoards::make(harness, class, &sizing)?;
        let callable = Vec::from_iter((0..class.methods.len()).filter(|&index| {
            let method = &class.methods[index];
            !matches!(method.called, CallForm::Constructor | CallForm::Destructor)
                && !method.is_unwritten()
                && sizing.role_of(index).is_none()
                && harness.can_call(class, index)
        }));
        let subject = TestedClass {
            class,
            sizing: &sizing,
            callable: &callable,
            table: &table,
            convention: ClassConvention::all()
                .next()
                .expect("there are conventions"),
            has_checked_bounds: shape.is_checked,
            either_way_up: self.either_way_up,
        };
        let (subject, assessments) =
            methods::search(harness, subject, |convention| boards.are_zeroed(convention))?;
        if methods::is_only_stubs(class, &assessments) {
            let reason = "this gets no marks until you write the methods of your class";
            outcomes.untried = Some(Finding::wrong(Bug::NotWritten, reason).proven_if(true));
        } else {
            boards.check(subject.convention, &mut outcomes);
        }
        methods::record(harness, &subject, &assessments, &mut outcomes)?;
        Ok(outcomes)
    }
}
