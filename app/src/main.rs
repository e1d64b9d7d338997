fn main() -> std::process::ExitCode {
    limelight_app::cli::main()
}
