//! Bytes into text, however they were saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes a saved file.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    if let Some(encoding) = unmarked_utf16(bytes) {
        return encoding;
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// In UTF-16, text that is mostly ASCII has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if is_mostly_zero_at(1, bytes) {
        Some(UTF_16LE)
    } else if is_mostly_zero_at(0, bytes) {
        Some(UTF_16BE)
    } else {
        None
    }
}

fn is_mostly_zero_at(half: usize, bytes: &[u8]) -> bool {
    let pairs = bytes.chunks_exact(2).take(512);
    let total = pairs.len();
    let zeros = pairs.filter(|pair| pair[half] == 0 && pair[1 - half] != 0);
    zeros.count() * 4 > total * 3
}

/// As [`decode`], with `\n` for every kind of line end.
pub fn decode_lines(bytes: &[u8]) -> String {
    decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let little: Vec<u8> = "Größe 5"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let big: Vec<u8> = "Größe 5"
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect();
        let marked = [&[0xff, 0xfe], &little[..]].concat();
        for bytes in [
            &little,
            &big,
            &marked,
            "\u{feff}Größe 5".as_bytes(),
            b"Gr\xf6\xdfe 5",
        ] {
            assert_eq!(decode(bytes), "Größe 5");
        }
    }
}
