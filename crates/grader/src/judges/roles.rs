//! The `roles` judge marks a C++ board class whose methods have any names.
//!
//! It makes calls in a `harness`, and finds the ways of `sizing` a board and of making a `walk` on it.
//! It tries every method in many `states`, and gives each the `role` that it `fit`s, under the
//! `convention` that fits the class best. A name only breaks a tie, or raises a doubt.

mod call_trace;
mod complaint;
mod convention;
mod demand;
mod detours;
mod fit;
mod harness;
mod members;
mod methods;
mod moves;
mod new_board;
mod outcome;
mod role;
mod role_matching;
mod settings;
mod signature;
mod sizing;
mod states;
mod survey;
mod walk;

use super::cases::{Case, CaseSet};
use super::judge::{GroupTable, Judge, TableError};
use super::judgement::Judgement;
use super::runner::Runner;
use crate::build::class::CLASS_PART;
use crate::results::{Bug, Finding, MethodRole, Verdict};
use crate::sandbox::SandboxError;
use crate::source::class::ClassOutline;
use harness::HarnessClient;
use members::Shape;
use outcome::Outcomes;
use settings::Part;
use sizing::Sizing;
use survey::Survey;

pub use settings::{RolesJudge, Topic};

impl Judge for RolesJudge {
    type Task = Topic;
    type Habits = ();
    const TABLES: &[&str] = &["roles"];
    const NEEDS_SOURCE: bool = true;

    fn cases(&self, table: GroupTable) -> Result<CaseSet<Topic>, TableError> {
        Ok(CaseSet::required(vec![table.read::<Part>()?.pool()]))
    }

    fn learn(&self, _: &mut dyn Runner) -> Result<(), SandboxError> {
        Ok(())
    }

    /// A slip costs a class little here, and is shown in its method already.
    fn effort(&self, _: &Topic) -> Option<u64> {
        None
    }

    /// Roles are found and tested by the same calls, so the whole class is tried whatever the
    /// cases.
    fn judge(
        &self,
        program: &mut dyn Runner,
        _: &(),
        cases: &[Case<Topic>],
    ) -> Result<Judgement, SandboxError> {
        let conditions = program.conditions().clone();
        let unbuilt_part = conditions
            .unbuilt_parts
            .iter()
            .find(|unbuilt_part| unbuilt_part.part == CLASS_PART);
        let class = match (&conditions.class, unbuilt_part) {
            (Some(class), None) => class,
            (_, Some(unbuilt_part)) => {
                return Ok(uncalled(
                    cases,
                    &format!("the class cannot be called: {}", unbuilt_part.reason),
                ));
            }
            (None, None) => {
                return Ok(uncalled(
                    cases,
                    "no file defines the class that the handout asks for",
                ));
            }
        };
        let mut outcomes = Outcomes::default();
        let roles = self.examine(
            &mut HarnessClient::new(program, class),
            class,
            &mut outcomes,
        )?;
        Ok(Judgement {
            roles,
            ..outcomes.judgement(cases)
        })
    }
}

impl RolesJudge {
    fn examine(
        &self,
        harness: &mut HarnessClient,
        class: &ClassOutline,
        outcomes: &mut Outcomes,
    ) -> Result<Vec<MethodRole>, SandboxError> {
        let sizing = Sizing::find(harness, class)?;
        let shape = Shape::of(harness, &sizing)?;
        members::check(class, shape.as_ref(), outcomes);
        let table = moves::check(harness, class, &sizing, outcomes)?;
        let Some(shape) = shape.filter(|shape| shape.can_be_read(class)) else {
            outcomes.leave_untried("no board could be made and looked into");
            return Ok(Vec::new());
        };
        let mut survey = Survey::make(harness, class, &sizing, shape, table)?;
        let boards = new_board::Boards::make(harness, class, &sizing)?;
        let convention = methods::likeliest_convention(
            &survey,
            self,
            |convention| boards.are_zeroed(convention),
            outcomes,
        );
        boards.check(convention, outcomes);
        let mut roles = methods::check(harness, &mut survey, self, convention, outcomes)?;
        roles.extend(sizing.roles(class));
        roles.sort_by_key(|role| {
            class
                .methods
                .iter()
                .position(|method| method.declaration == role.method)
        });
        Ok(roles)
    }
}

fn uncalled(cases: &[Case<Topic>], reason: &str) -> Judgement {
    let mut judgement = Judgement::default();
    for case in cases {
        judgement.add_unrun(
            case,
            Finding::new(Verdict::BuildFailed, reason).with_bug(Bug::MissingMethod),
        );
    }
    judgement
}
