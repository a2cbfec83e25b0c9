//! Compiles the programs in `fixtures/mischief`, and provides helpers that run them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use grader::sandbox::{AfterInput, Ending, Job, Limits, Purpose, Run, Sandbox};

/// The environment variable that names a folder with the compiled programs and the grader. It is
/// set when the tests run as a user who cannot read the build folder.
pub const READY_KIT: &str = "SANDBOX_TEST_KIT";

pub const FIXTURES: [&str; 4] = ["trespass", "greed", "reading", "without_landlock"];

pub const END_OF_FILE: AfterInput = AfterInput::EndOfFile {
    cpu: Duration::from_secs(2),
};

static KIT: LazyLock<PathBuf> =
    LazyLock::new(|| env::var_os(READY_KIT).map_or_else(build_fixtures, PathBuf::from));

fn build_fixtures() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mischief");
    fs::create_dir_all(&folder).unwrap();
    let changed = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    for name in FIXTURES {
        let source = crate::support::repo(&format!("fixtures/mischief/{name}.c"));
        if changed(&folder.join(name))
            < changed(&source).max(changed(&source.with_file_name("deeds.h")))
        {
            // Compile to a temporary name first, because another process may be running the old
            // program.
            let draft = folder.join(format!("{name}.{}", std::process::id()));
            let mut cc = Command::new("cc");
            crate::support::run(cc.args(["-Wall", "-pthread", "-o"]).arg(&draft).arg(source))
                .expect_code(0);
            fs::rename(draft, folder.join(name)).unwrap();
        }
    }
    folder
}

pub fn fixture(name: &str) -> PathBuf {
    KIT.join(name)
}

pub fn helper() -> PathBuf {
    env::var_os(READY_KIT).map_or_else(
        || env!("CARGO_BIN_EXE_grader").into(),
        |_| fixture("grader"),
    )
}

/// Returns the restrictive sandbox. On a machine that lacks it, this reports a skipped test and
/// returns `None`.
pub fn contained() -> Option<Sandbox> {
    Sandbox::contained_with(helper())
        .inspect_err(|error| crate::support::skip(&error.to_string()))
        .ok()
}

/// Returns the sandboxes that can detect when a program waits for input.
pub fn watchful() -> Vec<Sandbox> {
    contained()
        .into_iter()
        .chain([Sandbox::portable()])
        .collect()
}

pub fn job(program: impl Into<PathBuf>, args: &[&str]) -> Job {
    Job {
        program: program.into(),
        args: args.iter().map(Into::into).collect(),
        env: Vec::new(),
        readable: Vec::new(),
        files: Vec::new(),
        stdin_file: None,
        files_to_read: Vec::new(),
        purpose: Purpose::Run {
            input: Vec::new(),
            after_input: AfterInput::Stop,
        },
        limits: Limits::RUN,
        sanitized: false,
        is_native: false,
    }
}

pub fn typing(job: Job, lines: &[&str], after_input: AfterInput) -> Job {
    let input = lines.iter().map(ToString::to_string).collect();
    Job {
        purpose: Purpose::Run { input, after_input },
        ..job
    }
}

pub fn building_in(folder: &Path, job: Job) -> Job {
    Job {
        purpose: Purpose::Build {
            folder: folder.into(),
        },
        limits: Limits::BUILD,
        ..job
    }
}

pub fn shell(script: &str) -> Job {
    job("/bin/sh", &["-c", script])
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[track_caller]
pub fn expect(sandbox: &Sandbox, job: &Job, ending: Ending) -> Run {
    let run = sandbox.run(job).unwrap();
    let said = grader::text::excerpt(&[&run.stdout[..], &run.stderr].concat(), 2000);
    assert_eq!(
        run.ending,
        ending,
        "{} {:?} said:\n{said}",
        sandbox.describe(),
        job.args
    );
    run
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}
