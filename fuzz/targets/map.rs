#![no_main]

libfuzzer_sys::fuzz_target!(init: limelight_fuzz::excuse_caught_panics(), |bytes: &[u8]| limelight_fuzz::map(bytes));
