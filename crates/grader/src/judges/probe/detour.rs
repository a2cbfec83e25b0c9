//! Questions that a handout does not ask, and what gets a program past them.

/// What is typed at a program's own questions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detour {
    Enter,
    /// Any word will do, as for a name.
    Word,
    /// Only some answers lead on, so the grader has picked an option for the student.
    Choice(&'static [&'static str]),
}

impl Detour {
    /// A choice would also get past a pause or a name, so it comes after them.
    pub const COMMON: [Self; 3] = [Self::Enter, Self::Word, Self::Choice(&["1"])];
    pub const RARE: [Self; 4] = [
        Self::Choice(&["y"]),
        Self::Choice(&["2"]),
        Self::Choice(&["K", "1"]),
        Self::Choice(&["", "1"]),
    ];

    pub fn lines(self) -> impl Iterator<Item = String> {
        let lines: &[&str] = match self {
            Self::Enter => &[""],
            // One letter suits a program that reads a character, and means neither yes nor quit.
            Self::Word => &["K"],
            Self::Choice(lines) => lines,
        };
        lines.iter().map(|line| (*line).to_owned())
    }

    pub fn is_choice(self) -> bool {
        matches!(self, Self::Choice(_))
    }

    /// What the program does, to follow "it".
    pub fn description(self) -> String {
        match self {
            Self::Enter => "waits for Enter".into(),
            Self::Word => "asks an extra question".into(),
            Self::Choice(lines) => {
                let choice = lines.last().unwrap_or(&"");
                format!("needs the choice `{choice}`")
            }
        }
    }
}
