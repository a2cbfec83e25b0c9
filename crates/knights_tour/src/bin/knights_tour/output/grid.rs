//! Writes rows of right-aligned numbers, many times faster than `write!` does.

use std::io::{self, Write};

const BUFFER_BYTES: usize = 64 * 1024;
/// The number of digits that are assembled in one `u64` and copied to the buffer together.
const DIGITS: usize = size_of::<u64>();
/// The size of a field, which has room for any `u32` and the space after it.
const FIELD_BYTES: usize = 16;

/// Lookup tables with the four characters of each number below 10,000.
static ZERO_PADDED: [u32; 10_000] = four_digit_table(b'0');
static SPACE_PADDED: [u32; 10_000] = four_digit_table(b' ');

/// Writes one line for each row, in columns that are as wide as the number `largest`. No row may be
/// empty, and no number may be 0.
pub fn write(
    rows: impl Iterator<Item = impl Iterator<Item = u32>>,
    largest: u32,
    out: &mut impl Write,
) -> io::Result<()> {
    let width = largest.ilog10() as usize + 1;
    let mut buffer = [0; BUFFER_BYTES + FIELD_BYTES];
    let mut used = 0;
    for row in rows {
        for number in row {
            if used >= BUFFER_BYTES {
                out.write_all(&buffer[..used])?;
                used = 0;
            }
            fill_field(&mut buffer[used..used + FIELD_BYTES], number, width);
            used += width + 1;
        }
        buffer[used - 1] = b'\n';
    }
    out.write_all(&buffer[..used])
}

#[inline]
fn fill_field(field: &mut [u8], number: u32, width: usize) {
    field.fill(b' ');
    let (high, low) = (number as usize / 10_000, number as usize % 10_000);
    let [left, right] = match high {
        0 => [SPACE_PADDED[0], SPACE_PADDED[low]],
        1..10_000 => [SPACE_PADDED[high], ZERO_PADDED[low]],
        _ => return fill_long_field(field, number),
    };
    // If the column is narrower than eight digits, the rotation moves the extra leading spaces to
    // after the digits.
    let spare = DIGITS.saturating_sub(width) as u32;
    let text = (u64::from(left) | u64::from(right) << 32).rotate_right(8 * spare);
    field[width.saturating_sub(DIGITS)..][..DIGITS].copy_from_slice(&text.to_le_bytes());
}

/// Writes a number with more than eight digits. Only the last square of the largest allowed board
/// has such a number.
#[cold]
fn fill_long_field(field: &mut [u8], number: u32) {
    let digits = number.to_string();
    field[..digits.len()].copy_from_slice(digits.as_bytes());
}

const fn four_digit_table(padding: u8) -> [u32; 10_000] {
    let mut table = [0; 10_000];
    let mut number = 0;
    while number < table.len() {
        let mut text = [padding; 4];
        let (mut rest, mut place) = (number, text.len());
        while rest > 0 {
            place -= 1;
            text[place] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        table[number] = u32::from_le_bytes(text);
        number += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_width_matches_the_standard_formatter() {
        let numbers = [
            1,
            9,
            10,
            9_999,
            10_000,
            10_001,
            1_234_567,
            99_999_999,
            100_000_000,
        ];
        for (count, largest) in (1..).zip(numbers) {
            let mut text = Vec::new();
            super::write(
                [numbers[..count].iter().copied()].into_iter(),
                largest,
                &mut text,
            )
            .unwrap();
            let width = largest.to_string().len();
            let expected: Vec<_> = numbers[..count]
                .iter()
                .map(|number| format!("{number:width$}"))
                .collect();
            assert_eq!(String::from_utf8(text).unwrap(), expected.join(" ") + "\n");
        }
    }
}
