use glam::{DVec2, DVec3, dvec2, dvec3};
use laz::{LasZipCompressor, LazVlrBuilder};
use limelight_geometry::{Bounds, Random, Segment};

use crate::frame::geokeys::GeoKeys;
use crate::frame::wkt;
use crate::{Choices, Format, Ground, Heights, Repair, Result};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Ground> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let heights = crate::read(&path, Format::of_file(&path, true).unwrap(), &Choices::default())?;
    Ok(Ground::new(Heights::decode(&heights.unwrap().encode()).unwrap()))
}

fn height(ground: &Ground, x: f64, y: f64) -> f64 {
    ground.height(ground.about().lattice.place_of(dvec2(x, y))).into()
}

#[track_caller]
fn check(ground: &Ground, heights: &[[f64; 3]], tolerance: f64) {
    for &[x, y, expected] in heights {
        let found = height(ground, x, y);
        assert!((found - expected).abs() <= tolerance, "{found} at {x}, {y}, not {expected}");
    }
}

/// Over 64 m square.
fn scatter(count: usize) -> impl Iterator<Item = DVec2> {
    let mut random = Random::named("scan");
    (0..count).map(move |_| dvec2(random.between(0.0, 64.0), random.between(0.0, 64.0)))
}

fn slope(point: DVec2) -> f64 {
    50.0 + 0.2 * point.x - 0.1 * point.y
}

fn on_slope(places: &[[f64; 2]]) -> Vec<[f64; 3]> {
    places.iter().map(|&[x, y]| [x, y, slope(dvec2(x, y))]).collect()
}

/// LAS 1.2 in millimetres, compressed in small chunks if `is_laz`.
fn las(points: &[(DVec3, u8)], format: u8, is_laz: bool) -> Vec<u8> {
    let length = if format == 6 { 30 } else { 20 };
    let vlr = LazVlrBuilder::default().with_point_format(format, 0).unwrap();
    let vlr = vlr.with_fixed_chunk_size(1000).build();
    let mut bytes = vec![0; 227];
    if is_laz {
        let mut body = Vec::new();
        vlr.write_to(&mut body).unwrap();
        let numbers = [22204, body.len() as u16].map(u16::to_le_bytes);
        bytes.extend(
            [&b"\0\0laszip encoded\0\0"[..], numbers.as_flattened(), &[0; 32], &body].concat(),
        );
    }
    let start = bytes.len() as u32;
    let mut put = |at: usize, own: &[u8]| bytes[at..at + own.len()].copy_from_slice(own);
    put(0, b"LASF");
    put(24, &[1, 2]);
    put(94, &[227]);
    put(96, [start, is_laz.into()].map(u32::to_le_bytes).as_flattened());
    put(104, &[format | u8::from(is_laz) << 7, length]);
    put(107, &(points.len() as u32).to_le_bytes());
    put(131, [0.001; 3].map(f64::to_le_bytes).as_flattened());
    put(179, [64.0, 0.0, 64.0, 0.0].map(f64::to_le_bytes).as_flattened());
    let record = |&(point, class): &(DVec3, u8)| {
        let whole = (point * 1000.0).round().as_ivec3().to_array();
        let mut record = whole.map(i32::to_le_bytes).concat();
        record.resize(length.into(), 0);
        record[if format == 6 { 16 } else { 15 }] = class;
        record
    };
    let records: Vec<u8> = points.iter().flat_map(record).collect();
    if !is_laz {
        return [bytes, records].concat();
    }
    let mut file = std::io::Cursor::new(bytes);
    file.set_position(start.into());
    let mut compressor = LasZipCompressor::new(file, vlr).unwrap();
    compressor.compress_many(&records).unwrap();
    compressor.done().unwrap();
    compressor.into_inner().into_inner()
}

