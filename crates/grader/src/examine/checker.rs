//! Compiles the instructor's *checker*, a program that decides whether an output is correct, and
//! runs it in the sandbox.
//!
//! The checker is called like an ICPC output validator: `checker INPUT ANSWER FEEDBACK_DIR/`, with
//! the student's output on its standard input. Exit code 42 means correct, and 43 means wrong. Any
//! other result is a failure of the checker, which leaves the submission with no score.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::assignment::{Assignment, CheckerSource};
use crate::build::{BuildCache, Program, Variant};
use crate::judges::{CheckerRequest, CheckerVerdict, OutputChecker, failure};
use crate::sandbox::{AfterInput, Ending, Job, Limits, Run, Sandbox, SandboxError};
use crate::submission::choose_sources;
use crate::text::{Fingerprint, SourceFile, excerpt, one_line};

const RIGHT: i32 = 42;
const WRONG: i32 = 43;

/// This name and the next four are files in the checker's scratch folder, which is also its
/// feedback folder.
const INPUT: &str = "case.in";
const ANSWER: &str = "case.ans";
const OUTPUT: &str = "case.out";
const FOR_STUDENT: &str = "teammessage.txt";
const FOR_STAFF: &str = "judgemessage.txt";

const QUOTED_OUTPUT_BYTES: usize = 80;
const LONGEST_MESSAGE: usize = 2000;
/// The limits for one run of the checker. The times are multiplied by its language's `time_scale`.
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(100),
    ..Limits::BUILD
};

pub struct SandboxedChecker {
    source: CheckerSource,
    /// A copy of the assignment whose only language is the checker's, so that the checker can be
    /// compiled like a submission.
    as_an_assignment: Assignment,
    sandbox: Sandbox,
    pub build_cache: Option<BuildCache>,
    /// A folder with a copy of the grader for the checker to call. If it is `None`, the checker
    /// calls the running executable.
    pub grader_folder: Option<PathBuf>,
    /// The compiled checker, or the reason why it does not compile. It is compiled on first use.
    program: OnceLock<Result<Program, String>>,
    /// Cached verdicts, keyed by a hash of the request. Many students print the same output, and so
    /// do most of the edits that a repair search tries.
    verdicts: Mutex<HashMap<String, CheckerVerdict>>,
}

impl SandboxedChecker {
    /// Returns `None` if the assignment has no checker.
    pub fn of(assignment: &Assignment, sandbox: &Sandbox) -> Option<Self> {
        let source = assignment.checker.clone()?;
        let as_an_assignment = Assignment {
            languages: BTreeMap::from([(source.key.clone(), source.language.clone())]),
            folder: None,
            files: Vec::new(),
            run_limits: LIMITS,
            build_limits: Limits::BUILD,
            ..assignment.clone()
        };
        Some(Self {
            source,
            as_an_assignment,
            sandbox: sandbox.clone(),
            build_cache: None,
            grader_folder: None,
            program: OnceLock::new(),
            verdicts: Mutex::default(),
        })
    }

    fn build(&self) -> Result<Program, String> {
        let (assignment, source) = (&self.as_an_assignment, &self.source);
        let mut sources = choose_sources(assignment, &source.key, &source.files)?;
        // Use the Python file that the assignment names as the main file. Another file beside it
        // may look more like the main program.
        if let Some(named) = source.language.hand_in.first()
            && source.key == "python"
        {
            (sources.main, sources.units) = (named.clone(), vec![named.clone()]);
        }
        let mut builder = assignment.builder(&self.sandbox);
        builder.build_cache.clone_from(&self.build_cache);
        let build = builder.build(&sources, Variant::Optimised);
        build.map_err(|error| error.to_string())?.program
    }

