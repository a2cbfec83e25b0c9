//! What a handout requires of the source, beyond what the program prints.

mod array;
mod behaviour;
mod code;
mod forbidden;
mod named_type;
mod outcome;
mod query;
mod recursion;
mod stored;

use crate::build::Sources;
use crate::results::RequirementResult;
use crate::source::{Family, MOST_BYTES, Source};
use code::Code;
use outcome::CheckOutcome;

pub use behaviour::Behaviour;
pub use query::Queries;

/// A `[[requirement]]`, without what it is worth.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub name: String,
    pub title: String,
    pub check: Check,
}

#[derive(Clone, Debug)]
pub enum Check {
    Recursion,
    /// A type of this name that is really used.
    Type(String),
    /// An array of a fixed size, with at least this many squares a side.
    Array(i64),
    /// None of these is called or imported.
    Forbidden(Vec<String>),
    NoStoredAnswers,
    Query(Queries),
}

impl Requirement {
    /// The result when the source cannot be read, with the rest of a sentence on why.
    pub fn untold(&self, reason: &str) -> RequirementResult {
        self.result(CheckOutcome::undecided(reason))
    }

    fn result(&self, outcome: CheckOutcome) -> RequirementResult {
        RequirementResult {
            name: self.name.clone(),
            title: self.title.clone(),
            met: outcome.met,
            file: outcome.file,
            line: outcome.line,
            message: outcome.message,
            unsure: outcome.unsure,
        }
    }

    /// What was seen as the program ran comes before what is read from its source.
    fn outcome(&self, code: &Code, behaviour: &Behaviour) -> CheckOutcome {
        let from_source = self.outcome_from_source(code, behaviour);
        match (&self.check, &behaviour.search) {
            (Check::Recursion, Some(search)) => recursion::with_trace(from_source, search),
            (Check::NoStoredAnswers, Some(search)) => stored::with_trace(from_source, search),
            _ => from_source,
        }
    }

    fn outcome_from_source(&self, code: &Code, behaviour: &Behaviour) -> CheckOutcome {
        let outcome = match &self.check {
            Check::Recursion => recursion::check(code),
            Check::Type(name) => named_type::check(code, name),
            Check::Array(side) => array::check(code, *side),
            Check::Forbidden(names) => forbidden::check(code, names),
            Check::NoStoredAnswers => stored::check(code, behaviour),
            Check::Query(queries) => queries.check(code),
        };
        // The grammars know no macros, so code that builds may not parse. What is found in it
        // holds.
        let is_trusted = behaviour.builds && outcome.met != Some(false);
        let mut flaws = code
            .files
            .iter()
            .filter_map(|file| Some((file, file.syntax().flaw?)));
        match flaws.next() {
            Some((file, line)) if !is_trusted => CheckOutcome::undecided(
                "the grader could not check this, because it could not parse this line",
            )
            .at(file, line),
            _ => outcome,
        }
    }
}

/// A result for each requirement, in order.
pub fn check(
    requirements: &[Requirement],
    sources: &Sources,
    family: Option<Family>,
    behaviour: &Behaviour,
) -> Vec<RequirementResult> {
    if requirements.is_empty() {
        return Vec::new();
    }
    let code = read(sources, family);
    let results = requirements.iter().map(|requirement| match &code {
        Ok(code) => requirement.result(requirement.outcome(code, behaviour)),
        Err(reason) => requirement.untold(reason),
    });
    results.collect()
}

fn read(sources: &Sources, family: Option<Family>) -> Result<Code<'_>, &'static str> {
    const TOO_MUCH: &str = "the program has too much code for the grader to check";
    let family = family.ok_or("the grader cannot check source code in this language")?;
    let files: Vec<&Source> = sources.own_in_use(family).collect();
    if files.iter().map(|file| file.text().len()).sum::<usize>() > MOST_BYTES {
        return Err(TOO_MUCH);
    }
    Code::new(files, sources).ok_or(TOO_MUCH)
}
