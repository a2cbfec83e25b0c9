//! Finds a language's compiler or interpreter (its *tool*) on this computer. The command on `PATH`
//! may be a *shim*: a small launcher, such as rustup's `rustc`, that starts the real tool. This
//! module finds the real tool, its version, and the folders and environment variables that it needs
//! inside the sandbox.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::language::Language;
use super::options::KnownOptions;
use super::template::Template;
use super::version::ToolVersion;
use crate::sandbox::{Ending, Job, Limits, Purpose, Sandbox};
use crate::text::{TempFolder, one_line, with_short_name};

/// The environment variables that compilers on macOS and Windows need in order to find the system's
/// libraries and linker. They are passed on only when programs are not sandboxed.
const INHERITED_VARIABLES: [&str; 10] = [
    "DEVELOPER_DIR",
    "SDKROOT",
    "JAVA_HOME",
    "INCLUDE",
    "LIB",
    "PATHEXT",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "VCINSTALLDIR",
];

#[derive(Debug)]
pub struct Toolchain {
    /// The path of the compiler or interpreter. Symbolic links are not resolved, because `clang++`
    /// is a link to `clang` and behaves differently under each name.
    pub path: PathBuf,
    /// The arguments that came with the tool's name in an environment variable, such as `-m64` in
    /// `CXX="g++ -m64"`.
    pub args: Vec<String>,
    /// The folders in which the tool is installed, which the sandbox must let it read.
    pub readable: Vec<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
    /// The output of the tool's version command.
    description: String,
    pub version: Option<ToolVersion>,
    pub options: KnownOptions,
    /// The other programs that the language's commands name, such as `cargo` and `java`.
    companions: BTreeMap<String, PathBuf>,
}

impl Toolchain {
    /// Finds the language's compiler or interpreter. It uses the one named by `tool_variable` if
    /// that variable is set, and otherwise the first in `tool` that works. The error says how to
    /// fix the problem.
    pub fn find(language: &Language, sandbox: &Sandbox) -> Result<Self, String> {
        let variable = language.tool_variable.as_deref();
        let chosen = variable
            .and_then(|name| env::var(name).ok())
            .filter(|value| !value.trim().is_empty());
        if let (Some(variable), Some(value)) = (variable, chosen) {
            let words = if Path::new(&value).is_file() {
                None
            } else {
                shlex::split(&value)
            };
            return Self::try_one(&words.unwrap_or_else(|| vec![value]), language, sandbox)
                .map_err(|problem| {
                    format!(
                        "the environment variable {variable} chooses the compiler or interpreter \
                         for {}, but {problem}. Correct the variable or unset it",
                        language.name
                    )
                });
        }
        let mut problems = Vec::new();
        for name in &language.tool {
            match Self::try_one(std::slice::from_ref(name), language, sandbox) {
                Ok(toolchain) => return Ok(toolchain),
                Err(problem) => problems.push(problem),
            }
        }
        Err(missing(language, &problems.join(", and ")))
    }

    fn try_one(words: &[String], language: &Language, sandbox: &Sandbox) -> Result<Self, String> {
        let (name, args) = words.split_first().ok_or("its value is empty")?;
        let found = which::which(name).map_err(|_| format!("`{name}` was not found"))?;
        let mut path = std::path::absolute(&found).unwrap_or(found);
        if let (Some(folder), Some(file)) = (path.parent(), path.file_name()) {
            path = with_short_name(folder.into()).join(file);
        }
        let mut readable = Vec::new();
        if let Some(question) = &language.home {
            let home = Self::without_version(path.clone(), args, language, sandbox)
                .find_home(question, language, sandbox)?;
            let inside = [name].into_iter().chain(&language.tool).find_map(|name| {
                in_folder(&home.join("bin"), name).or_else(|| in_folder(&home, name))
            });
            path = inside.unwrap_or(path);
            readable.extend(safe_to_read(&home));
        }
        let mut toolchain = Self::without_version(path, args, language, sandbox);
        toolchain.readable.extend(readable);
        toolchain.readable.sort();
        toolchain.readable.dedup();
        let usual = ["--version".to_owned()];
        let question = language
            .version
            .as_ref()
            .map_or(&usual[..], Template::words);
        toolchain.description = toolchain.ask(question, sandbox)?;
        toolchain.version = ToolVersion::read(&toolchain.description);
        Ok(toolchain)
    }

