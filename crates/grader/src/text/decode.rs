//! Decodes bytes into text. Students' editors save files in many encodings, so the encoding of a
//! saved file is detected. No other module chooses an encoding.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Decodes a file that a person saved. The encoding is taken from the byte order mark, or else
/// guessed from the contents.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_and_name(bytes).0
}

/// Decodes a file as [`decode`] does, and also returns the encoding that was used.
pub fn decode_and_name(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// Decodes a program's output as UTF-8, unless a byte order mark says otherwise. Output may be cut
/// short or mix encodings, so no encoding is guessed. An invalid byte becomes a replacement
/// character, and does not affect the rest.
pub fn decode_output(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Returns `text` with every `\r\n` and `\r` replaced by `\n`.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let wide = "\u{feff}Größe 5".encode_utf16();
        let little: Vec<u8> = wide.clone().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = wide.flat_map(u16::to_be_bytes).collect();
        for bytes in [
            &little,
            &big,
            "\u{feff}Größe 5".as_bytes(),
            b"Gr\xf6\xdfe 5",
        ] {
            assert_eq!(decode(bytes), "Größe 5");
        }
    }
}
