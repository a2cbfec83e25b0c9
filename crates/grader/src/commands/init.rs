//! `grader init` sets up a student's folder with the handout and the starter code. With `--from`,
//! it also copies in the student's code from an earlier part of the coursework. It saves the
//! assignment in the hidden `.grader` folder, so that `grader check` needs no arguments there. No
//! existing file is ever overwritten.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::output::{CommandStatus, print, print_to_stderr, warn};
use crate::assignment::Assignment;
use crate::assignment::handing_out::RECORD_FOLDER;
use crate::build::Language;
use crate::course;
use crate::source::{Family, Source, has_main};
use crate::text::{SourceFile, decode, list, one_line, shell_word};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  grader init tourboard TourBoard_Class --lang cpp
  grader init knights-tour Project_1 --lang cpp --from TourBoard_Class")]
pub struct Args {
    /// A built-in name, or a path to an assignment's folder or TOML file
    assignment: PathBuf,
    /// The folder to work in. It is created if it does not exist, and no file is overwritten
    dir: PathBuf,
    /// The language to write in, such as cpp or rust
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// The folder with your code from an earlier part, to copy in place of the starter code
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<CommandStatus> {
    let assignment = Assignment::open(&args.assignment)?;
    let (key, language) = choose_language(&assignment, args.lang.as_deref())?;
    let mut files = assignment.starter(key);
    let has_no_starter = files.is_empty();
    if let Some(earlier) = &args.from {
        let own = earlier_work(earlier, &assignment, language)?;
        if is_untouched(&own, earlier, key) {
            warn(&format!(
                "the code in {} is still the unchanged starter code. Finish the earlier \
                 assignment first, because this one uses its code.",
                earlier.display()
            ));
        }
        files.retain(|file| {
            !own.iter()
                .any(|own| own.path.eq_ignore_ascii_case(&file.path))
        });
        files.extend(own);
    }
    add_supplied(&mut files, &assignment, language);
    let handout = assignment.file("handout.md");
    files.extend(handout.cloned());
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let listed: String = files
        .iter()
        .map(|file| format!("  {}\n", one_line(&file.path)))
        .collect();

    ensure!(
        !args.dir.join(RECORD_FOLDER).exists(),
        "{} is set up already, and nothing was changed. Run `grader check` there, or choose a new \
         folder",
        args.dir.display()
    );
    files.extend(assignment.record()?);
    write_new(&args.dir, &files)?;

    let mut reminder = reminder_of_placeholders(&files).unwrap_or_default();
    if has_no_starter {
        reminder += &format!(
            "There is no starter code in {}. Write your code in {}, in that folder.\n\n",
            language.name,
            files_to_create(language)
        );
    }
    let dir = one_line(&args.dir.to_string_lossy());
    let next = if handout.is_some() {
        "Read handout.md. To"
    } else {
        "To"
    };
    print(&format!(
        "{}\n\nWrote into {dir}:\n{listed}\n{reminder}{next} see your score and the first thing \
         to fix:\n  \
         cd {}\n  grader check\n",
        one_line(&assignment.title),
        shell_word(&dir)
    ))?;
    Ok(CommandStatus::Success)
}

/// Names the files that a student with no starter code should create: the files that the handout
/// asks for, or else a usual name such as `main.py`.
pub(super) fn files_to_create(language: &Language) -> String {
    if !language.hand_in.is_empty() {
        return list(&language.hand_in);
    }
    let stem = match language.family {
        Some(Family::Java) => "Main",
        _ => "main",
    };
    let extension = language.extensions.first().map_or("", String::as_str);
    format!("{stem}.{extension}")
}

fn choose_language<'a>(
    assignment: &'a Assignment,
    typed: Option<&str>,
) -> anyhow::Result<(&'a str, &'a Language)> {
    let mut offered = assignment.starter_languages();
    if offered.is_empty() {
        offered = assignment.languages.keys().map(String::as_str).collect();
    }
    let choices = format!("--lang {}", offered.join(" or --lang "));
    let wanted = match (typed, &offered[..]) {
        (Some(wanted), _) | (None, &[wanted]) => wanted,
        (None, _) => bail!("choose the language that you will write in: {choices}"),
    };
    let mut languages = assignment.languages.iter();
    match languages.find(|(key, language)| {
        wanted.eq_ignore_ascii_case(key) || wanted.eq_ignore_ascii_case(&language.name)
    }) {
        Some((key, language)) => Ok((key, language)),
        None => bail!("this assignment does not accept the language `{wanted}`. Use {choices}"),
    }
}

