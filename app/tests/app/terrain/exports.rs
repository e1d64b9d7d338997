//! Heightmaps and masks.

use serde_json::Value;

use super::*;

fn point(value: &Value) -> DVec2 {
    serde_json::from_value(value.clone()).unwrap()
}

/// Where a share of the way across and down an image is in the world.
fn across(description: &Value, share: DVec2) -> DVec2 {
    let [first, right, _, down] = [0, 1, 2, 3].map(|corner| point(&description["corners"][corner]));
    first + (right - first) * share.x + (down - first) * share.y
}

#[test]
fn a_turned_heightmap_holds_the_plane_in_every_engines_own_form() {
    let folder = on_slope(Map::default().block(json!({ "golf": "green" }), (0.0, 0.0), (9.0, 9.0)));
    folder.run(r#"set p export_frame {"side":200,"x":10,"z":-20,"angle_deg":30}"#);
    assert_eq!(folder.ask("sample p height --at -30,40 --at 0,0"), json!([45.0, 50.0]));
    let mut astray = folder.open("p");
    astray.set("export_frame/x", 5000);
    astray.fix("Fit");
    assert!(astray.world.problems.is_empty());
    for (engine, size, mask_size) in
        [("unity", 129, 128), ("unreal", 505, 505), ("godot", 256, 256)]
    {
        folder.run(&format!(
            "export p heightmap masks mow --out {engine} --size 130 --engine {engine}"
        ));
        let file = |name: &str| format!("{engine}/{name}");
        let (about, (width, steps)) =
            (folder.json(&file("heightmap.json")), folder.image(&file("heightmap.png")));
        let [low_m, high_m] =
            ["min_height", "max_height"].map(|name| about[name].as_f64().unwrap());
        let wanted = |index: usize| {
            plane(across(
                &about,
                dvec2((index % size) as f64, (index / size) as f64) / (size - 1) as f64,
            ))
        };
        let check = |found: &dyn Fn(usize) -> f64| {
            (0..size * size).all(|index| {
                (found(index) - wanted(index)).abs() < (high_m - low_m) / 65_535.0 * 1.01
            })
        };
        assert!(
            width == size
                && check(&|index| low_m + f64::from(steps[index]) / 65_535.0 * (high_m - low_m))
        );
        assert_eq!([steps.iter().min(), steps.iter().max()], [Some(&0), Some(&65_535)]);
        assert!(
            across(&about, dvec2(1.0, 0.5)).distance(dvec2(10.0 + 50.0 * 3_f64.sqrt(), -70.0))
                < 1e-3
        );
        let raw = |name: &str| {
            let bytes = folder.bytes(&file(name));
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|pair| f64::from(u16::from_le_bytes(*pair)))
                .collect::<Vec<_>>()
        };
        let setting = |name: &str, part: usize| about[engine][name][part].as_f64().unwrap();
        assert!(match engine {
            "unity" => {
                let raw = raw("unity/heightmap.raw");
                check(&|index| {
                    setting("position", 1)
                        + raw[(size - 1 - index / size) * size + index % size] / 65_536.0
                            * setting("terrain_size", 1)
                })
            }
            "unreal" => (0..size * size).all(|index| {
                let found_cm = setting("location", 2)
                    + (f64::from(steps[index]) - 32_768.0) / 128.0 * setting("scale", 2);
                (found_cm / 100.0 - wanted(index)).abs() < 2.0 * (high_m - low_m) / 65_535.0
            }),
            _ => {
                let raw = raw("godot/heightmap.r16");
                check(&|index| {
                    setting("r16_range", 0)
                        + raw[index] / 65_535.0
                            * (setting("r16_range", 1) - setting("r16_range", 0))
                })
            }
        });
        for (image, description) in
            [("masks/green.png", "masks.json"), ("mow_coverage.png", "mow.json")]
        {
            let ((width, pixels), own) =
                (folder.image(&file(image)), folder.json(&file(description)));
            let inset = if own["pixels"] == "cells" { 0.5 } else { 0.0 };
            let place = |index: usize| {
                across(
                    &own,
                    (dvec2((index % width) as f64, (index / width) as f64) + inset)
                        / (size - 1) as f64,
                )
            };
            let sum: DVec2 = pixels
                .iter()
                .enumerate()
                .map(|(index, &pixel)| place(index) * f64::from(pixel))
                .sum();
            let middle = sum / pixels.iter().copied().map(f64::from).sum::<f64>();
            assert!(
                width == mask_size && middle.distance(dvec2(4.5, 4.5)) < 0.3,
                "{engine} {image} {middle}"
            );
        }
    }
}

