#![no_main]

// Some decoders panic on a damaged file, which the reader catches and reports.
libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|_| {})), |bytes: &[u8]| limelight_fuzz::survey(bytes));
