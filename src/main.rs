fn main() -> std::process::ExitCode {
    moonbox::run_command_line()
}
