//! The files under `baked/`, and the export.

use std::f32::consts::PI;

use super::*;

const FILE: &str = "p/baked/lightgrid/noon/E1S1.grid";

fn baked_house() -> Folder {
    let folder = with_props([
        json!({ "position": [24, 8, 24], "size": [8, 16, 12], "color": [0.8, 0.2, 0.1] }),
    ]);
    folder.run(&format!("{DRAFT} --preset noon"));
    folder
}

#[test]
fn a_damaged_file_is_named_and_replaced_and_a_newer_one_is_left_alone() {
    let folder = baked_house();
    let (whole, ask) = (folder.bytes(FILE), "sample p grid --preset noon --at 1.5,1.5,1.5");
    folder.fails("sample p grid --preset night --at 1.5,1.5,1.5", 1, "bake --preset night");
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let first_volume = 24 + 40 * usize::from(whole[12]);
    for damaged in
        [whole[..whole.len() / 2].to_vec(), Vec::new(), flipped(30), flipped(first_volume + 9)]
    {
        folder.write(FILE, damaged);
        folder.fails(ask, 1, "E1S1.grid: it is damaged");
        folder.run(&format!("{DRAFT} --preset noon"));
        assert!(folder.bytes(FILE) == whole);
    }
    folder.write(FILE, flipped(9));
    folder.fails(&format!("{DRAFT} --preset noon"), 1, "needs a newer Limelight");
    assert!(folder.bytes(FILE) == flipped(9));
}

#[test]
fn the_irradiance_volume_has_bevys_layout_and_no_dark_samples() {
    let folder = baked_house();
    folder.run("export p --out o");
    let list = folder.json("o/lightgrid/E1S1.json");
    let (min, size) = (
        vector(&list["baked"]["noon"]["min"]).as_vec3(),
        vector(&list["baked"]["noon"]["size"]).as_uvec3(),
    );
    assert_eq!(folder.bytes("o/lightgrid/E1S1_noon.grid"), folder.bytes(FILE));
    let file = folder.bytes("o/lightgrid/E1S1_noon.ktx2");
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
    assert_eq!([12, 20, 24, 28].map(word), [123, size.x, 2 * size.y, 3 * size.z]);
    let faces = |point: Vec3| {
        std::array::from_fn(|face| {
            let texel =
                (point - min).as_uvec3() + glam::uvec3(0, face as u32 % 2, face as u32 / 2) * size;
            let bits = word(
                word(80) as usize
                    + 4 * ((texel.z * 2 * size.y + texel.y) * size.x + texel.x) as usize,
            );
            Vec3::from([0, 9, 18].map(|at| (bits >> at & 511) as f32))
                * 2_f32.powi((bits >> 27) as i32 - 24)
                * PI
        })
    };
    let points = [vec3(18.5, 2.5, 24.5), vec3(25.5, 17.5, 20.5), vec3(40.5, 9.5, 3.5)];
    assert!(worst(&points.map(faces), &grid(&folder, "noon", &points)) < 0.02);
    // Just under the roof, which is the top of its layer, and just inside a wall.
    let [inside, outside] = [
        [vec3(24.5, 15.5, 24.5), vec3(20.5, 5.5, 24.5)],
        [vec3(24.5, 16.5, 24.5), vec3(19.5, 5.5, 24.5)],
    ];
    assert_eq!(inside.map(faces), outside.map(faces));

    std::fs::remove_dir_all(folder.path("p/baked")).unwrap();
    folder.run("export p lightgrid --out o");
    assert!(
        !folder.path("o/lightgrid/E1S1_noon.ktx2").exists()
            && folder.path("o/lightgrid/E1S1.json").exists()
    );
}

#[test]
fn a_scene_too_wide_for_a_grid_is_refused() {
    let folder = with_props([json!({ "size": [1e6, 1, 1e6] })]);
    folder.fails("bake p", 1, "more than 16,384 tiles");
    folder.fails("bake p --preset dusk", 2, "noon, sunset, overcast, night");
}
