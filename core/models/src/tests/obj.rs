use glam::{Vec2, vec2, vec3};
use limelight_world::model::Image;

use super::*;

pub const SIGN: &str = "# A square and a triangle
mtllib paints\\my paints.mtl
v 0 0 0 1 0.5 0
v 2 0 0
v 2 2 0
v 0 2 0 # the last
vt 0 0.25
vn 0 0 -1
o Sign
usemtl Material #25
f 1/1 2/1 \\
  3/1 4/1
g Back
usemtl Steel
f -1//1 -2//1 -4//1
l 1 2
";
pub const LIBRARY_PATH: &str = "paints/my paints.mtl";
pub const LIBRARY: &str = "newmtl Material #25
Kd 0 0 0
Ks 0.25
Ns 90
map_Kd -s 2 4 1 -clamp off ..\\maps\\old leaf.png
map_d -s 2 4 1 ../maps/old leaf.png
newmtl Steel
Pr 0.25
Pm 1
d 0.5
map_Bump -bm 0.5 steel_n.png
map_Pm rust.png
disp height.png
newmtl Unused
map_Kd unused.png
";

#[test]
fn objects_groups_and_materials_are_read() {
    assert_eq!(crate::companions("a.obj", SIGN.as_bytes()), [LIBRARY_PATH]);
    let model =
        read_among("a.obj", SIGN.as_bytes(), &[(LIBRARY_PATH, LIBRARY.as_bytes())]).unwrap();
    assert_near(facing(&model), [0., 0., 2.]);
    assert_eq!(node(&model, "Back").1.parent, Some(node(&model, "Sign").0));
    let first = model.parts[0].mesh.vertices[0];
    assert_eq!(
        (first.uv, first.srgb, first.normal()),
        (vec2(0., 0.75), [255, 128, 0, 255], Vec3::Z)
    );
    let [(name, leaf), (_, steel)] = &model.materials[..] else { panic!("{:?}", model.materials) };
    assert_eq!(
        (&**name, leaf.color, leaf.specular),
        ("Material #25", Vec3::ONE, Vec3::splat(0.25))
    );
    assert_eq!((leaf.maps, leaf.cutoff), ([Some(0), None, None, None, None, None], 0.5));
    assert_eq!(leaf.map_from_uv.transform_point2(vec2(0.5, 0.75)), Vec2::X);
    assert_eq!(steel.transparency, limelight_world::effect::Transparency::Blend);
    assert!(leaf.blinn_phong && !steel.blinn_phong);
    assert_eq!([steel.roughness, steel.metallic, steel.normal_strength], [0.25, 1.0, 0.5]);
    assert_eq!(
        model.images,
        ["paints/../maps/old leaf.png", "paints/steel_n.png"].map(|it| Image::File(it.into()))
    );
    assert_eq!(
        model.notes,
        [
            "1 line is not read.",
            "1 separate roughness, gloss or metal map is not read.",
            "1 bump or displacement map is not read; use a normal map.",
        ]
    );
}

#[test]
fn a_missing_library_is_noted_and_its_materials_keep_their_names() {
    let model = read("a.obj", SIGN).unwrap();
    assert_eq!(model.materials[1].0, "Steel");
    assert_eq!(
        model.notes[1..],
        [
            "The material library \"paints/my paints.mtl\" is missing.",
            "2 materials are used but not defined, and drawn grey.",
        ]
    );
}

#[test]
fn missing_normals_follow_smoothing_groups_or_else_the_angle() {
    let ridge_normal = |height: f32, smoothing: &str| {
        let roof = format!(
            "v 0 {height} 0\nv 0 {height} 1\nv 1 0 0\nv -1 0 0\n{smoothing}\nf 1 2 3\nf 2 1 4"
        );
        read("a.obj", roof).unwrap().parts[0].mesh.vertices[0].normal()
    };
    assert_near(ridge_normal(0.2, "s off"), vec3(0.2, 1., 0.).normalize().into());
    assert_near(ridge_normal(1.0, ""), vec3(1., 1., 0.).normalize().into());
    assert!(ridge_normal(0.2, "").x.abs() < 1e-4 && ridge_normal(1.0, "s 1").x.abs() < 1e-4);
}

#[test]
fn decimal_commas_and_capitals_read_the_same() {
    let model = read("a.obj", "V 0 0 0\nV 1,5 0 0\nV 0 2,25 0\nF 1 2 3").unwrap();
    assert_eq!(model.parts[0].mesh.bounds().max, vec3(1.5, 2.25, 0.0));
}

#[test]
fn faults_have_their_line() {
    for (last, cause) in [
        ("v 1 2", "2 of the 3 numbers"),
        ("v 1,5,2", "\"1,5,2\" is not a number"),
        ("f 1 2", "2 of the 3 corners"),
        ("f 1/1 2/1 3", "\"3\" is not like"),
        ("f 1 2 5", "uses vertex 5, but the file has 4"),
        ("f 0 1 2", "no vertex \"0\""),
        ("f 1//-2 2//1 3//1", "no normal \"-2\""),
    ] {
        assert_refused(read("a.obj", format!("{SIGN}{last}")), Some(17), cause);
    }
    let broken = read_among("a.obj", SIGN.as_bytes(), &[(LIBRARY_PATH, b"newmtl a\nKd 1 0")]);
    assert_refused(broken, None, "my paints.mtl\", line 2: a colour");
}

#[test]
fn a_disc_of_thousands_of_corners_still_gets_tangents() {
    let rim = (0..7000).map(|step| Vec2::from_angle(step as f32 / 7000.0 * std::f32::consts::TAU));
    let points: String = rim.map(|Vec2 { x, y }| format!("v {x} {y} 0\nvt {x} {y}\n")).collect();
    let faces: String = (2..7001).map(|at| format!("f 1/1 {at}/{at} {0}/{0}\n", at + 1)).collect();
    let disc = format!("mtllib a.mtl\nusemtl a\nv 0 0 0\nvt 0 0\n{points}{faces}");
    let model =
        read_among("a.obj", disc.as_bytes(), &[("a.mtl", b"newmtl a\nnorm a.png")]).unwrap();
    assert_eq!(
        model.notes,
        ["1 mesh has thousands of faces at one vertex, and approximate tangents."]
    );
    assert!(
        model.parts[0].mesh.vertices.iter().all(|it| it.tangent() == Some(Vec3::X.extend(1.0)))
    );
}
