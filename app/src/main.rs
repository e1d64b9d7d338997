/// The system's keeps hundreds of megabytes that streaming has freed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    limelight_app::cli::main()
}