    /// Creates the toolchain for the program at `path` without running it, so its version is not
    /// filled in.
    fn without_version(
        path: PathBuf,
        args: &[String],
        language: &Language,
        sandbox: &Sandbox,
    ) -> Self {
        let companions = companions(language, &path);
        let programs = companions.values().chain([&path]);
        Self {
            readable: programs.flat_map(|program| installed_in(program)).collect(),
            env: environment(&path, language, sandbox),
            path,
            args: args.into(),
            description: String::new(),
            version: None,
            options: KnownOptions::default(),
            companions,
        }
    }

    /// Runs the tool with the arguments in `question`, and returns the installation folder that it
    /// prints.
    ///
    /// The `rustc` of rustup and the `python3` of pyenv are shims, which need the user's home
    /// folder and environment to find the real tool. So the grader's built-in commands run outside
    /// the sandbox. A command or a tool that an assignment chose runs inside the sandbox, because
    /// an assignment can come from a student's folder or from another marker.
    fn find_home(
        mut self,
        question: &Template,
        language: &Language,
        sandbox: &Sandbox,
    ) -> Result<PathBuf, String> {
        let answer = if language.has_built_in_lookup {
            self.env = env::vars_os().collect();
            self.ask(question.words(), &Sandbox::portable())?
        } else {
            self.ask(question.words(), sandbox)?
        };
        Ok(answer.lines().next().unwrap_or_default().into())
    }

    /// Runs the tool with the arguments in `question`, in an empty folder, and returns what it
    /// prints. The error says that the tool does not work, and why.
    fn ask(&self, question: &[String], sandbox: &Sandbox) -> Result<String, String> {
        let tool = &self.path;
        let folder = TempFolder::new("grader-tool-").map_err(|error| does_not_work(tool, error))?;
        let args = self.args.iter().chain(question).map(Into::into).collect();
        let job = self.job(tool.clone(), args, folder.path(), Limits::BUILD);
        let run = sandbox
            .run(&job)
            .map_err(|error| does_not_work(tool, error))?;
        let printed = if run.stdout.is_empty() {
            run.stderr
        } else {
            run.stdout
        };
        let printed = String::from_utf8_lossy(&printed).trim().to_owned();
        if run.ending == Ending::Exited(0) {
            return Ok(printed);
        }
        let cause = printed
            .lines()
            .next()
            .unwrap_or("it failed and printed nothing");
        Err(does_not_work(tool, cause))
    }

    /// Returns a job that runs `program` in `folder`, with this toolchain's environment and with
    /// permission to read its installation.
    pub fn job(&self, program: PathBuf, args: Vec<OsString>, folder: &Path, limits: Limits) -> Job {
        Job {
            program,
            args,
            env: self.env.clone(),
            readable: self.readable.clone(),
            files: Vec::new(),
            stdin_file: None,
            files_to_read: Vec::new(),
            purpose: Purpose::Build {
                folder: folder.into(),
            },
            limits,
            sanitized: false,
            is_native: false,
        }
    }

    /// Returns the path of another program that the language's commands use, such as `cargo`. The
    /// error says how to install it.
    pub fn companion(&self, name: &str, language: &Language) -> Result<PathBuf, String> {
        let found = self.companions.get(name).cloned();
        found.ok_or_else(|| missing(language, &format!("`{name}` was not found")))
    }

    /// Returns a string that identifies this toolchain, for use in cache keys. It changes if
    /// another tool is chosen or if the tool's files are replaced.
    pub fn identity(&self) -> String {
        let mut identity = format!("{:?} {:?} {}", self.path, self.args, self.description);
        for path in self.companions.values().chain([&self.path]) {
            let stamp = fs::metadata(path)
                .ok()
                .map(|file| (file.len(), file.modified().ok()));
            identity += &format!(" {:?} {stamp:?}", real(path));
        }
        identity
    }

    pub fn is_clang(&self) -> bool {
        (self.version.as_ref()).is_some_and(|version| version.tool.ends_with("clang"))
    }

    pub fn is_gcc(&self) -> bool {
        (self.version.as_ref()).is_some_and(|version| version.tool == "GCC")
    }

    /// Whether this is GCC with the `gold` linker installed beside it. `gold` links in a third of
    /// the usual time.
    pub fn has_gold(&self) -> bool {
        self.is_gcc() && cfg!(target_os = "linux") && self.path.with_file_name("ld.gold").exists()
    }

    /// Whether this C or C++ compiler accepts `option`. The test preprocesses an empty file.
    pub fn takes(&self, option: &str, language: &Language, sandbox: &Sandbox) -> bool {
        let language = if language.owns("a.cpp") { "c++" } else { "c" };
        let question = [option, "-E", "-x", language, "-"].map(String::from);
        self.ask(&question, sandbox).is_ok()
    }
}

