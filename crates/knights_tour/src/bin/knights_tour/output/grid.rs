//! Writes rows of right-aligned numbers, many times faster than `write!` does.

use std::io::{self, Write};

const BUFFER_BYTES: usize = 64 * 1024;
/// A number is formatted as twelve characters and a space, held in one integer and stored in one go.
const FIELD_WIDTH: u32 = 12;
const FIELD_BYTES: usize = size_of::<u128>();
const SPACES: u32 = u32::from_le_bytes(*b"    ");

/// The four characters for each number below 10,000.
static ZERO_PADDED: [u32; 10_000] = four_digit_table(b'0');
static SPACE_PADDED: [u32; 10_000] = four_digit_table(b' ');

pub struct GridWriter<W> {
    out: W,
    width: u32,
    buffer: Vec<u8>,
    used: usize,
}

impl<W: Write> GridWriter<W> {
    /// Columns are as wide as `largest`.
    pub fn new(out: W, largest: u32) -> Self {
        Self {
            out,
            width: largest.ilog10() + 1,
            buffer: vec![0; BUFFER_BYTES + FIELD_BYTES],
            used: 0,
        }
    }

    /// Writes one or more numbers, none of them 0, as a line.
    pub fn write_row(&mut self, mut numbers: impl Iterator<Item = u32>) -> io::Result<()> {
        let (buffer, width) = (&mut self.buffer[..], self.width);
        self.used = numbers.try_fold(self.used, |mut used, number| {
            if used >= BUFFER_BYTES {
                self.out.write_all(&buffer[..used])?;
                used = 0;
            }
            let text = field(number) >> (8 * (FIELD_WIDTH - width));
            buffer[used..used + FIELD_BYTES].copy_from_slice(&text.to_le_bytes());
            io::Result::Ok(used + width as usize + 1)
        })?;
        buffer[self.used - 1] = b'\n';
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer[..self.used])
    }
}

#[inline]
fn field(number: u32) -> u128 {
    let number = number as usize;
    let (high, middle, low) = (
        number / 100_000_000,
        number / 10_000 % 10_000,
        number % 10_000,
    );
    let groups = match number {
        ..10_000 => [SPACES, SPACES, SPACE_PADDED[low], SPACES],
        10_000..100_000_000 => [SPACES, SPACE_PADDED[middle], ZERO_PADDED[low], SPACES],
        _ => [
            SPACE_PADDED[high],
            ZERO_PADDED[middle],
            ZERO_PADDED[low],
            SPACES,
        ],
    };
    groups
        .into_iter()
        .rev()
        .fold(0, |text, group| text << 32 | u128::from(group))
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
