//! `render`, from the project's files to pixels.

use crate::fixtures::*;
use crate::support::*;

const FRONT: &str = "--size 16x16 --quality low --eye 0,1,4 --target 0,1,0";

/// Of the middle pixel of an EXR file.
fn luminance(folder: &Folder, name: &str) -> [f32; 4] {
    let ([width, height], texels) = folder.exr(name);
    texels[(height / 2 * width + width / 2) as usize]
}

fn middle(folder: &Folder, name: &str) -> Vec<u16> {
    folder.image(name).1[3 * (8 * 16 + 8)..][..3].to_vec()
}

fn crate_under_uniform_sky(radiance: u32) -> Folder {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    folder.run(&format!(
        r#"set p sky/noon {{"kind":"uniform","radiance":[{radiance},{radiance},{radiance}]}}"#
    ));
    folder
}

#[test]
fn exr_holds_the_luminance_that_the_physics_gives() {
    let folder = crate_under_uniform_sky(0);
    folder.run(r#"set p materials/matt {"shading":"blinn_phong","color":[0.5,0.5,0.5],"specular":[0,0,0]}"#);
    folder.run("set p instances/crate/material matt");
    folder.run(
        r#"set p lights/a {"kind":"spot","position":[0,1,6],"direction":[0,0,-1],"candela":5000}"#,
    );
    folder.run(&format!("render p --out a.exr {FRONT}"));
    let expected = 5000.0 / 25.0 * 0.5 / std::f32::consts::PI;
    assert!(
        (luminance(&folder, "a.exr")[1] / expected - 1.0).abs() < 0.03,
        "{:?}",
        luminance(&folder, "a.exr")
    );
}

#[test]
fn a_sequence_follows_a_keyed_shader_parameter_and_a_broken_shader_names_its_line() {
    let folder = crate_under_uniform_sky(1);
    let shader = "struct Params {\n    gain: f32, // 1 in 0..9\n}\nfn effect(pixel: Pixel) -> vec3f {\n    return pixel.color * params.gain;\n}\n";
    folder.write("p/sources/gain.wgsl", shader);
    folder.write("p/curves/gain.curve", "0 1\n1 5\n");
    folder.run(r#"set p post_effects/a {"shader":"sources/gain.wgsl"}"#);
    assert_eq!(folder.ask("get p post_effects/a/parameters/gain"), 1.0);
    folder.run(r#"set p bindings/a {"path":"post_effects/a/parameters/gain","curve":"gain"}"#);
    folder.run("set p timeline/duration 1.5");
    folder.run(
        "render p --out frames/f.exr --fps 2 --size 16x16 --quality low --eye 0,9,4 --target 0,9,0",
    );
    assert_eq!(folder.contents("frames").len(), 3);
    for (frame, expected) in [1.0, 3.0, 5.0].into_iter().enumerate() {
        assert!(
            (luminance(&folder, &format!("frames/f_000{frame}.exr"))[0] / expected - 1.0).abs()
                < 0.01
        );
    }
    folder.write("p/sources/gain.wgsl", shader.replace("params.gain", "params.gian"));
    folder.fails("render p --out a.png", 1, "sources/gain.wgsl, line 5");
    folder.run("export p instances --out out");
}

#[test]
fn modes_grading_and_a_lut_reach_the_picture() {
    let folder = crate_under_uniform_sky(1);
    folder.run(&format!("render p --out albedo.png --mode albedo {FRONT}"));
    let albedo = middle(&folder, "albedo.png");
    assert!(albedo[0] > 250 && albedo[1] < 5, "{albedo:?}");
    // It swaps red and blue.
    let corners =
        (0..8).map(|corner| format!("{} {} {}\n", corner >> 2, corner >> 1 & 1, corner & 1));
    folder.write("swap.cube", format!("LUT_3D_SIZE 2\n{}", corners.collect::<String>()));
    folder.run("import p swap.cube");
    folder.run(&format!("render p --out plain.png {FRONT}"));
    folder.run("set p grade/lut sources/swap.cube");
    folder.run(&format!("render p --out swapped.png {FRONT}"));
    let (plain, swapped) = (middle(&folder, "plain.png"), middle(&folder, "swapped.png"));
    assert!(
        plain[0] > plain[2] + 50
            && plain.iter().zip(swapped.iter().rev()).all(|(a, b)| a.abs_diff(*b) <= 2),
        "{plain:?} {swapped:?}"
    );
    folder.run("set p grade/saturation 0");
    folder.run(&format!("render p --out grey.png {FRONT}"));
    assert!(middle(&folder, "grey.png").windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1));
    folder.fails("render p --out a.png --size 16385x1", 1, "16384");
    folder.fails("render p --out a.jpg", 2, ".exr");
}
