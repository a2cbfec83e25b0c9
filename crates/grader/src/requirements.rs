//! Checks the requirements that a handout places on the source code, such as "use recursion" or
//! "store the board in a fixed-size array". The examiner calls [`check`] after it has run the test
//! cases. Most checks search the program's syntax tree, and some also use what was seen while the
//! program ran. Each requirement is met, not met, or undecided.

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

/// The name, title and check of one `[[requirement]]` in `assignment.toml`. Its points are stored
/// elsewhere.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub name: String,
    pub title: String,
    pub check: Check,
}

#[derive(Clone, Debug)]
pub enum Check {
    Recursion,
    /// The program defines a type with this name, and uses its data.
    Type(String),
    /// The program has a fixed-size array for a board, with at least this many squares on each
    /// side.
    Array(i64),
    /// The program does not call or import any of these names.
    Forbidden(Vec<String>),
    NoStoredAnswers,
    Query(Queries),
}

impl Requirement {
    /// Returns an undecided result, for a program whose source cannot be checked. `reason` is a
    /// lower-case clause that says why.
    pub fn undecided(&self, reason: &str) -> RequirementResult {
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

    /// Checks this requirement. Evidence from a traced run of the program, if there is any, can
    /// override the result from the source.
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
        // The parser does not expand macros, so code that compiles may still fail to parse. In such
        // code, anything that a check found can be trusted, but "not met" may be caused by the
        // parse error.
        let is_trusted = behaviour.builds && outcome.met != Some(false);
        let mut flaws = code
            .files
            .iter()
            .filter_map(|file| Some((file, file.syntax().first_unparsed_line?)));
        match flaws.next() {
            Some((file, line)) if !is_trusted => CheckOutcome::undecided(
                "the grader could not check this, because it could not parse this line",
            )
            .at(file, line),
            _ => outcome,
        }
    }
}

/// Checks each requirement against the program, and returns the results in the same order.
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
        Err(reason) => requirement.undecided(reason),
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