impl fmt::Display for Toolchain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = one_line(self.description.lines().next().unwrap_or_default());
        write!(formatter, "{} ({version})", self.path.display())
    }
}

fn missing(language: &Language, problem: &str) -> String {
    let advice = language
        .install
        .on_this_system()
        .unwrap_or("install that program and add its folder to PATH");
    format!(
        "{} programs cannot be compiled or run on this computer: {problem}. To fix this, {advice}",
        language.name
    )
}

fn does_not_work(tool: &Path, cause: impl ToString) -> String {
    format!(
        "{} does not work ({})",
        tool.display(),
        one_line(&cause.to_string())
    )
}

/// Finds the other programs that the language's commands use. Each is looked for beside the tool
/// before `PATH`, so that `java` is from the same release as `javac`.
fn companions(language: &Language, tool: &Path) -> BTreeMap<String, PathBuf> {
    let builds = language
        .build
        .iter()
        .chain(&language.build_project)
        .chain(&language.debug);
    let names = builds
        .chain([&language.run])
        .map(|command| &command.words()[0]);
    let mut found = BTreeMap::new();
    for name in names.filter(|name| !name.contains('{')) {
        let beside = real(tool)
            .parent()
            .and_then(|folder| in_folder(folder, name));
        if let Some(path) = beside.or_else(|| which::which(name).ok()) {
            found.insert(name.clone(), path);
        }
    }
    found
}

fn in_folder(folder: &Path, name: &str) -> Option<PathBuf> {
    which::which_in(name, Some(folder), folder)
        .ok()
        .filter(|path| path.is_absolute())
}

fn real(path: &Path) -> PathBuf {
    // On Windows, `canonicalize` returns a `\\?\` path, which many tools reject.
    if cfg!(windows) {
        path.into()
    } else {
        fs::canonicalize(path).unwrap_or_else(|_| path.into())
    }
}

/// Returns the paths of `program`'s installation that it must be allowed to read in the sandbox.
fn installed_in(program: &Path) -> Vec<PathBuf> {
    let program = real(program);
    match program
        .parent()
        .filter(|folder| folder.ends_with("bin"))
        .and_then(Path::parent)
    {
        Some(prefix) => safe_to_read(prefix),
        None => vec![program],
    }
}

/// Returns the folders of the installation at `prefix` that sandboxed programs may read. Usually
/// that is all of `prefix`. If `prefix` may also contain private files, as a home folder,
/// `~/.local`, `~/.cargo` or a project with a `bin` does, only subfolders such as `bin` and `lib`
/// are returned.
fn safe_to_read(prefix: &Path) -> Vec<PathBuf> {
    let is_hidden = prefix
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let private = [
        env::home_dir(),
        env::current_dir().ok(),
        Some(env::temp_dir()),
    ];
    let is_shared = is_hidden
        || private
            .iter()
            .flatten()
            .any(|path| real(path).starts_with(prefix));
    if prefix.join("lib").is_dir() && !is_shared {
        return vec![prefix.into()];
    }
    let parts = ["bin", "conf", "include", "lib", "lib64", "libexec"].map(|part| prefix.join(part));
    parts
        .into_iter()
        .filter(|part| part.is_absolute() && part.is_dir())
        .collect()
}

fn environment(tool: &Path, language: &Language, sandbox: &Sandbox) -> Vec<(OsString, OsString)> {
    let mut variables: Vec<(OsString, OsString)> = Vec::new();
    let mut search_path = OsString::from("/usr/local/bin:/usr/bin:/bin");
    if !sandbox.is_contained() {
        search_path = env::var_os("PATH").unwrap_or(search_path);
        variables.extend(
            INHERITED_VARIABLES
                .into_iter()
                .filter_map(|name| Some((name.into(), env::var_os(name)?))),
        );
    }
    // Put the compiler's folder first on `PATH`, because programs compiled by MinGW load their
    // runtime libraries from there.
    let folders = tool
        .parent()
        .map(PathBuf::from)
        .into_iter()
        .chain(env::split_paths(&search_path));
    if let Ok(joined) = env::join_paths(folders) {
        variables.push(("PATH".into(), joined));
    }
    for (name, value) in &language.env {
        variables.push((name.into(), value.into()));
    }
    variables
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_in_the_home_does_not_open_the_home() {
        let home = real(&env::home_dir().unwrap());
        for prefix in [home.clone(), home.join(".cargo"), home.join(".local")] {
            let secret = prefix.join("credentials.toml");
            assert!(
                safe_to_read(&prefix)
                    .iter()
                    .all(|open| !secret.starts_with(open))
            );
        }
    }
}
