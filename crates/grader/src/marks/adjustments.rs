//! Gathers the rows of all markers' files into an adjustment for each submission.

use super::adjustment::Adjustment;
use super::register::{Person, Register};
use super::sheet::Sheet;
use crate::assignment::Assignment;
use crate::course::Class;

/// More mistakes than this at once would only bury the first.
const MISTAKES_SHOWN: usize = 10;

/// The adjustments for a class.
#[derive(Debug)]
pub struct Adjustments {
    /// In the order of the class's submissions.
    pub each: Vec<Adjustment>,
    pub warnings: Vec<String>,
}

impl Adjustments {
    /// Reads markers' files, each given as its name and its bytes. An error has a line for each
    /// mistake.
    pub fn parse(
        files: &[(String, Vec<u8>)],
        assignment: &Assignment,
        class: &Class,
    ) -> Result<Self, String> {
        let mut adjustments = Self {
            each: vec![Adjustment::default(); class.submissions.len()],
            warnings: Vec::new(),
        };
        let register = Register::new(class);
        let mut mistakes = Vec::new();
        for (name, bytes) in files {
            match Sheet::parse(bytes, assignment) {
                Ok(sheet) => mistakes.extend(adjustments.add(name, &sheet, &register)),
                Err(problem) => mistakes.push(format!("{name}: {problem}")),
            }
        }
        if mistakes.len() > MISTAKES_SHOWN {
            let more = mistakes.drain(MISTAKES_SHOWN..).count();
            mistakes.push(format!("and {more} more"));
        }
        if mistakes.is_empty() {
            Ok(adjustments)
        } else {
            Err(mistakes.join("\n"))
        }
    }

    /// Adds every row of a file, and returns its mistakes.
    fn add(&mut self, name: &str, sheet: &Sheet<'_>, register: &Register<'_>) -> Vec<String> {
        let mut mistakes = Vec::new();
        for row in sheet.rows() {
            let place = format!("{name}, line {}", row.line);
            let added = sheet.who(row).and_then(|who| match register.find(who)? {
                Person::Author(at) => {
                    sheet.check_version(
                        row,
                        &place,
                        &register.class.submissions[at],
                        &mut self.each[at],
                    );
                    sheet.apply(row, &place, &mut self.each[at])
                }
                Person::Missing(_) => {
                    self.warnings.push(format!(
                        "{place}: {who} has handed in nothing, so this row changes nothing"
                    ));
                    sheet.apply(row, &place, &mut Adjustment::default())
                }
            });
            mistakes.extend(added.err().map(|problem| format!("{place}: {problem}")));
        }
        mistakes
    }
}
