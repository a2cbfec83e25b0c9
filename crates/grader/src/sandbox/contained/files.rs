//! Builds the Landlock rules that decide which files a contained job can use. A job may read
//! installed software and its own program, and may write only in its own folder.

use std::collections::BTreeSet;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
};
use rustix::fs::{Mode, OFlags};

use crate::sandbox::job::{Job, SandboxError};

/// The oldest Landlock version that the grader accepts. Earlier versions do not let a compiler move
/// a file between its own folders.
const OLDEST: ABI = ABI::V2;
const NEWEST: ABI = ABI::V6;

/// The folders of installed software, which every job may read.
const SOFTWARE: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/snap",
];

/// The files from which compilers and runtimes read facts about the machine. Every job may read
/// them.
const MACHINE_INFORMATION: &[&str] = &[
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys/vm",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// A job may read the entries of `/etc` whose names start with one of these prefixes. The rest of
/// `/etc` can hold passwords and keys.
const SETTINGS: &[&str] = &[
    "ld.so.",
    "ld-musl",
    "localtime",
    "timezone",
    "os-release",
    "java",
    "crypto-policies",
    "python",
    "clang",
];

/// The devices that a job may read and write. `/dev/tty` is safe, because it leads to the job's own
/// pseudo-terminal.
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/tty"];

pub fn rules(
    job: &Job,
    folder: &Path,
    terminal: BorrowedFd,
    private: &[PathBuf],
) -> Result<RulesetCreated, SandboxError> {
    let mut rules = empty_rules().map_err(|_| {
        let reason = "this Linux has no Landlock, or too old a one, so students' programs could \
             read and change your files. The sandbox needs Linux 5.19 or later with Landlock \
             turned on, and it does not work under gVisor";
        SandboxError(reason.into())
    })?;
    let readable = readable(job, &hidden(private));
    let read = AccessFs::from_read(NEWEST);
    let use_device =
        AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev;
    let own = AccessFs::from_all(NEWEST) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let grants = (readable.iter().map(|path| (path.as_path(), read)))
        .chain(DEVICES.iter().map(|path| (Path::new(path), use_device)))
        .chain([(folder, own)]);
    let action = "write the rules for a program's files";
    for (path, access) in grants {
        // A path that does not exist on this machine needs no rule.
        if let Ok(file) = open(path) {
            allow(&mut rules, file.as_fd(), access).map_err(SandboxError::cannot(action))?;
        }
    }
    allow(&mut rules, terminal, use_device).map_err(SandboxError::cannot(action))?;
    Ok(rules)
}

/// Applies the rules to the current process, after adding permission to read the process's own
/// folder in `/proc`. Returns an open descriptor of that folder.
pub fn enforce(mut rules: RulesetCreated) -> io::Result<OwnedFd> {
    let own_proc = open(Path::new("/proc/self"))?;
    allow(
        &mut rules,
        own_proc.as_fd(),
        AccessFs::ReadFile | AccessFs::ReadDir,
    )?;
    let status = rules.restrict_self().map_err(io::Error::other)?;
    if status.ruleset == RulesetStatus::NotEnforced || !status.no_new_privs {
        return Err(io::ErrorKind::Unsupported.into());
    }
    Ok(own_proc)
}

/// Returns a rule set that forbids all file access. The restrictions of Landlock versions after
/// [`OLDEST`] are optional, because the seccomp filter enforces the same things.
fn empty_rules() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()
}

fn open(path: &Path) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(
        path,
        OFlags::PATH | OFlags::CLOEXEC,
        Mode::empty(),
    )?)
}

/// Adds a rule that grants `access` to `file`, or to everything beneath it if it is a folder. For
/// an ordinary file, the library drops the rights that apply only to folders.
fn allow(
    rules: &mut RulesetCreated,
    file: BorrowedFd,
    access: BitFlags<AccessFs>,
) -> io::Result<()> {
    rules
        .add_rule(PathBeneath::new(file, access))
        .map_err(io::Error::other)?;
    Ok(())
}

/// Returns the real paths that a job must not read: the `private` paths, the user's home folder,
/// and the temporary folder, which holds other jobs' files.
fn hidden(private: &[PathBuf]) -> Vec<PathBuf> {
    // The home of a system account can be /bin or /usr/sbin, which must stay readable.
    let home = env::home_dir().filter(|home| !home.ends_with("bin") && !home.ends_with("sbin"));
    let paths = private.iter().cloned().chain(home).chain([env::temp_dir()]);
    paths.map(|path| resolve(&path)).collect()
}

/// Resolves the symbolic links in `path`. Unlike `canonicalize`, this also works if the last
/// components do not exist yet.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => resolve(parent).join(name),
            _ => path.to_owned(),
        })
}

/// The paths of installed software and of its readable settings in `/etc`, with symbolic links
/// resolved.
static SYSTEM: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(|| {
    let settings = entries(Path::new("/etc"))
        .filter(is_setting)
        .map(|entry| entry.path());
    SOFTWARE
        .iter()
        .map(PathBuf::from)
        .chain(settings)
        .filter_map(|path| path.canonicalize().ok())
        .collect()
});

fn is_setting(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    SETTINGS
        .iter()
        .any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
}

fn readable(job: &Job, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let own = job
        .readable
        .iter()
        .chain([&job.program])
        .filter_map(|path| path.canonicalize().ok());
    let mut readable: Vec<PathBuf> = MACHINE_INFORMATION.iter().map(PathBuf::from).collect();
    for path in SYSTEM.iter().cloned().chain(own) {
        add_around(path, hidden, &mut readable);
    }
    readable
}

/// Adds `path` to `readable`, except for the `hidden` paths inside it. A Landlock rule cannot have
/// exceptions, so a folder that contains a hidden path is added entry by entry.
fn add_around(path: PathBuf, hidden: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|secret| secret.starts_with(&path)) {
        readable.push(path);
    } else if !hidden.contains(&path) {
        // Symbolic links are skipped, because Landlock checks the link's target and not the link.
        for entry in
            entries(&path).filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        {
            add_around(entry.path(), hidden, readable);
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
