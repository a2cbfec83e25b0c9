// The runtime of an instrumented Rust program: the rewritten code calls these functions to report
// its events. The grader pastes this file into the crate's root as a module. trace/events.rs
// describes the events.

use std::any::type_name;
use std::io::Write;
use std::mem::{align_of, discriminant, size_of};
use std::sync::atomic::{AtomicUsize, Ordering};

const MOST_EVENTS: usize = 1;
const TURNS_FOR_EACH_EVENT: usize = 100;
const TABLE: u8 = 2;
const NUMBERS: &str = "bool char i8 i16 i32 i64 isize u8 u16 u32 u64 usize";

static EVENTS: AtomicUsize = AtomicUsize::new(0);
static TURNS: AtomicUsize = AtomicUsize::new(0);
static TAKEN: u64 = 1;

fn report(event: &str) {
    let _ = std::io::stderr().write_all(format!("\x1e{event}\n").as_bytes());
    if EVENTS.fetch_add(1, Ordering::Relaxed) + 1 == MOST_EVENTS {
        std::process::exit(0);
    }
}

fn is_number(name: &str) -> bool {
    NUMBERS.split(' ').any(|number| number == name)
}

/// Reads a signed integer that is `bytes` bytes long from the address `place`.
unsafe fn number_at(place: *const u8, bytes: usize) -> i64 {
    // SAFETY: the caller guarantees that `bytes` bytes can be read at `place`.
    unsafe {
        match bytes {
            1 => i64::from(*place as i8),
            2 => i64::from(place.cast::<i16>().read_unaligned()),
            4 => i64::from(place.cast::<i32>().read_unaligned()),
            _ => place.cast::<i64>().read_unaligned(),
        }
    }
}

/// Formats a value as an integer. For an enum, that is the index of its variant: 0 for `None`.
fn number<T>(value: &T) -> String {
    if is_number(type_name::<T>()) {
        // SAFETY: `T` is an integer type, so all `size_of::<T>()` bytes can be read.
        return unsafe { number_at((value as *const T).cast(), size_of::<T>()) }.to_string();
    }
    format!("{:?}", discriminant(value)).replace(|c: char| !c.is_ascii_digit(), "")
}

/// Formats the first fields of a read or write event. An index is printed as signed, so that `-1 as
/// usize` appears as -1.
fn cell_event(
    letter: char,
    site: usize,
    array: usize,
    first: usize,
    second: Option<usize>,
) -> String {
    let second = second.map_or("-".into(), |second| (second as isize).to_string());
    format!("{letter} {site} {array} {} {second}", first as isize)
}

/// Reports a read and returns the cell. If the index is out of range, it returns 1 ("visited") for
/// a board of integers, and otherwise `first_cell`.
fn read<'a, T>(
    event: &dyn Fn() -> String,
    mode: u8,
    cell: Option<&'a T>,
    first_cell: Option<&'a T>,
) -> &'a T {
    if let Some(cell) = cell {
        if mode != TABLE {
            report(&format!("{} {}", event(), number(cell)));
        }
        return cell;
    }
    report(&format!("{} ?", event()));
    if mode != TABLE && is_number(type_name::<T>()) {
        // SAFETY: the first bytes of `TAKEN` are a valid value of each of those types.
        return unsafe { &*(&TAKEN as *const u64).cast::<T>() };
    }
    first_cell.expect("the array is empty")
}

pub fn read_one<T>(site: usize, mode: u8, cells: &[T], index: usize) -> &T {
    let event = || cell_event('r', site, cells.as_ptr() as usize, index, None);
    read(&event, mode, cells.get(index), cells.first())
}

pub fn read_two<T, Row: AsRef<[T]>>(
    site: usize,
    mode: u8,
    rows: &[Row],
    first: usize,
    second: usize,
) -> &T {
    let event = || cell_event('r', site, rows.as_ptr() as usize, first, Some(second));
    let cell = |first: usize, second: usize| rows.get(first)?.as_ref().get(second);
    read(&event, mode, cell(first, second), cell(0, 0))
}

fn write<T>(event: &str, cell: Option<&mut T>, change: impl FnOnce(&mut T)) {
    let Some(cell) = cell else {
        return report(&format!("{event} ? ?"));
    };
    let before = number(cell);
    change(cell);
    report(&format!("{event} {before} {}", number(cell)));
}

pub fn write_one<T>(site: usize, cells: &mut [T], index: usize, change: impl FnOnce(&mut T)) {
    let event = cell_event('w', site, cells.as_ptr() as usize, index, None);
    write(&event, cells.get_mut(index), change);
}

pub fn write_two<T, Row: AsMut<[T]>>(
    site: usize,
    rows: &mut [Row],
    first: usize,
    second: usize,
    change: impl FnOnce(&mut T),
) {
    let event = cell_event('w', site, rows.as_ptr() as usize, first, Some(second));
    write(
        &event,
        rows.get_mut(first)
            .and_then(|row| row.as_mut().get_mut(second)),
        change,
    );
}

/// Formats the integers in a value: the value itself, or both halves of a value that has the size
/// of two integers, such as a pair or a `Point`. Returns an empty string for any other value.
pub fn numbers_in<T>(value: &T) -> String {
    let (name, half) = (type_name::<T>(), size_of::<T>() / 2);
    if is_number(name) {
        return number(value);
    }
    if half != align_of::<T>() || half > 8 || name.contains(['&', '<']) {
        return String::new();
    }
    let start = (value as *const T).cast::<u8>();
    // SAFETY: each half lies within the value.
    let (first, second) = unsafe { (number_at(start, half), number_at(start.add(half), half)) };
    format!("{first} {second}")
}

pub fn added<T>(site: usize, items: usize, item: T) -> T {
    let numbers = numbers_in(&item);
    if !numbers.is_empty() {
        let second = if numbers.contains(' ') { "" } else { " -" };
        report(&format!("a {site} {items} {numbers}{second}"));
    }
    item
}

/// Reports the start of a recursive call when it is created, and the end of the call when it is
/// dropped.
pub struct CallGuard(usize);

impl CallGuard {
    pub fn new(site: usize, arguments: &[String]) -> Self {
        report(&format!("c {site} {}", arguments.join(" ")));
        Self(site)
    }
}

impl Drop for CallGuard {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            report(&format!("l {}", self.0));
        }
    }
}

pub fn returned<T>(site: usize, value: T) -> T {
    report(&format!("v {site} {}", number(&value)));
    value
}

pub fn turn() {
    if TURNS.fetch_add(1, Ordering::Relaxed) % TURNS_FOR_EACH_EVENT == TURNS_FOR_EACH_EVENT - 1 {
        report("t");
    }
}
