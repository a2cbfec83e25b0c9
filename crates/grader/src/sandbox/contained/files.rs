//! The files that a contained job may read and write, as Landlock rules.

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

/// The first version under which a build can move a file between its own folders.
const OLDEST: ABI = ABI::V2;
const NEWEST: ABI = ABI::V6;

/// Installed software.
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

/// What compilers and runtimes ask about the machine.
const FACTS: &[&str] = &[
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys/vm",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// How the names begin of what is readable in `/etc`. The rest can hold passwords and keys.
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

/// The job's controlling terminal is its own, so `/dev/tty` is too.
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/tty"];

pub fn rules(
    job: &Job,
    folder: &Path,
    terminal: BorrowedFd,
    private: &[PathBuf],
) -> Result<RulesetCreated, SandboxError> {
    let mut rules = empty_rules().map_err(|_| {
        let reason = "this Linux has no Landlock, or too old a one, so students' programs could read \
             and change your files. It takes Linux 5.19 or later with Landlock turned on, and \
             not under gVisor";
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
        // What this machine lacks needs no rule.
        if let Ok(file) = open(path) {
            allow(&mut rules, file.as_fd(), access).map_err(SandboxError::cannot(action))?;
        }
    }
    allow(&mut rules, terminal, use_device).map_err(SandboxError::cannot(action))?;
    Ok(rules)
}

/// Binds this process, which may also read its own folder in `/proc`. Returns that folder.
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

/// Rules that forbid everything. What newer versions add is also covered by seccomp.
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

/// Rights that only a folder can have are left out for a file.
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

/// The private paths, other jobs' folders and the user's home, wherever they are.
fn hidden(private: &[PathBuf]) -> Vec<PathBuf> {
    // The accounts of system services have such homes as /bin and /usr/sbin.
    let home = env::home_dir().filter(|home| !home.ends_with("bin") && !home.ends_with("sbin"));
    let paths = private.iter().cloned().chain(home).chain([env::temp_dir()]);
    paths.map(|path| resolve(&path)).collect()
}

/// The real place of a path, whose last parts need not exist yet.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => resolve(parent).join(name),
            _ => path.to_owned(),
        })
}

/// Where installed software and its settings really are.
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
    let mut readable: Vec<PathBuf> = FACTS.iter().map(PathBuf::from).collect();
    for path in SYSTEM.iter().cloned().chain(own) {
        add_around(path, hidden, &mut readable);
    }
    readable
}

/// A rule cannot have exceptions, so a folder that holds something hidden is given entry by entry.
fn add_around(path: PathBuf, hidden: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|secret| secret.starts_with(&path)) {
        readable.push(path);
    } else if !hidden.contains(&path) {
        // A link is judged by where it leads.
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