/// Returns the student's source files from an earlier part, for `--from`. A file with a `main` that
/// the student wrote to try out that part is left out, because the new starter code has its own
/// `main`.
fn earlier_work(
    folder: &Path,
    assignment: &Assignment,
    language: &Language,
) -> anyhow::Result<Vec<SourceFile>> {
    let mut files = course::read_one(folder, assignment)?.files()?;
    files.retain(|file| language.owns(&file.path));
    ensure!(
        !files.is_empty(),
        "there is no {} code in {}. After --from, give the folder with your earlier part. After \
         --lang, give the language that you wrote it in",
        language.name,
        folder.display()
    );
    for driver in files.extract_if(.., |file| is_trial_main(file, language)) {
        print_to_stderr(&format!(
            "Did not copy {}, because it has a `main` function, and the new program needs a \
             different one.",
            driver.path
        ));
    }
    Ok(files)
}

/// Returns whether the files from an earlier part are all still as `grader init` wrote them.
fn is_untouched(own: &[SourceFile], folder: &Path, key: &str) -> bool {
    let Some(Ok(earlier)) = Assignment::recorded_in(folder) else {
        return false;
    };
    let mut given = earlier.starter(key);
    if let Some(language) = earlier.languages.get(key) {
        given.extend(earlier.supplied(language));
    }
    own.iter().all(|file| given.contains(file))
}

fn reminder_of_placeholders(files: &[SourceFile]) -> Option<String> {
    let placeholders = files.iter().filter(|file| {
        let text = decode(&file.bytes);
        text.lines()
            .next()
            .is_some_and(|line| line.contains("A placeholder."))
    });
    let names = Vec::from_iter(placeholders.map(|file| one_line(&file.path)));
    (!names.is_empty()).then(|| {
        format!(
            "First replace {} with your own code from the earlier part. (In a new folder, \
             `grader init` does that for you if you add `--from FOLDER`.)\n\n",
            names.join(" and ")
        )
    })
}

/// Returns whether `file` has a `main` that would clash with the starter code's `main`. This is
/// false for a file that the handout asks for, because the rest of that file is needed. It is also
/// false in Java and Python, which allow several `main` functions.
fn is_trial_main(file: &SourceFile, language: &Language) -> bool {
    matches!(language.family, Some(Family::C | Family::Rust))
        && has_main(&Source::read(file), language.family)
        && !language
            .hand_in
            .iter()
            .any(|asked| asked.eq_ignore_ascii_case(&file.path))
}

/// Adds the assignment's supplied files that the code mentions, directly or through another
/// supplied file, so that the code compiles without the grader. If `files` is empty, adds every
/// supplied file.
fn add_supplied(files: &mut Vec<SourceFile>, assignment: &Assignment, language: &Language) {
    let mut spare = assignment.supplied(language);
    spare.retain(|supplied| {
        !files
            .iter()
            .any(|file| file.path.eq_ignore_ascii_case(&supplied.path))
    });
    if files.is_empty() {
        files.append(&mut spare);
    }
    while let Some(place) = spare
        .iter()
        .position(|supplied| is_named_in(supplied, files))
    {
        files.push(spare.remove(place));
    }
}

fn is_named_in(supplied: &SourceFile, files: &[SourceFile]) -> bool {
    let stem = supplied.name().split('.').next().unwrap_or_default();
    files.iter().any(|file| decode(&file.bytes).contains(stem))
}

/// Writes `files` under `folder`. If any of the files already exists, fails and writes nothing.
pub(super) fn write_new(folder: &Path, files: &[SourceFile]) -> anyhow::Result<()> {
    ensure!(
        !folder.is_file(),
        "{} is a file. Give the name of a folder instead",
        folder.display()
    );
    let paths = files.iter().map(|file| file.path.as_str());
    let taken: Vec<&str> = paths
        .filter(|path| folder.join(path).symlink_metadata().is_ok())
        .collect();
    ensure!(
        taken.is_empty(),
        "{} already has {}, so nothing was written. Choose a new folder",
        folder.display(),
        taken.join(", ")
    );
    for file in files {
        let path = folder.join(&file.path);
        create(&path, &file.bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(bytes)
}
