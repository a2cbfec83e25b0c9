//! The two macros that build the `Doubt` enum from the entries in the topic files.
//!
//! Rust needs all the variants of an enum in one place. So `doubt_entries!` keeps each file's
//! entries in a macro called `entries!`, and `doubt_table!` calls those macros in turn to collect
//! the entries. You do not need to change this file to add a doubt.

/// Defines the macro `entries!`, which passes one file's entries to `doubt_table!`.
macro_rules! doubt_entries {
    ($($entry:tt)+) => {
        macro_rules! entries {
            ($modules_left:tt $collected:tt) => {
                doubt_table!($modules_left $collected { $($entry)+ });
            };
        }
        pub(super) use entries;
    };
}

/// Defines `Doubt`, with its `topic`, `title`, `remedy` and `Display`, from the entries in the
/// listed modules.
macro_rules! doubt_table {
    // The start: no entries have been collected yet.
    ($($module:ident),+) => {
        doubt_table!([$($module)+] {} {});
    };
    // Add the last module's entries to those collected, and ask the next module for its own.
    ([$next:ident $($others:ident)*] { $($collected:tt)* } { $($new:tt)* }) => {
        $next::entries!([$($others)*] { $($collected)* $($new)* });
    };
    // Every topic's module has supplied its entries, so define `Doubt` from all of them.
    ([] { $($collected:tt)* } { $($new:tt)* }) => {
        doubt_table!(@define $($collected)* $($new)*);
    };
    (@define $(
        $(#[$attribute:meta])*
        $name:ident $({ $($(#[$field_attribute:meta])* $field:ident: $type:ty),+ })?
            => $topic:ident, $title:literal, $sentence:expr, $remedy:expr;
    )+) => {
        /// A reason why a person must review a submission. Its kind and fields are stored, and
        /// `Display` writes the sentence that says what the grader saw.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "kebab-case")]
        pub enum Doubt {
            $($(#[$attribute])* $name $({ $($(#[$field_attribute])* $field: $type),+ })?,)+
        }

        impl Doubt {
            pub fn topic(&self) -> DoubtTopic {
                match self {
                    $(Self::$name { .. } => DoubtTopic::$topic,)+
                }
            }

            /// Returns a short heading, which is the same for every doubt of this kind.
            pub fn title(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => $title,)+
                }
            }

            /// Returns advice on what the instructor can do to finish the review.
            pub fn remedy(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => $remedy,)+
                }
            }
        }

        impl std::fmt::Display for Doubt {
            #[allow(unused_variables, reason = "a sentence need not use every stored field")]
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$name { $($($field),+)? } => formatter.write_str(&$sentence),)+
                }
            }
        }
    };
}

pub(super) use {doubt_entries, doubt_table};
