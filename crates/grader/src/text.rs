//! Small helpers for text and files, which every other module may use. They decode files, make
//! untrusted text safe to display, handle paths inside a submission, write files atomically, and
//! format parts of messages.

mod decode;
mod files;
mod fingerprint;
pub mod path;
mod pattern;
mod printable;
mod short_name;
mod temporary;
mod words;
mod zip;

pub use self::zip::{zip, zip_with_programs};
pub use decode::{decode, decode_and_name, decode_output, with_plain_line_ends};
pub use files::{
    DRAFT_PREFIX, SourceFile, is_same_path, read_within, replace_with, write_atomically,
};
pub use fingerprint::Fingerprint;
pub use pattern::LazyPattern;
pub(crate) use pattern::pattern;
pub use printable::{excerpt, one_line, printable, shell_word, spreadsheet_cell, spreadsheet_file};
pub use short_name::with_short_name;
pub use temporary::{TempFolder, remove_temp_folders_and};
pub use words::{
    closest, counted, is_one_word, joined, list, lowercase_alphanumerics, points, signed,
    words_of_name, wrap,
};
