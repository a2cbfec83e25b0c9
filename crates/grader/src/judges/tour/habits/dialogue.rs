//! A *dialogue* is an input format: the lines and command-line arguments that give a program its
//! board size and starting square. This module lists the formats to try, the most likely first, and
//! fills in the numbers for a test case. It also describes how a format differs from the handout's.

use super::convention::TypedPuzzle;
use crate::judges::probe::{Detour, FORMS_WITHOUT_LETTERS, SQUARE_FORMS, fill_square};
use crate::judges::runner::Input;
use crate::judges::tour::settings::{SizeInput, Start, TourJudge};

const SIZES: [&str; 4] = [
    "{rows}\n{cols}",
    "{rows} {cols}",
    "{rows}x{cols}",
    "{rows},{cols}",
];

/// One input format for a tour program, with placeholders for the size and the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolverDialogue {
    /// The text for standard input, written like the assignment's `inputs`. `{file}` is `{x}` as a
    /// letter.
    form: String,
    detour: Option<(Detour, DetourPlace)>,
    arguments: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DetourPlace {
    First,
    BeforeTheStart,
    Last,
}

impl SolverDialogue {
    fn plain(form: impl Into<String>) -> Self {
        Self {
            form: form.into(),
            detour: None,
            arguments: String::new(),
        }
    }

    /// Returns the input formats that the assignment lists, with the handout's first.
    pub fn listed(judge: &TourJudge) -> Vec<Self> {
        let forms = judge.inputs.iter();
        forms
            .map(|form| Self {
                arguments: judge.arguments.text.clone(),
                ..Self::plain(&form.text)
            })
            .collect()
    }

    /// Returns the input formats to try when none of the assignment's own formats works.
    pub fn others(judge: &TourJudge) -> Vec<Self> {
        let listed = Self::listed(judge);
        let mut all = detours(&listed, DetourPlace::First, &Detour::COMMON);
        let forms = other_forms(judge).into_iter().map(Self::plain);
        let beside_arguments = starts(judge)
            .into_iter()
            .chain(SIZES.map(|size| in_order(size, judge)))
            .map(|form| Self {
                form,
                ..listed[0].clone()
            });
        let beside_arguments = beside_arguments
            .filter(|other| !other.arguments.is_empty() && other.has_the_blanks_of(&listed[0]));
        all.extend(
            beside_arguments
                .chain(forms)
                .filter(|other| !listed.contains(other)),
        );
        for place in [DetourPlace::Last, DetourPlace::BeforeTheStart] {
            all.extend(detours(&listed, place, &Detour::COMMON[1..]));
        }
        all.extend(detours(&listed, DetourPlace::First, &Detour::RARE));
        all
    }

    /// Returns the formats to try on a program that reads no input, and so may expect command-line
    /// arguments.
    pub fn with_arguments(judge: &TourJudge) -> Vec<Self> {
        let lines = one_line_forms(judge).into_iter();
        let mut all = Vec::from_iter(lines.map(|arguments| Self {
            arguments,
            ..Self::plain("")
        }));
        if judge.sides == SizeInput::One && judge.start == Start::Given {
            let forms = starts(judge).into_iter().take(3);
            all.extend(forms.map(|form| Self {
                arguments: "{rows}".into(),
                ..Self::plain(form)
            }));
        }
        all
    }

    fn has_the_blanks_of(&self, other: &Self) -> bool {
        ["{rows}", "{cols}", "{y}"]
            .iter()
            .all(|blank| self.form.contains(blank) == other.form.contains(blank))
    }

    pub fn input(&self, typed: TypedPuzzle) -> Input {
        let text = filled(&self.form, typed);
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        if let Some((detour, place)) = self.detour {
            let at = match place {
                DetourPlace::First => 0,
                DetourPlace::BeforeTheStart => self.lines_before_the_start(),
                DetourPlace::Last => lines.len(),
            };
            lines.splice(at..at, detour.lines());
        }
        let arguments = filled(&self.arguments, typed);
        Input {
            args: arguments.split_whitespace().map(String::from).collect(),
            ..Input::typed(lines)
        }
    }

