//! The `grader` command.

fn main() -> std::process::ExitCode {
    // The sandbox starts copies of this binary to supervise and confine students' programs.
    grader::sandbox::take_over_if_helper();
    grader::sandbox::clear_up_when_interrupted();
    grader::commands::main()
}
