//! The entry point of the `grader` command. The subcommands are in `grader::commands`.

fn main() -> std::process::ExitCode {
    // The sandbox starts copies of this executable to supervise and confine students' programs. In
    // such a copy, the next call does that work and never returns.
    grader::sandbox::take_over_if_helper();
    grader::sandbox::clear_up_when_interrupted();
    grader::commands::main()
}
