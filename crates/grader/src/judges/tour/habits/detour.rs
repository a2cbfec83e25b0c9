//! Dialogues that are not the handout's. A program that holds one would be given the wrong numbers
//! and look broken, so these are tried before that is believed.

use super::convention::Typed;
use super::evidence::PROBES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detour {
    MoreAfter,
    EnterFirst,
    ChoiceFirst,
    StartFirst,
    OneSide,
}

impl Detour {
    pub const ALL: [Self; 5] = [
        Self::MoreAfter,
        Self::EnterFirst,
        Self::ChoiceFirst,
        Self::StartFirst,
        Self::OneSide,
    ];

    /// One of the assignment's input templates, changed to suit this dialogue.
    pub fn template(self, template: &str) -> String {
        match self {
            Self::MoreAfter => format!("{template}\n1\n1"),
            Self::EnterFirst => format!("\n{template}"),
            Self::ChoiceFirst => format!("1\n{template}"),
            Self::StartFirst => {
                let (start, sides): (Vec<&str>, Vec<&str>) = template
                    .lines()
                    .partition(|line| line.contains("{x}") || line.contains("{y}"));
                [start, sides].concat().join("\n")
            }
            Self::OneSide => template.replace("\n{cols}", "").replace(" {cols}", ""),
        }
    }

    /// Three probes, each of which gets a tour from a program that holds this dialogue.
    pub fn probes(self) -> impl Iterator<Item = Typed> {
        PROBES
            .into_iter()
            .filter(move |typed| self != Self::OneSide || typed.sides[0] == typed.sides[1])
            .take(3)
    }

    /// What the program does, to follow "it".
    pub fn description(self) -> &'static str {
        match self {
            Self::MoreAfter => "asks for more input after the start",
            Self::EnterFirst => "waits for Enter before it asks for the rows",
            Self::ChoiceFirst => "asks for something else before the rows",
            Self::StartFirst => "asks for the start before the size",
            Self::OneSide => "asks for one side only",
        }
    }
}
