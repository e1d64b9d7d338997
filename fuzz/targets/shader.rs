#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| limelight_fuzz::shader(bytes));
