//! Bytes into text. No other file decides on an encoding.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Decodes what a person saved, in the encoding that its byte order mark or its contents show.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_and_name(bytes).0
}

/// As [`decode`], with the encoding that was used.
pub fn decode_and_name(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// Decodes what a program wrote. That may be cut short or mix encodings, so none is guessed: it is
/// UTF-8 unless a byte order mark says otherwise, and a stray byte spoils only itself.
pub fn decode_output(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// With `\n` for every kind of line end.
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
