//! The macro behind the table in `doubt.rs`, which lets each doubt be defined in one place.

/// Defines `Doubt` from entries of the form `Name { fields } => Topic, title, sentence, remedy;`.
/// The sentence is an expression that may use the fields.
macro_rules! doubt_table {
    ($(
        $(#[$attribute:meta])*
        $name:ident $({ $($(#[$field_attribute:meta])* $field:ident: $type:ty),+ })?
            => $topic:ident, $title:literal, $sentence:expr, $remedy:expr;
    )+) => {
        /// A reason for review. Its kind and its fields are stored, and `Display` gives its sentence.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "kebab-case")]
        pub enum Doubt {
            $($(#[$attribute])* $name $({ $($(#[$field_attribute])* $field: $type),+ })?,)+
        }

        impl Doubt {
            pub fn topic(&self) -> Topic {
                match self {
                    $(Self::$name { .. } => Topic::$topic,)+
                }
            }

            /// A few words for a list, which are the same for every doubt of the kind.
            pub fn title(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => $title,)+
                }
            }

            /// What a person can do to settle the doubt, in a sentence or two.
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

pub(super) use doubt_table;
