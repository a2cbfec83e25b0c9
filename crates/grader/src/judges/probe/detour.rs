//! Some programs ask a question that the handout does not mention, such as a menu, the user's name
//! or "Press Enter to start". A *detour* is the extra input that gets a program past such a
//! question. The judges try detours when the handout's input format does not work.

/// The extra input that answers a question which the handout does not mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detour {
    Enter,
    /// Any word, for a question such as "What is your name?".
    Word,
    /// A menu option. Only some options lead to the task, so the grader has guessed which one the
    /// student meant.
    Choice(&'static [&'static str]),
}

impl Detour {
    /// The detours to try first. A menu choice would also get past a pause or a question about a
    /// name, so it is tried after those two.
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
            // One letter also suits a program that reads a single character, and K means neither
            // "yes" nor "quit".
            Self::Word => &["K"],
            Self::Choice(lines) => lines,
        };
        lines.iter().map(|line| (*line).to_owned())
    }

    pub fn is_choice(self) -> bool {
        matches!(self, Self::Choice(_))
    }

    /// Describes what the program does, as a phrase to follow "your program": "waits for Enter".
    pub fn description(self) -> String {
        match self {
            Self::Enter => "waits for Enter".into(),
            Self::Word => "asks an extra question".into(),
            Self::Choice(lines) => {
                let choice = lines.last().unwrap_or(&"");
                format!("needs the menu choice `{choice}`")
            }
        }
    }
}
