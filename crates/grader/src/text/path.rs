//! The parts of a path inside a submission, which has `/` between them on every system.

/// The last part of a path.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder that holds a file, with its final `/`, or nothing at the top.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - name(path).len()]
}

pub fn extension(path: &str) -> &str {
    name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// The name without its extension, or without both in `.tar.gz`.
pub fn stem(path: &str) -> &str {
    let stem = name(path)
        .rsplit_once('.')
        .map_or(name(path), |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

/// Whether the extension is one of these, in any letter case.
pub fn has_extension(path: &str, extensions: &[impl AsRef<str>]) -> bool {
    let own = extension(path);
    extensions
        .iter()
        .any(|known| known.as_ref().eq_ignore_ascii_case(own))
}

/// Windows and macOS ignore letter case, so students do too.
pub fn same_name(a: &str, b: &str) -> bool {
    name(a).eq_ignore_ascii_case(name(b))
}

pub fn same_stem(a: &str, b: &str) -> bool {
    stem(a).to_lowercase() == stem(b).to_lowercase()
}

/// Where `relative` leads from the folder of `file`, unless that is out of the submission.
pub fn beside(file: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder(file).split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// A path that a person typed, in the form that is used here. Returns `None` if it is absolute, or leads
/// out of the folder that it starts from.
pub fn relative(typed: &str) -> Option<String> {
    let typed = typed.trim().replace('\\', "/");
    beside("", &typed).filter(|_| !typed.starts_with('/') && !typed.contains(':'))
}

/// The rest of `path` after `folder`, if it lies in that folder. An empty `folder` is the top.
pub fn under<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    match folder.trim_end_matches('/') {
        "" => Some(path),
        folder => path.strip_prefix(folder)?.strip_prefix('/'),
    }
}

/// How many folders lead to a file.
pub fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// How many steps up and down lead from the folder of one file to that of another.
pub fn distance(a: &str, b: &str) -> usize {
    let pairs = folder(a)
        .split_terminator('/')
        .zip(folder(b).split_terminator('/'));
    let shared = pairs.take_while(|(a, b)| a == b).count();
    depth(a) + depth(b) - 2 * shared
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_inside_the_submission() {
        assert_eq!(
            beside("src/a.cpp", "../include/./a.h").as_deref(),
            Some("include/a.h")
        );
        assert_eq!(beside("a.cpp", "../a.h"), None);
        assert_eq!(distance("src/a.cpp", "old/src/a.h"), 3);
    }
}
