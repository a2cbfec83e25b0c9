//! Text and files: decoding, defusing other people's words, paths, and atomic writes.

mod decode;
mod files;
pub mod path;
mod pattern;
mod printable;
mod words;

pub use decode::{decode, decode_lines, encoding_of};
pub use files::{DRAFT_PREFIX, SourceFile, is_same_path, replace_with, write_atomically};
pub(crate) use pattern::pattern;
pub use printable::{excerpt, one_line, printable, shell_word, spreadsheet_cell};
pub use words::{closest, counted, is_one_word, joined, list, points, squash, wrap};