#[test]
fn ground_returns_give_a_slope_exactly_and_a_hole_in_it_is_filled() {
    let point = |(index, own): (usize, DVec2)| {
        let (class, above) = [(5, 9.0), (7, -30.0), (2, 0.0), (2, 0.0), (2, 0.0)][index % 5];
        (own.extend(slope(own) + above), class)
    };
    let dry = scatter(15_000).filter(|own| own.distance(dvec2(30.0, 30.0)) > 8.0);
    let points: Vec<_> = dry.enumerate().map(point).collect();
    let plain = read("a.las", las(&points, 0, false)).unwrap();
    check(&plain, &on_slope(&[[5.0, 5.0], [50.3, 12.7], [10.0, 60.0]]), 0.002);
    check(&plain, &on_slope(&[[30.0, 30.0], [34.0, 28.0]]), 0.06);
    for format in [0, 6] {
        let packed = read("a.laz", las(&points, format, true)).unwrap();
        assert_eq!(packed.measured.means, plain.measured.means);
        assert_eq!(height(&packed, 34.0, 28.0), height(&plain, 34.0, 28.0));
    }
}

#[test]
fn points_beyond_the_headers_bounds_are_kept() {
    let point = |own: DVec2| ((own + 30.0).extend(slope(own + 30.0)), 2);
    let ground = read("a.las", las(&scatter(9000).map(point).collect::<Vec<_>>(), 0, false));
    check(&ground.unwrap(), &on_slope(&[[90.0, 85.0]]), 0.002);
}

#[test]
fn the_filter_removes_a_house_trees_and_a_false_echo() {
    let line = |(index, own): (usize, DVec2)| {
        let above = match index {
            77 => -12.0,
            _ if (own - 20.0).abs().max_element() < 7.0 => 6.0,
            _ if own.x > 40.0 && index % 3 > 0 => 2.0 + (index % 11) as f64,
            _ => 0.0,
        };
        format!("{} {} {}\n", own.x, own.y, slope(own) + above)
    };
    let ground = read("a.xyz", scatter(12_000).enumerate().map(line).collect::<String>()).unwrap();
    let echo = scatter(78).last().unwrap().into();
    check(&ground, &on_slope(&[[20.0, 20.0], [50.0, 30.0], [5.0, 50.0], echo]), 0.1);
}

#[test]
fn repair_halves_the_error_on_a_diagonal_bank_and_break_lines_halve_it_again() {
    let (across, width) = (dvec2(0.6, 0.8), 3.0);
    let bank = |point: DVec2| 2.0 * ((point.dot(across) - 44.0) / width).clamp(0.0, 1.0);
    let points: Vec<_> = scatter(16_000).map(|own| (own.extend(bank(own)), 2)).collect();
    let ground = read("bank.las", las(&points, 0, false)).unwrap();
    let lattice = ground.about().lattice;
    let along = |offset: f64, way: f64| lattice.place_of(across * offset + across.perp() * way);
    let error = |repair: Option<Repair>| {
        let places = (-20..50).flat_map(|step| (-60..60).map(move |way| (step, way)));
        let squares = places.map(|(step, way)| {
            let place = along(44.0 + f64::from(step) / 10.0, f64::from(way) / 3.0);
            let gridded = ground.height(place);
            let height = repair.as_ref().map_or(gridded, |own| own.height(place, gridded));
            (f64::from(height) - bank(lattice.at(place))).powi(2)
        });
        (squares.sum::<f64>() / 8400.0).sqrt()
    };
    let area = Bounds::of([DVec2::ZERO, lattice.last()]);
    let edges = [44.0, 44.0 + width].map(|own| Segment(along(own, -30.0), along(own, 30.0)));
    let [plain, repaired, broken] =
        [None, Repair::new(&ground, area, 0.36, &[]), Repair::new(&ground, area, 0.36, &edges)]
            .map(error);
    assert!(repaired < plain / 2.0 && broken < repaired / 2.0, "{plain} {repaired} {broken}");
}

