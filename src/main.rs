fn main() -> std::process::ExitCode {
    moonbox::internal::main()
}
