//! Works with the paths of files inside a submission. These paths are plain strings, and use `/`
//! between their parts on every operating system.

/// Returns the last part of a path, such as `a.cpp` for `src/a.cpp`.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Returns the folder part of a path with its final `/`, such as `src/` for `src/a.cpp`. The result
/// is empty for a file in the top folder.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - name(path).len()]
}

pub fn extension(path: &str) -> &str {
    name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// Returns the file name without its extension. `.tar.gz` counts as one extension.
pub fn stem(path: &str) -> &str {
    let stem = name(path)
        .rsplit_once('.')
        .map_or(name(path), |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

/// Whether `path` has one of these `extensions`, ignoring letter case.
pub fn has_extension(path: &str, extensions: &[impl AsRef<str>]) -> bool {
    let own = extension(path);
    extensions
        .iter()
        .any(|known| known.as_ref().eq_ignore_ascii_case(own))
}

/// Whether two paths have the same file name. Letter case is ignored, because Windows and macOS
/// ignore it and so students do too.
pub fn same_name(a: &str, b: &str) -> bool {
    name(a).eq_ignore_ascii_case(name(b))
}

pub fn same_stem(a: &str, b: &str) -> bool {
    stem(a).to_lowercase() == stem(b).to_lowercase()
}

/// Resolves the path `relative` from the folder that contains `file`. Returns `None` if the result
/// would be outside the submission.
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

/// Normalises a relative path that a person typed, so that it uses `/` and has no `.` or `..`
/// parts. Returns `None` if the path is absolute, or leads outside the folder that it starts from.
pub fn relative(typed: &str) -> Option<String> {
    let typed = typed.trim().replace('\\', "/");
    beside("", &typed).filter(|_| !typed.starts_with('/') && !typed.contains(':'))
}

/// Returns `path` relative to `folder`, or `None` if it is not in that folder. An empty `folder`
/// means the top folder.
pub fn under<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    match folder.trim_end_matches('/') {
        "" => Some(path),
        folder => path.strip_prefix(folder)?.strip_prefix('/'),
    }
}

/// Returns the number of folders in a file's path, such as 1 for `src/a.cpp`.
pub fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// Returns the number of steps up and down the folder tree from the folder of file `a` to the
/// folder of file `b`.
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
