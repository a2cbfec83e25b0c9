//! Times the `knights_tour` program against baselines that are measured in the same run. Run it
//! with `cargo bench -p knights_tour`.

use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use knights_tour::{Point, Size, parse_size, solve};

const PROGRAM: &str = env!("CARGO_BIN_EXE_knights_tour");
/// The argument that makes this benchmark's own executable act as the baseline program.
const FORMAT_ONLY: &str = "--format-only";
const LARGE_BOARDS: [&str; 7] = [
    "1000x1000",
    "4000x4000",
    "4001x4001",
    "10000x10000",
    "3x3000001",
    "3000001x3",
    "4x2500000",
];

fn main() -> io::Result<ExitCode> {
    if let [_, flag, size] = &env::args().collect::<Vec<_>>()[..]
        && flag == FORMAT_ONLY
    {
        format_only(parse_size(size).map_err(io::Error::other)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let targets_hold = small_boards()? & large_boards()?;
    let counting = fastest(1, &mut [program(&["count", "6x6"])])?[0];
    println!("\ncount 6x6: {counting:.2?} (target: 30s)");
    if targets_hold && counting < Duration::from_secs(30) {
        return Ok(ExitCode::SUCCESS);
    }
    println!("A target was missed.");
    Ok(ExitCode::FAILURE)
}

/// Finds the slowest case up to 15x15 in this process, then times it as a whole process.
fn small_boards() -> io::Result<bool> {
    let sizes = (1..=15).flat_map(|rows| (1..=15).map(move |cols| Size { rows, cols }));
    let cases = sizes.flat_map(|size| size.squares().map(move |start| (size, start)));
    let (size, start) = cases
        .max_by_key(|&(size, start)| time_to_solve(size, start))
        .expect("there are cases");
    let slowest = program(&["solve", &size.to_string(), "--start", &start.to_string()]);
    let times = fastest(300, &mut [slowest, program(&["--version"])])?;
    let ratio = times[0].div_duration_f64(times[1]);
    println!(
        "Slowest case up to 15x15, {size} from {start}: {:.2?}",
        times[0]
    );
    println!(
        "--version: {:.2?}, so the ratio is {ratio:.2} (target: 3)\n",
        times[1]
    );
    Ok(ratio <= 3.0)
}

fn time_to_solve(size: Size, start: Point) -> Option<Duration> {
    let once = |_| {
        let began = Instant::now();
        let _ = std::hint::black_box(solve(size, start));
        began.elapsed()
    };
    (0..3).map(once).min()
}

fn large_boards() -> io::Result<bool> {
    println!(
        "{:>12} {:>10} {:>12} {:>6} {:>10} {:>8}",
        "board", "solve", "format only", "ratio", "ns/square", "peak MB"
    );
    let mut targets_hold = true;
    let mut first_cost = None;
    for board in LARGE_BOARDS {
        let arguments = &["solve", board, "--start", "2,0"];
        let mut baseline = Command::new(env::current_exe()?);
        baseline.args([FORMAT_ONLY, board]);
        let times = fastest(11, &mut [program(arguments), baseline])?;
        let (solving, formatting) = (times[0], times[1]);
        let ratio = solving.div_duration_f64(formatting);
        let each =
            solving.as_nanos() as f64 / parse_size(board).map_err(io::Error::other)?.area() as f64;
        let megabytes = peak_megabytes(program(arguments))?;
        let memory = megabytes.map_or("unknown".to_owned(), |megabytes| megabytes.to_string());
        println!(
            "{board:>12} {solving:>10.1?} {formatting:>12.1?} {ratio:>6.2} {each:>10.1} {memory:>8}"
        );
        targets_hold &= each <= 2.0 * *first_cost.get_or_insert(each);
        targets_hold &= board != "4000x4000"
            || (ratio <= 4.0 && megabytes.is_none_or(|megabytes| megabytes < 100));
    }
    println!(
        "Targets: for 4000x4000, a ratio of 4 and 100 MB; for all, twice the first board's time \
         for a square"
    );
    Ok(targets_hold)
}

/// The baseline for printing: writes one eight-digit number for each square of the board, as
/// cheaply as possible. Each number is put together from two table look-ups.
fn format_only(size: Size) -> io::Result<()> {
    let digits = |number: u32| [1000, 100, 10, 1].map(|unit| b'0' + (number / unit % 10) as u8);
    let table: Vec<[u8; 4]> = (0..10_000).map(digits).collect();
    let mut fields = vec![[b' '; 9]; 8192];
    let mut out = io::stdout().lock();
    for first in (0..size.area()).step_by(fields.len()) {
        let count = fields.len().min(size.area() - first);
        for (field, number) in fields[..count].iter_mut().zip(first as u32..) {
            field[..4].copy_from_slice(&table[number as usize / 10_000]);
            field[4..8].copy_from_slice(&table[number as usize % 10_000]);
        }
        // Stdout searches each buffer backwards for a line break, so a line break at the end keeps
        // that search short.
        fields[count - 1][8] = b'\n';
        out.write_all(fields[..count].as_flattened())?;
    }
    Ok(())
}

fn program(arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments);
    command
}

/// Runs each command several times with its output discarded, and returns the best time of each.
/// The commands take turns, so that a busy moment affects them equally.
fn fastest(rounds: usize, commands: &mut [Command]) -> io::Result<Vec<Duration>> {
    let mut best = vec![Duration::MAX; commands.len()];
    for _ in 0..rounds {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let began = Instant::now();
            let status = command.stdout(Stdio::null()).status()?;
            *best = began.elapsed().min(*best);
            if !status.success() {
                return Err(io::Error::other(format!("{command:?} failed: {status}")));
            }
        }
    }
    Ok(best)
}

/// Returns the command's peak memory use while it prints, or `None` on a system without `/proc`.
fn peak_megabytes(mut command: Command) -> io::Result<Option<u64>> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let mut peak = None;
    while io::copy(&mut output.by_ref().take(1 << 20), &mut io::sink())? > 0 {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = peak.max(kilobytes.and_then(|number| number.parse::<u64>().ok()));
    }
    child.wait()?;
    Ok(peak.map(|kilobytes| kilobytes.div_ceil(1024)))
}
