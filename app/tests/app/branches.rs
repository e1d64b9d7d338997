use egui::vec2;
use glam::Vec3;
use limelight_formats::image::{Pixels, encode_png};
use limelight_world::Camera;
use serde_json::json;

use crate::harness::Window;
use crate::support::*;

/// A stick on the left and a sprig on the right, lying flat, with no texture named in the model.
fn with_sprig() -> Folder {
    let folder = Folder::project();
    folder.write(
        "art/sprig.obj",
        "mtllib sprig.mtl\nv 0 0 0\nv 1 0 0\nv 1 0 -2\nv 0 0 -2\nv 2 0 0\nv 2 0 -2\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
         usemtl stick\nf 1/1 2/2 3/3 4/4\nusemtl spray\nf 2/1 5/2 6/3 3/4\n",
    );
    folder.write("art/sprig.mtl", "newmtl stick\nKd 1 0 0\nnewmtl spray\nKd 0.5 0.5 0.5\n");
    let top_half: Vec<u8> =
        (0..64).flat_map(|row| [0, 200, 60, if row < 32 { 255 } else { 0 }]).collect();
    folder
        .write("art/maps/Spray_Albedo.png", encode_png([1, 64], Pixels::Rgba8(&top_half)).unwrap());
    folder.write(
        "art/maps/Spray_Normal.png",
        encode_png([1, 1], Pixels::Rgb8(&[204, 128, 230])).unwrap(),
    );
    folder.write("art/maps/holiday.png", "not a picture");
    folder
}

/// From the top left, in shares of the side.
fn texel(folder: &Folder, name: &str, x: f32, y: f32) -> Vec<u16> {
    let (side, samples) = folder.image(&format!("o/branches/{name}.png"));
    let [x, y] = [x, y].map(|own| (own * side as f32) as usize);
    samples.chunks(samples.len() / side / side).nth(y * side + x).unwrap().into()
}

