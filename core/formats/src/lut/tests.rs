use glam::vec3;

use super::*;
use crate::mutation::mutants;

const SHAPED: &str = "TITLE \"Warm #2\"\n# By hand.\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -0.5 4\n\
LUT_3D_SIZE 2\n0 0 0\n1 1 1\n\
0 0 0\n0.5 0 0\n0 0.25 0\n0.5 0.25 0\n0 0 1.5\n0.5 0 1.5\n0 0.25 1.5\n0.5 0.25 1.5\n";

#[test]
fn a_shaper_comes_before_its_cube_and_red_changes_fastest() {
    let lut = read(SHAPED.as_bytes()).unwrap();
    let domain = [Vec3::splat(-0.5), Vec3::splat(4.0)];
    assert_eq!(
        lut.curves,
        Some(LutTable { size: 2, domain, entries: vec![Vec3::ZERO, Vec3::ONE] })
    );
    let corner = |i: u8| Vec3::from([i & 1, i >> 1 & 1, i >> 2].map(f32::from));
    let entries = (0..8).map(|index| corner(index) * vec3(0.5, 0.25, 1.5)).collect();
    assert_eq!(lut.cube, Some(LutTable { size: 2, domain: [Vec3::ZERO, Vec3::ONE], entries }));
}

#[test]
fn a_domain_belongs_to_the_first_table() {
    let cube = format!("LUT_3D_SIZE 2\nDOMAIN_MAX 1 2 3\n{}", "0 0 0\n".repeat(8));
    let domain = [Vec3::ZERO, vec3(1.0, 2.0, 3.0)];
    let lut = read(cube.as_bytes()).unwrap();
    assert_eq!((lut.curves, lut.cube.unwrap().domain), (None, domain));
    let lut = read(format!("LUT_1D_SIZE 2\n{cube}0 0 0\n0 0 0").as_bytes()).unwrap();
    assert_eq!((lut.curves.unwrap().domain, lut.cube.unwrap().domain[1]), (domain, Vec3::ONE));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = read(SHAPED.as_bytes());
    for text in [
        format!("\u{feff}{SHAPED}"),
        SHAPED.replace('\n', "\r\n"),
        SHAPED.replace('\n', "\r"),
        SHAPED.replace('\n', " # Why.\n\n  "),
        SHAPED.to_lowercase(),
        SHAPED.replace(' ', "\t"),
        SHAPED.replace('.', ","),
        SHAPED.replace(' ', ","),
        SHAPED.replace(' ', ", "),
        SHAPED.replace(' ', ";").replace('.', ",").replace('\n', ";;\n"),
        SHAPED.replace("0.25", "2.5E-1").replace('-', "−"),
    ] {
        assert_eq!(read(text.as_bytes()), clean, "{text}");
    }
    let utf16: Vec<u8> = SHAPED.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&utf16), clean);
}

#[test]
fn errors_give_the_line_and_the_cause() {
    for (text, line, cause) in [
        (" \n", None, "empty"),
        ("# Nothing.", None, "no LUT_3D_SIZE"),
        ("0 0 0", Some(1), "before the table"),
        ("LUT_3D_SIZE 257", Some(1), "from 2 to 256"),
        ("LUT_1D_SIZE 1", Some(1), "from 2 to 65536"),
        ("LUT_3D_SIZE 2.5", Some(1), "whole number"),
        ("\nLUT_3D_SIZE 256\n0 0 0", Some(2), "expected 16777216 rows of numbers, but found 1"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n2 2 2", Some(4), "expected 2 rows of numbers, but found 3"),
        ("LUT_1D_SIZE 2\n0 0", Some(2), "expected 3 numbers, but found 2"),
        ("LUT_1D_SIZE 2\n0,5 1", Some(2), "expected 3 numbers, but found 2"),
        ("LUT_1D_SIZE 2\n0,5,0,5,1", Some(2), "found 5; put spaces"),
        ("LUT_1D_SIZE 2\n0.5 0 0\n1,023 1 1", Some(3), "decimal mark"),
        ("LUT_1D_SIZE 2\nnan 0 0", Some(2), "\"nan\" is not a finite number"),
        ("LUT_1D_SIZE 2\n0 0 1e99", Some(2), "finite"),
        ("LUT_1D_SIZE 2\nLUT_1D_SIZE 3", Some(2), "another value"),
        ("LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1", Some(2), "must rise"),
        (
            "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nDOMAIN_MAX 1 1 1\n0 0 0\n1 1 1",
            Some(3),
            "disagree",
        ),
        ("LUT_1D_SIZE 2\n0 0\0 0", Some(2), "plain text"),
        ("LUT_IN_VIDEO_RANGE", Some(1), "full range"),
        ("LUT_SIZE 2", Some(1), "\"LUT_SIZE\" is not a .cube keyword"),
    ] {
        let error = read(text.as_bytes()).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{text}: {error:?}");
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_whole_table() {
    for lut in mutants(SHAPED.as_bytes(), 2000).filter_map(|bytes| read(&bytes).ok()) {
        for (table, axes) in [(lut.curves, 1), (lut.cube, 3)] {
            assert!(table.is_none_or(|table| table.entries.len() as u32 == table.size.pow(axes)));
        }
    }
}

#[test]
#[ignore = "needs the folder named by LIMELIGHT_CORPUS"]
fn files_from_other_programs_read() {
    let folder = std::path::PathBuf::from(std::env::var_os("LIMELIGHT_CORPUS").unwrap());
    for (name, sizes) in [
        ("Colour_Correct", [None, Some(4)]),
        ("Demo", [Some(3), None]),
        ("Three_Dimensional_Table_With_Shaper", [Some(10), Some(3)]),
        ("eotf_sRGB_3D", [None, Some(8)]),
    ] {
        let lut = read(&std::fs::read(folder.join(format!("luts/{name}.cube"))).unwrap()).unwrap();
        assert_eq!([lut.curves, lut.cube].map(|table| table.map(|table| table.size)), sizes);
    }
}
