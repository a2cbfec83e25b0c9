//! How doubts are stored: their sentences in `review`, and in the same order their kinds in
//! `doubts`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::doubt::Doubt;

#[derive(Serialize, Deserialize)]
struct Stored {
    review: Vec<String>,
    /// The first release stored only the sentences.
    doubts: Option<Vec<Doubt>>,
}

pub fn serialize<S: Serializer>(doubts: &[Doubt], serializer: S) -> Result<S::Ok, S::Error> {
    let stored = Stored {
        review: doubts.iter().map(Doubt::to_string).collect(),
        doubts: Some(doubts.to_vec()),
    };
    stored.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Doubt>, D::Error> {
    let Stored { review, doubts } = Stored::deserialize(deserializer)?;
    Ok(doubts.unwrap_or_else(|| review.into_iter().map(of_first_release).collect()))
}

/// That release told only one kind from the rest.
fn of_first_release(sentence: String) -> Doubt {
    let quoted = sentence.strip_prefix('"');
    match quoted.and_then(|rest| rest.strip_suffix("\" waits for a person's mark.")) {
        Some(group) => Doubt::WaitsForMark {
            group: group.into(),
        },
        None => Doubt::Unclassified { sentence },
    }
}