#[test]
fn masks_have_the_areas_of_their_shapes_and_can_sum_to_one() {
    let map = Map::default().block(json!({ "golf": "fairway" }), (-40.0, -30.0), (40.3, 30.0));
    let folder =
        Folder::mapped(map.area(json!({ "golf": "green" }), &[circle(dvec2(1.3, 0.0), 10.0)]));
    let export = || {
        folder.run("export p masks --out out --size 300");
        folder.json("out/masks.json")["spacing"].as_f64().unwrap().powi(2) / 255.0
    };
    let area = |name: &str, scale: f64| {
        folder.image(&format!("out/masks/{name}.png")).1.into_iter().map(f64::from).sum::<f64>()
            * scale
    };
    let scale = export();
    let first_cut = 2.0 * 2.0 * (80.3 + 60.0) + 4.0 * PI;
    for (name, wanted) in [
        ("green", 100.0 * PI),
        ("fringe", (125.44 - 100.0) * PI),
        ("fairway", 4818.0 - 125.44 * PI),
        ("first_cut", first_cut),
    ] {
        assert!((area(name, scale) / wanted - 1.0).abs() < 0.01, "{name}: {}", area(name, scale));
    }
    let soft = |name: &str| {
        folder
            .image(&format!("out/masks/{name}.png"))
            .1
            .iter()
            .filter(|pixel| (1..255).contains(*pixel))
            .count()
    };
    let crisp = soft("first_cut");
    folder.run("set p masks/first_cut/feather 3");
    folder.run("set p masks/fairway/priority 500");
    folder.run(r#"set p terrain {"normalise_masks":true,"pack_masks":true}"#);
    export();
    assert!(area("green", scale) == 0.0 && soft("first_cut") > 2 * crisp && crisp > 100);
    let names: Vec<String> =
        serde_json::from_value(folder.json("out/masks.json")["surfaces"].clone()).unwrap();
    let images: Vec<_> =
        names.iter().map(|name| folder.image(&format!("out/masks/{name}.png")).1).collect();
    assert!(
        (0..300 * 300).all(|index| images.iter().map(|image| image[index]).sum::<u16>() == 255)
    );
    let packed = folder.image("out/masks_rgba_1.png").1;
    assert!(packed.iter().enumerate().all(|(index, &value)| value == images[index % 4][index / 4]));
}

#[test]
#[ignore = "needs GDAL, which scripts/test installs along with LIMELIGHT_CORPUS"]
fn gdal_reads_the_heights_back_at_their_longitude_and_latitude() {
    let gdal = |folder: &Folder, command: &str| {
        let mut words = command.split(' ');
        let output = std::process::Command::new(words.next().unwrap())
            .args(words)
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    // In a survey's own grid, and in degrees, which become a transverse Mercator.
    for (crs, header, turn_deg, place) in [
        ("EPSG:32610", "xllcenter 594000\nyllcenter 4047000\ncellsize 2", 0, "594240 4047100"),
        ("EPSG:32610", "xllcenter 594000\nyllcenter 4047000\ncellsize 2", 25, "594240 4047100"),
        ("EPSG:4326", "xllcenter 14\nyllcenter 50\ncellsize 0.00002", 0, "14.0024 50.001"),
    ] {
        let folder = Folder::project();
        folder.write(
            "slope.asc",
            slope().replace("xllcenter -200\nyllcenter -200\ncellsize 2", header),
        );
        folder.run(&format!("import p slope.asc --crs {crs}"));
        folder.run(&format!("set p export_frame/angle_deg {turn_deg}"));
        folder.run("export p heightmap --out out --size 801");
        let found = gdal(
            &folder,
            &format!("gdallocationinfo -valonly -l_srs {crs} out/heightmap.tif {place}"),
        );
        // The nearest sample is within half a metre, on a slope of under one in six.
        assert!(
            (found.trim().parse::<f64>().unwrap() - plane(dvec2(40.0, 100.0))).abs() < 0.07,
            "{crs}: {found}"
        );

        let about = folder.json("out/heightmap.json");
        let [low_m, high_m] =
            ["min_height", "max_height"].map(|name| about[name].as_f64().unwrap());
        let [tif, png] = ["tif", "png"].map(|suffix| {
            gdal(
                &folder,
                &format!(
                    "gdal_translate -q -ot Float32 -of ENVI out/heightmap.{suffix} {suffix}.bin"
                ),
            );
            let bytes = folder.bytes(&format!("{suffix}.bin"));
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|four| f64::from(f32::from_ne_bytes(*four)))
                .collect::<Vec<_>>()
        });
        let (project, step_m) = (folder.open("p"), (high_m - low_m) / 65_535.0);
        for index in (0..801 * 801).step_by(97) {
            let own = project.snapshot().ground_m(across(
                &about,
                dvec2((index % 801) as f64, (index / 801) as f64) / 800.0,
            ));
            assert!(
                (tif[index] - own).abs() < step_m
                    && (low_m + png[index] * step_m - own).abs() < step_m
            );
        }
    }
}
