//! How doubts are stored: their sentences in `review`, and in the same order their kinds and what
//! settles them in `doubts`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::doubt::Doubt;

#[derive(Serialize, Deserialize)]
struct Stored {
    review: Vec<String>,
    /// The first release stored only the sentences.
    doubts: Option<Vec<StoredDoubt>>,
}

#[derive(Serialize, Deserialize)]
struct StoredDoubt {
    #[serde(flatten)]
    doubt: Doubt,
    #[serde(default)]
    to_settle: String,
}

impl From<&Doubt> for StoredDoubt {
    fn from(doubt: &Doubt) -> Self {
        Self {
            doubt: doubt.clone(),
            to_settle: doubt.what_settles_it().into(),
        }
    }
}

pub fn serialize<S: Serializer>(doubts: &[Doubt], serializer: S) -> Result<S::Ok, S::Error> {
    let stored = Stored {
        review: doubts.iter().map(Doubt::to_string).collect(),
        doubts: Some(doubts.iter().map(StoredDoubt::from).collect()),
    };
    stored.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Doubt>, D::Error> {
    let Stored { review, doubts } = Stored::deserialize(deserializer)?;
    Ok(match doubts {
        Some(doubts) => doubts.into_iter().map(|stored| stored.doubt).collect(),
        None => review.into_iter().map(of_first_release).collect(),
    })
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