    pub fn lines(&self) -> usize {
        self.form.lines().count()
    }

    /// Returns the number of fixed lines that follow the size and the start, such as a `0` to leave
    /// a menu. The program may print its answer before it reads these lines.
    pub fn closing_lines(&self) -> usize {
        if matches!(self.detour, Some((_, DetourPlace::Last))) {
            return 0;
        }
        let from_the_end = self.form.lines().rev();
        from_the_end.take_while(|line| !line.contains('{')).count()
    }

    fn lines_before_the_start(&self) -> usize {
        self.form
            .lines()
            .take_while(|line| !line.contains("{x}") && !line.contains("{y}"))
            .count()
    }

    /// Whether the input begins with the numbers of rows and columns.
    pub fn begins_with_the_size(&self) -> bool {
        self.form.starts_with("{rows}")
            && !self.has_one_side()
            && self
                .detour
                .is_none_or(|(_, place)| place != DetourPlace::First)
    }

    pub fn has_one_side(&self) -> bool {
        let has = |blank| self.form.contains(blank) || self.arguments.contains(blank);
        has("{rows}") && !has("{cols}")
    }

    pub fn can_type(&self, typed: TypedPuzzle) -> bool {
        !self.has_one_side() || typed.sides[0] == typed.sides[1]
    }

    /// Describes how this input format differs from the handout's, as phrases to follow "your
    /// program".
    pub fn differences(&self, judge: &TourJudge) -> Vec<String> {
        let handouts = &Self::listed(judge)[0];
        let mut phrases = Vec::new();
        if self.arguments != handouts.arguments && !self.arguments.is_empty() {
            phrases.push(format!(
                "takes `{}` as arguments",
                shown(&self.arguments, judge)
            ));
        } else if self.form != handouts.form {
            phrases.push(format!(
                "reads its input as `{}`",
                shown(&self.form, judge).replace('\n', "`, `")
            ));
        }
        phrases.extend(self.describe_detour());
        phrases
    }

    /// Returns the `[judge.tour]` keys that describe this input format, as advice for the
    /// instructor.
    pub fn as_keys(&self) -> String {
        let [form, arguments] = [&self.form, &self.arguments].map(|text| {
            if self.has_one_side() {
                text.replace("{rows}", "{n}")
            } else {
                text.clone()
            }
        });
        let form = form.replace("{file}{y}", "{file}{rank}");
        match arguments.is_empty() {
            true => format!("`inputs = [{form:?}]`, with no `arguments`"),
            false if form.is_empty() => format!("`arguments = {arguments:?}`, with no `inputs`"),
            false => format!("`arguments = {arguments:?}` and `inputs = [{form:?}]`"),
        }
    }

    fn describe_detour(&self) -> Option<String> {
        let (detour, place) = self.detour?;
        let place = match place {
            DetourPlace::First => "before the size",
            DetourPlace::BeforeTheStart => "before the start",
            DetourPlace::Last => "after the start",
        };
        Some(format!("{} {place}", detour.description()))
    }

    /// Describes a difference from the handout that changes the task and not only the layout of the
    /// input, such as accepting only square boards. The phrase follows "it" in a reason for review.
    /// Returns `None` if there is no such difference.
    pub fn change_of_task(&self, handouts: &Self) -> Option<String> {
        if self.arguments != handouts.arguments && self.arguments.is_empty() {
            Some("reads input, and takes no arguments".into())
        } else if self.arguments != handouts.arguments && self.form.is_empty() {
            Some("takes arguments, and reads no input".into())
        } else if self.arguments != handouts.arguments {
            Some("takes its size as an argument".into())
        } else if self.has_one_side() && !handouts.has_one_side() {
            Some("asks for only one number for the board size".into())
        } else {
            self.describe_detour()
                .filter(|_| self.detour.is_some_and(|(at, _)| at.is_choice()))
        }
    }
}