#[test]
fn text_reads_the_same_however_it_is_spelled() {
    let utf16: Vec<u8> = "\u{feff}1 2 3.5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut binary = b"ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty uchar red\nproperty short x\nproperty double y\nproperty float z\nend_header\n\x07\0\x01".to_vec();
    binary.extend(2_f64.to_be_bytes().into_iter().chain(3.5_f32.to_be_bytes()));
    // The first byte of each one's data is that of a line feed.
    let header = "ply|format binary_little_endian 1.0|element vertex 1|property uchar red|property uchar x|property uchar y|property float z|end_header|";
    let [bare, paired] = ["\r", "\r\n"].map(|end| {
        [header.replace('|', end).as_bytes(), b"\n\x01\x02", &3.5_f32.to_le_bytes()].concat()
    });
    let files: [(&str, &[u8]); 14] = [
("a.xyz", b"\"1 2 3.5\"\n"),
        ("a.ply", &bare),
        ("a.ply", &paired),
        ("a.ply", b"ply\rformat ascii 1.0\relement vertex 1\rproperty float x\rproperty float y\rproperty float z\rend_header\r1 2 3.5"),
        ("a.xyz", b"0 0 -3.4e38\n1 2 3.5\n"),
        ("a.xyz", b"# survey\r1 2 3.5 255 0 0\r"),
        ("a.xyz", b"1,0 2,0 3,5\n"),
        ("a.xyz", &utf16),
        ("a.csv", b"Hole 3\nId,Northing (m),Easting (m),Elevation (m)\n7,2,1,3.5\n,,,\n"),
        ("a.csv", b"1;2;3,5"),
        ("a.pts", b"1\n1 2 3.5 -1613 52 70 64\n"),
        ("a.ptx", b"2\n1\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n1 0 3 1\n0 0 0 0.5\n2 0 0.5 0.5\n"),
        ("a.ply", b"ply\nformat ascii 1.0\nelement vertex 1\nproperty float z\nproperty float x\nproperty float y\nend_header\n3.5 1 2\n"),
        ("a.ply", &binary),
    ];
    for (name, bytes) in files {
        let extent = read(name, bytes).unwrap().about().extent;
        assert_eq!(extent, [dvec3(1.0, 2.0, 3.5); 2], "{}", String::from_utf8_lossy(bytes));
    }
    let error = read("a.xyz", "1 2 3\r\n\n1 2 x\n").unwrap_err();
    assert_eq!((error.line, error.cause.as_str()), (Some(3), "`x` is not a number"));
}

#[test]
fn rasters_keep_their_places_and_their_gaps_are_filled() {
    let text = "ncols 3\nnrows 3\nxllcorner 100\nyllcorner 200\ncellsize 2\nNODATA_value -1\n1 2 3\n4 -1 6\n7 8 9\n";
    let heights = [[101.0, 205.0, 1.0], [105.0, 201.0, 9.0], [103.0, 203.0, 5.0]];
    for text in [
        text.to_owned(),
        format!("North side, 2021\n{text}"),
        text.replace(' ', ","),
        text.replace(' ', ";"),
    ] {
        check(&read("a.asc", text).unwrap(), &heights, 1e-3);
    }

    use tiff::tags::Tag;
    let mut file = std::io::Cursor::new(Vec::new());
    let mut tiff = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut image = tiff.new_image::<tiff::encoder::colortype::GrayI16>(3, 3).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[2.0, 2.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 100.0, 206.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-1").unwrap();
    image.write_data(&[1, 2, 3, 4, -1, 6, 7, 8, 9]).unwrap();
    check(&read("a.tif", file.into_inner()).unwrap(), &heights, 1e-3);

    let (samples, mut png) = ([0_u16, 13107, 26214, 65535], Vec::new());
    let raw = read("a.raw", samples.map(u16::to_le_bytes).concat()).unwrap();
    check(&raw, &[[0.0, 0.0, 0.2], [0.0, 1.0, 1.0]], 1e-6);
    let mut encoder = png::Encoder::new(&mut png, 2, 2);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&samples.map(u16::to_be_bytes).concat())
        .unwrap();
    check(&read("a.png", png).unwrap(), &[[0.0, 0.0, 1.0], [0.0, 1.0, 0.2]], 1e-6);
}