    fn job(&self, program: &Program, request: &CheckerRequest) -> Job {
        let limits = LIMITS.with_time_scaled(program.time_scale());
        let mut job = program.job(Vec::new(), AfterInput::Stop, limits);
        let usual = [INPUT.into(), ANSWER.into(), format!(".{MAIN_SEPARATOR}")];
        let arguments = usual.iter().chain(&self.source.settings.arguments);
        job.args.extend(arguments.map(OsString::from));
        job.files.extend_from_slice(request.files);
        job.files.extend([
            SourceFile::new(INPUT, request.input),
            SourceFile::new(ANSWER, request.answer),
            SourceFile::new(OUTPUT, request.output),
        ]);
        job.stdin_file = Some(OUTPUT.into());
        job.files_to_read = vec![FOR_STUDENT.into(), FOR_STAFF.into()];
        self.add_grader_to_path(&mut job);
        job
    }

    /// Puts `grader` on the checker's `PATH`, so that a checker can call `grader verify`.
    fn add_grader_to_path(&self, job: &mut Job) -> Option<()> {
        let (readable, folder) = match &self.grader_folder {
            Some(folder) => (folder.clone(), folder.clone()),
            None => {
                let running = env::current_exe().ok()?;
                (running.clone(), running.parent()?.to_owned())
            }
        };
        let own_path = job.env.iter().rfind(|(name, _)| name == "PATH");
        let path = (own_path.map(|(_, path)| path.clone())).or_else(|| env::var_os("PATH"));
        let path = path.unwrap_or_default();
        let folders = [folder].into_iter().chain(env::split_paths(&path));
        job.env
            .push(("PATH".into(), env::join_paths(folders).ok()?));
        job.readable.push(readable);
        Some(())
    }

    /// Returns the error for a checker that gave no verdict. `cause` completes a sentence whose
    /// subject is the checker.
    fn failed(&self, cause: &str) -> SandboxError {
        let path = &self.source.settings.path;
        SandboxError(one_line(&format!(
            "the assignment's checker, {path}, {cause}"
        )))
    }

    /// Reads the verdict and the messages from a run of the checker. Returns an error if the
    /// checker did not exit with 42 or 43.
    fn verdict_of(
        &self,
        run: &Run,
        limits: &Limits,
        output: &[u8],
    ) -> Result<CheckerVerdict, SandboxError> {
        let message = |name: &str| {
            let file = run.files.iter().find(|file| file.path == name)?;
            let text = excerpt(&file.bytes, LONGEST_MESSAGE).trim().to_owned();
            (!text.is_empty()).then_some(text)
        };
        if let Ending::Exited(code @ (RIGHT | WRONG)) = run.ending {
            return Ok(CheckerVerdict {
                is_right: code == RIGHT,
                for_student: message(FOR_STUDENT),
                for_staff: message(FOR_STAFF),
            });
        }
        let what_happened = match (failure(run, limits), &run.ending) {
            (Some(finding), _) => finding.message,
            (None, Ending::Exited(code)) => format!("exited with code {code}"),
            (None, _) => "was stopped".into(),
        };
        Err(self.failed(&format!(
            "gave no verdict on the output {:?}: {what_happened}. It must exit with {RIGHT} for a \
             correct output, and with {WRONG} for a wrong one",
            String::from_utf8_lossy(&output[..output.len().min(QUOTED_OUTPUT_BYTES)])
        )))
    }
}

impl OutputChecker for SandboxedChecker {
    fn check(&self, request: &CheckerRequest) -> Result<CheckerVerdict, SandboxError> {
        let key = Fingerprint::default()
            .with(request.input)
            .with(request.answer)
            .with(request.output)
            .with_files(request.files)
            .hex();
        let verdicts = || self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = verdicts().get(&key) {
            return Ok(known.clone());
        }
        let program = (self.program.get_or_init(|| self.build()).as_ref())
            .map_err(|reason| self.failed(&format!("cannot be compiled: {reason}")))?;
        let job = self.job(program, request);
        let mut run = self.sandbox.run(&job)?;
        program.simplify_errors(&mut run);
        let verdict = self.verdict_of(&run, &job.limits, request.output)?;
        verdicts().insert(key, verdict.clone());
        Ok(verdict)
    }
}