/// Formats an input form for a student, using the handout's names for the values and no braces:
/// `{y} {x}` may become `row col`.
fn shown(form: &str, judge: &TourJudge) -> String {
    let mut form = form
        .trim_end()
        .replace("{file}{y}", "b3")
        .replace("{FILE}{y}", "B3");
    let handouts = judge.inputs[0].after(&judge.arguments).written;
    for (blank, spelling) in [("{rows}", "{n}"), ("{x}", "{col}"), ("{y}", "{row}")] {
        if handouts.contains(spelling) && !(spelling == "{n}" && form.contains("{cols}")) {
            form = form.replace(blank, spelling);
        }
    }
    form.replace(['{', '}'], "")
}

fn detours(
    listed: &[SolverDialogue],
    place: DetourPlace,
    detours: &[Detour],
) -> Vec<SolverDialogue> {
    let mut all = Vec::new();
    for &detour in detours {
        all.extend(listed.iter().map(|dialogue| SolverDialogue {
            detour: Some((detour, place)),
            ..dialogue.clone()
        }));
    }
    all
}

/// Returns the formats in which the starting square may be typed. A chess name such as `b3` has the
/// column first, so it is left out if the handout has the row first.
fn starts(judge: &TourJudge) -> Vec<String> {
    let count = if judge.naming.row_first {
        FORMS_WITHOUT_LETTERS
    } else {
        SQUARE_FORMS.len()
    };
    match judge.start {
        Start::Given => SQUARE_FORMS[..count]
            .iter()
            .map(|start| in_order(start, judge))
            .collect(),
        _ => vec![String::new()],
    }
}

/// Returns `form` with its two sides, and its two coordinates, in the handout's order.
fn in_order(form: &str, judge: &TourJudge) -> String {
    let (handouts, mut form) = (judge.inputs[0].after(&judge.arguments), form.to_owned());
    for [first, second] in [["{rows}", "{cols}"], ["{x}", "{y}"]] {
        if handouts.has_in_order(second, first) && form.contains(second) {
            form = form
                .replace(first, "{}")
                .replace(second, first)
                .replace("{}", second);
        }
    }
    form
}

/// Returns the formats that have the size and the start on one line. The first has as many side
/// lengths as the handout, and the second has the other number (one or two).
fn one_line_forms(judge: &TourJudge) -> Vec<String> {
    let sizes: &[&str] = match judge.sides {
        SizeInput::Both => &["{rows} {cols}", "{rows}"],
        SizeInput::One => &["{rows}", "{rows} {cols}"],
        SizeInput::Fixed(_) => &[""],
    };
    let start = starts(judge).get(1).cloned().unwrap_or_default();
    sizes
        .iter()
        .map(|size| {
            format!("{} {start}", in_order(size, judge))
                .trim()
                .to_owned()
        })
        .collect()
}

fn other_forms(judge: &TourJudge) -> Vec<String> {
    let (starts, one_line) = (starts(judge), one_line_forms(judge));
    let (sizes, rarer_sizes): (&[&str], &[&str]) = match judge.sides {
        SizeInput::Both => (&SIZES, &["{rows}"]),
        SizeInput::One => (&["{rows}"], &SIZES[..1]),
        SizeInput::Fixed(_) => (&[""], &[]),
    };
    let sizes = Vec::from_iter(sizes.iter().map(|size| in_order(size, judge)));
    let mut forms = one_line[..1].to_vec();
    for size in &sizes {
        forms.extend(starts.iter().map(|start| format!("{size}\n{start}")));
    }
    for size in sizes.iter().take(2) {
        forms.extend(
            starts
                .iter()
                .take(5)
                .map(|start| format!("{start}\n{size}")),
        );
    }
    for size in rarer_sizes {
        forms.extend(starts.iter().map(|start| format!("{size}\n{start}")));
    }
    forms.extend_from_slice(&one_line[1..]);
    forms.iter().map(|form| form.trim().to_owned()).collect()
}

fn filled(form: &str, TypedPuzzle { sides, start }: TypedPuzzle) -> String {
    fill_square(form, start)
        .replace("{rows}", &sides[0].to_string())
        .replace("{cols}", &sides[1].to_string())
}