#[test]
fn a_mesh_gives_its_top_without_its_water() {
    let square = |name: &str, side: f64, [west, east]: [f64; 2]| {
        format!(
            "o {name}\nv 0 {west} 0\nv 0 {west} {side}\nv {side} {east} {side}\nv {side} {east} 0\nf -4 -3 -2 -1\n"
        )
    };
    let parts = [
        square("tee", 2.0, [7.0; 2]),
        square("lake_bed", 10.0, [0.0, 5.0]),
        square("Hole3_LakeLeft", 10.0, [9.0; 2]),
    ];
    let ground = read("a.obj", parts.concat()).unwrap();
    check(&ground, &[[1.0, -1.0, 7.0], [6.0, -8.0, 3.0], [10.0, -10.0, 5.0]], 1e-5);
    assert!(ground.about().notes[0].contains("`Hole3_LakeLeft`, at a height of 9.00"));
}

#[test]
fn a_crs_is_read_from_its_code_or_its_parameters() {
    let text = r#"COMPD_CS["x",PROJCS["Oregon",GEOGCS["g",DATUM["d",SPHEROID["GRS 1980",6378137,298.257222101]],UNIT["degree",0.01745],AUTHORITY["EPSG","4269"]],
        PROJECTION["Lambert_Conformal_Conic_2SP"],PARAMETER["standard_parallel_1",43],PARAMETER["standard_parallel_2",45.5],PARAMETER["latitude_of_origin",41.75],
        PARAMETER["central_meridian",-120.5],PARAMETER["false_easting",1312335.958],UNIT["foot",0.3048]],VERT_CS["v",UNIT["metre",1]]]"#;
    let frame = wkt::frame(text);
    assert_eq!((frame.plan_unit_m(), frame.height_unit_m()), (Some(0.3048), 1.0));
    // The same projection is listed as EPSG:2992.
    let (own, point) = (frame.crs.unwrap(), dvec2(636_000.0, 849_000.0));
    let same = limelight_formats::crs::Projection::between(&own, "EPSG:2992", point).unwrap();
    assert!(same.to_world(point).unwrap().length() < 0.01);

    let directory = vec![1, 1, 0, 2, 3072, 0, 1, 26995, 3076, 0, 1, 9003];
    let frame = GeoKeys { directory, doubles: Vec::new() }.frame();
    assert_eq!(
        (frame.crs.as_deref(), frame.height_unit_m()),
        (Some("EPSG:26995"), 1200.0 / 3937.0)
    );
    assert!(frame.assumptions(&Default::default())[0].contains("though its CRS is in metres"));
}

#[test]
fn a_prj_file_need_not_be_utf8() {
    let folder = tempfile::tempdir().unwrap();
    let text = b"PROJCS[\"R\xe9seau\",AUTHORITY[\"EPSG\",\"32631\"]]";
    std::fs::write(folder.path().join("a.prj"), text).unwrap();
    assert_eq!(wkt::beside(&folder.path().join("a.xyz")).crs.as_deref(), Some("EPSG:32631"));
}

#[test]
fn a_chunk_table_that_only_the_files_end_points_to_is_checked() {
    let mut bytes = las(&[(DVec3::ONE, 2)], 0, true);
    let start = u32::from_le_bytes(bytes[96..100].try_into().unwrap()) as usize;
    bytes[start..start + 8].fill(0xff);
    let table = [u64::MAX << 32, bytes.len() as u64];
    bytes.extend(table.map(u64::to_le_bytes).as_flattened());
    assert!(read("a.laz", bytes).unwrap_err().cause.contains("more chunks"));
}

#[test]
fn a_file_that_is_cut_off_is_an_error() {
    let points: Vec<_> = scatter(1500).map(|own| (own.extend(1.0), 2)).collect();
    for bytes in [las(&points, 0, false), las(&points, 0, true), las(&points, 6, true)] {
        for length in [10, 230, 300, bytes.len() / 2] {
            assert_eq!(read("a.laz", &bytes[..length]).unwrap_err().cause, crate::CUT_OFF);
        }
    }
}