#[test]
fn parts_and_their_textures_are_guessed_and_can_be_corrected() {
    let folder = with_sprig();
    let report = folder.run("import p art/sprig.obj --as branch");
    assert!(
        report.contains("spray is leaves, from its alpha")
            && report.contains("stick is bark")
            && !report.contains("holiday"),
        "{report}"
    );
    assert_eq!(folder.ask("get p instances"), json!({}));
    folder.run("set p branches/sprig/map_size 64");
    folder.run("export p branches --out o");
    assert_eq!(texel(&folder, "sprig_diffuse", 0.25, 0.75), [255, 0, 0, 255]);
    assert_eq!(texel(&folder, "sprig_diffuse", 0.75, 0.25), [0, 200, 60, 255]);
    assert_eq!(texel(&folder, "sprig_diffuse", 0.75, 0.75)[3], 0);
    assert_eq!([0.25, 0.75].map(|x| texel(&folder, "sprig_srs", x, 0.25)[2]), [0, 60]);
    assert_eq!([0.25, 0.75].map(|x| texel(&folder, "sprig_normal", x, 0.25)[0]), [128, 204]);
    assert_eq!(texel(&folder, "sprig_ao", 0.25, 0.25), [255]);
    let dds =
        limelight_formats::texture::read("a.dds", &folder.bytes("o/branches/sprig_diffuse.dds"))
            .unwrap();
    assert!(
        dds.bytes()
            .as_flattened()
            .iter()
            .map(|&own| u16::from(own))
            .eq(folder.image("o/branches/sprig_diffuse.png").1)
    );

    folder.run("set p branch_parts/art:sprig.obj#stick/kind skipped");
    folder.run("set p branch_parts/art:sprig.obj#spray/subsurface 2");
    folder.run(r#"do p fit-card {"branch":"sprig"}"#);
    folder.run("import p art/sprig.obj --as branch");
    folder.run("export p branches --out o");
    assert_eq!(folder.ask("get p branches").as_object().unwrap().len(), 1);
    for (x, y) in [(0.03, 0.03), (0.97, 0.97)] {
        assert_eq!(
            (texel(&folder, "sprig_diffuse", x, y), texel(&folder, "sprig_srs", x, y)[2]),
            (vec![0, 200, 60, 255], 120)
        );
    }
    folder.fails(
        "import p art/maps/Spray_Normal.png --as branch",
        1,
        "a branch must be a model with triangles",
    );
}

#[test]
fn several_branches_share_a_card_whose_mesh_is_trimmed() {
    let folder = Folder::project();
    folder.run(r#"set p branches/a {"map_size":128,"scale":0.4,"offset":[-0.5,0,0]}"#);
    folder.run(r#"set p branches/b {"map_size":64,"scale":0.4,"offset":[0.5,0,0]}"#);
    folder.run("export p branches --out o");
    folder.run("set p branches/b/card a");
    folder.run("export p branches --out o");
    assert_eq!(folder.contents("o/branches").len(), 6);
    let solid = folder.image("o/branches/a_diffuse.png").1;
    let halves = [0, 1].map(|half| {
        solid
            .chunks(4)
            .enumerate()
            .filter(|(at, own)| at % 128 / 64 == half && own[3] > 127)
            .count()
    });
    assert!(halves[0] > 300 && halves[0].abs_diff(halves[1]) < 5, "{halves:?}");
    let model = folder.model("o/branches/a.glb");
    assert!(model.parts[0].mesh.vertices.len() <= 8 && model.parts[0].bounds.size().y < 0.9);
}

#[test]
fn the_course_has_trees_of_cards_and_rocks() {
    let mut project = Project::sample("golf").drawn();
    let of_cards = |project: &Project| {
        let scene = project.snapshot().scene(Camera::looking(Vec3::ONE, Vec3::ZERO));
        let own = scene
            .batches
            .iter()
            .filter(|own| own.material.as_ref().is_some_and(|own| own.cutoff > 0.0));
        own.map(|own| own.instances.len()).sum::<usize>()
    };
    let all = of_cards(&project);
    assert!(
        all > 1000 && project.all("placed_rocks").len() > 300 && project.world.problems.is_empty()
    );
    project.set("branches/conifer/trees", "none");
    assert!((0.6..0.8).contains(&(of_cards(&project) as f32 / all as f32)));
}

#[test]
fn a_branch_is_arranged_in_the_window() {
    let folder = Folder::project();
    folder.run(r#"set p branches/twig {"map_size":64}"#);
    let mut window = Window::open(folder, false);
    window.command("Branches");
    assert!(window.shows("Parts (2)") && window.shows("Light angle"));
    window.click("Diffuse");
    let from = window.rect("The card's square").left_top() + vec2(40.0, 40.0);
    assert!(
        vector(&window.check_drag(from, from + vec2(60.0, 0.0), "branches/twig/offset")).x > 0.2
    );
    window.click("Fit");
    assert!(vector(&window.get("branches/twig/offset")).length() < 0.1);
    window.click("Add to card");
    assert_eq!(window.get("branches/twig-2/card"), "twig");
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn corpus_oak_bakes_to_four_maps() {
    let folder = Folder::project();
    let oak = corpus("models/branch/oak_branch.obj");
    assert!(folder.command("import p --as branch").arg(oak).output().unwrap().status.success());
    let kinds: Vec<_> = folder
        .ask("get p branch_parts")
        .as_object()
        .unwrap()
        .values()
        .map(|own| own["kind"].clone())
        .collect();
    assert_eq!(kinds, ["bark", "leaves"]);
    folder.run("export p branches --out o");
    let maps = ["diffuse", "normal", "srs", "ao"]
        .map(|own| folder.image(&format!("o/branches/oak_branch_{own}.png")).1);
    assert_eq!(maps.each_ref().map(|own| own.len() >> 20), [4, 3, 3, 1]);
    let solid: Vec<_> = maps[0].chunks(4).filter(|own| own[3] > 127).collect();
    assert!(
        (100_000..500_000).contains(&solid.len())
            && solid.iter().filter(|own| own[1] > own[0]).count() > solid.len() / 2
    );
}
