// Pasted at the end of each Rust file in which edits are tried. See repair/counting.rs. The build is
// not optimised, so plain statics are much quicker here than atomics would be.

static mut GRADER_EDIT: u64 = 0;
static mut GRADER_STEPS: u64 = 0;

fn grader_edit() -> u64 {
    let read = |name| std::env::var(name).unwrap().parse().unwrap();
    unsafe {
        if GRADER_EDIT == 0 {
            (GRADER_EDIT, GRADER_STEPS) = (read("GRADER_EDIT"), read("GRADER_STEPS"));
        }
        GRADER_EDIT
    }
}

fn grader_step() {
    grader_edit();
    unsafe {
        if GRADER_STEPS == 0 {
            std::process::exit(86);
        }
        GRADER_STEPS -= 1;
    }
}
