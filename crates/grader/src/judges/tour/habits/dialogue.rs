//! The ways in which a program may ask for a size and a start, the likeliest first.

use super::convention::Typed;
use crate::judges::detour::Detour;
use crate::judges::runner::Input;

const SIZES: [&str; 4] = [
    "{rows}\n{cols}",
    "{rows} {cols}",
    "{rows}x{cols}",
    "{rows},{cols}",
];
const STARTS: [&str; 6] = [
    "({x}, {y})",
    "{x} {y}",
    "{x}\n{y}",
    "{x},{y}",
    "{file}{y}",
    "{FILE}{y}",
];
const ONE_LINE: &str = "{rows} {cols} {x} {y}";
const ONE_LINE_ONE_SIDE: &str = "{rows} {x} {y}";

/// What is typed for a program, with blanks for the numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialogue {
    /// As in the assignment's `inputs`. `{file}` is `{x}` as a letter.
    form: String,
    detour: Option<(Detour, Place)>,
    as_arguments: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    First,
    BeforeTheStart,
    Last,
}

impl Dialogue {
    pub fn plain(form: impl Into<String>) -> Self {
        Self {
            form: form.into(),
            detour: None,
            as_arguments: false,
        }
    }

    /// Those to try when none of the assignment's own forms works.
    pub fn others(listed: &[String]) -> Vec<Self> {
        let mut all = detours(listed, Place::First, &Detour::COMMON);
        all.extend(
            other_forms()
                .filter(|form| !listed.contains(form))
                .map(Self::plain),
        );
        for place in [Place::Last, Place::BeforeTheStart] {
            all.extend(detours(listed, place, &Detour::COMMON[1..]));
        }
        all.extend(detours(listed, Place::First, &Detour::RARE));
        all
    }

    /// Those for a program that reads nothing.
    pub fn with_arguments() -> Vec<Self> {
        let dialogues = [ONE_LINE, ONE_LINE_ONE_SIDE].map(|form| Self {
            as_arguments: true,
            ..Self::plain(form)
        });
        dialogues.into()
    }

    pub fn input(&self, typed: Typed) -> Input {
        let text = filled(&self.form, typed);
        if self.as_arguments {
            return Input {
                args: text.split(' ').map(String::from).collect(),
                ..Input::typed(Vec::new())
            };
        }
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        if let Some((detour, place)) = self.detour {
            let at = match place {
                Place::First => 0,
                Place::BeforeTheStart => self.lines_before_the_start(),
                Place::Last => lines.len(),
            };
            lines.splice(at..at, detour.lines());
        }
        Input::typed(lines)
    }

    pub fn lines(&self) -> usize {
        self.form.lines().count()
    }

    fn lines_before_the_start(&self) -> usize {
        self.form
            .lines()
            .take_while(|line| !line.contains("{x}") && !line.contains("{y}"))
            .count()
    }

    /// Whether the first things that it types are the two sides.
    pub fn begins_with_the_size(&self) -> bool {
        self.form.starts_with("{rows}")
            && !self.has_one_side()
            && self.detour.is_none_or(|(_, place)| place != Place::First)
    }

    pub fn has_one_side(&self) -> bool {
        !self.form.contains("{cols}")
    }

    pub fn can_type(&self, typed: Typed) -> bool {
        !self.has_one_side() || typed.sides[0] == typed.sides[1]
    }

    /// How it differs from the handout's form, as phrases to follow "it".
    pub fn differences(&self, handouts: &str) -> Vec<String> {
        let lines = self
            .form
            .replace(['{', '}'], "")
            .replace("filey", "b3")
            .replace("FILEy", "B3");
        let form = format!(
            "reads its input as `{}`",
            Vec::from_iter(lines.lines()).join("`, `")
        );
        let mut phrases = Vec::new();
        if self.as_arguments {
            phrases.push(format!("takes `{lines}` as arguments"));
        } else if self.form != handouts {
            phrases.push(form);
        }
        phrases.extend(self.describe_detour());
        phrases
    }

    fn describe_detour(&self) -> Option<String> {
        let (detour, place) = self.detour?;
        let place = match place {
            Place::First => "before the size",
            Place::BeforeTheStart => "before the start",
            Place::Last => "after the start",
        };
        Some(format!("{} {place}", detour.description()))
    }

    /// How it changes the task, and not only the typing, to follow "it".
    pub fn change_of_task(&self) -> Option<String> {
        if self.as_arguments {
            Some("takes arguments, and reads no input".into())
        } else if self.has_one_side() {
            Some("asks for one side only".into())
        } else {
            self.describe_detour()
                .filter(|_| self.detour.is_some_and(|(at, _)| at.is_choice()))
        }
    }
}

fn detours(forms: &[String], place: Place, detours: &[Detour]) -> Vec<Dialogue> {
    let mut all = Vec::new();
    for &detour in detours {
        all.extend(forms.iter().map(|form| Dialogue {
            detour: Some((detour, place)),
            ..Dialogue::plain(form)
        }));
    }
    all
}

fn other_forms() -> impl Iterator<Item = String> {
    let mut forms = vec![ONE_LINE.to_owned()];
    for size in SIZES {
        forms.extend(STARTS.map(|start| format!("{size}\n{start}")));
    }
    for size in &SIZES[..2] {
        forms.extend(STARTS[..5].iter().map(|start| format!("{start}\n{size}")));
    }
    forms.extend(STARTS.map(|start| format!("{{rows}}\n{start}")));
    forms.push(ONE_LINE_ONE_SIDE.into());
    forms.into_iter()
}

fn filled(form: &str, Typed { sides, start }: Typed) -> String {
    let file = usize::try_from(start[0])
        .ok()
        .and_then(|x| ('a'..='z').nth(x.checked_sub(1)?));
    let file = file.unwrap_or('?').to_string();
    form.replace("{rows}", &sides[0].to_string())
        .replace("{cols}", &sides[1].to_string())
        .replace("{x}", &start[0].to_string())
        .replace("{y}", &start[1].to_string())
        .replace("{file}", &file)
        .replace("{FILE}", &file.to_uppercase())
}
