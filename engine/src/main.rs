//! The `trebuchet` program.

fn main() -> std::process::ExitCode {
    trebuchet::cli::main()
}
