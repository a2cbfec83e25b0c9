//! Reads and writes a submission's doubts in `results.json`, for `#[serde(with)]`. The doubts are
//! stored as two lists in the same order: `review` has their sentences, and `doubts` has their
//! kinds, fields and remedies. This file also reads the doubts that older releases stored.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::doubt::Doubt;

#[derive(Serialize, Deserialize)]
struct StoredDoubts {
    review: Vec<String>,
    /// This is `None` in results from the first release, which stored only the sentences.
    doubts: Option<Vec<Value>>,
}

pub fn serialize<S: Serializer>(doubts: &[Doubt], serializer: S) -> Result<S::Ok, S::Error> {
    let stored = StoredDoubts {
        review: doubts.iter().map(Doubt::to_string).collect(),
        doubts: Some(doubts.iter().map(with_its_remedy).collect()),
    };
    stored.serialize(serializer)
}

fn with_its_remedy(doubt: &Doubt) -> Value {
    let mut json = doubt.to_json();
    if let Some(fields) = json.as_object_mut() {
        fields.entry("to_settle").or_insert(doubt.remedy().into());
    }
    json
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Doubt>, D::Error> {
    let StoredDoubts { review, doubts } = StoredDoubts::deserialize(deserializer)?;
    let mut sentences = review.into_iter();
    let Some(doubts) = doubts else {
        return Ok(sentences.map(of_first_release).collect());
    };
    let doubts = doubts.into_iter();
    doubts
        .map(|stored| read(stored, sentences.next().unwrap_or_default()).map_err(D::Error::custom))
        .collect()
}

fn read(stored: Value, sentence: String) -> serde_json::Result<Doubt> {
    if stored["kind"].as_str().is_some_and(Doubt::is_retired_kind) {
        return Ok(Doubt::Retired { sentence, stored });
    }
    serde_json::from_value(stored)
}

/// Converts a sentence that the first release stored into a doubt. Only a wait for a mark needs to
/// be recognised. The text matched here is that release's wording, so it must never change.
fn of_first_release(sentence: String) -> Doubt {
    let quoted = sentence.strip_prefix('"');
    match quoted.and_then(|rest| rest.strip_suffix("\" waits for a person's mark.")) {
        Some(group) => Doubt::WaitsForMark {
            group: group.into(),
        },
        None => Doubt::Unclassified { sentence },
    }
}
