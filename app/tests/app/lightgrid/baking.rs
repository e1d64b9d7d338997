//! Placement, and bakes that are split, stopped, repeated and brought up to date.

use limelight_api::{Depth, World};
use limelight_bake::Quality;
use limelight_derive::Engine;
use limelight_lightgrid::bake::{Choice, Device, Order, bake_tile};
use limelight_lightgrid::plan::Plan;

use super::*;

fn due(folder: &Folder) -> u64 {
    let tiles = folder.ask(&format!("{DRAFT} --dry-run"))["tiles"].clone();
    tiles.as_object().unwrap().values().map(|own| own["due"].as_u64().unwrap()).sum()
}

fn street_points() -> Vec<Vec3> {
    let row = |x: f32| [vec3(x, 1.5, 32.5), vec3(x, 6.5, 28.5), vec3(x, 9.5, 20.5)];
    [12.5, 20.5, 28.5, 118.5, 127.5, 128.5, 420.5].into_iter().flat_map(row).collect()
}

#[test]
fn volumes_are_kept_only_where_a_surface_samples_them_or_the_artist_says() {
    let tower = json!({ "building": "yes", "height": "40" });
    let folder = Folder::mapped(Map::default().block(tower, (10.0, 10.0), (60.0, 60.0)));
    let all = folder.ask("get p light_volumes");
    let reason = |id: &str| all[id]["reason"].as_str().unwrap_or("none");
    let z = if reason("16_0_16") == "none" { -32 } else { 16 };
    let column = |x: i32| [-16, 0, 16, 32, 48].map(|y| reason(&format!("{x}_{y}_{z}")));
    assert_eq!(column(16), ["underground", "inside", "inside", "sampled", "none"]);
    assert_eq!(column(0), ["underground", "sampled", "sampled", "sampled", "none"]);
    assert_eq!(column(96), ["underground", "sampled", "empty", "empty", "none"]);
    // The ground outside the tower's four whole columns, its walls' second layer, and its roof.
    let kept = || {
        folder
            .ask("get p light_volumes")
            .as_object()
            .unwrap()
            .values()
            .filter(|own| own["kept"] == true)
            .count()
    };
    assert_eq!(kept(), 60 + 12 + 16);

    folder.run(&format!("set p light_volumes/96_0_{z}/force out"));
    folder.run(&format!("set p light_volumes/96_160_{z}/force in"));
    folder.run(&format!("set p light_volumes/96_176_{z}/force in"));
    assert_eq!(kept(), 89);
    folder.run("export p lightgrid --out o");
    let list = folder.json(if z < 0 { "o/lightgrid/E1N1.json" } else { "o/lightgrid/E1S1.json" });
    let high = json!([96, 160, z]);
    assert!(
        list["volumes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|own| own["min"] == high && own["size"] == json!([16, 16, 16]))
    );
    folder.fails("set p light_volumes/1_2_3/force in", 1, "no such thing");
    folder.run(&format!("unset p light_volumes/96_0_{z}"));
    assert_eq!(kept(), 90);
}

#[test]
fn shards_threads_presets_and_interruptions_change_no_byte() {
    let plain = hamlet();
    assert!(plain.run(DRAFT).contains("of 3 tiles"));
    let expected = plain.contents("p/baked");
    assert!(plain.run(DRAFT).contains("up to date"));
    assert_eq!(plain.contents("p/baked"), expected);

    let sharded = hamlet();
    for shard in ["2/3", "0/3", "1/3"] {
        let mut command = sharded.command(&format!("{DRAFT} --shard {shard}"));
        assert!(command.env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
        assert!(sharded.run(&format!("{DRAFT} --shard {shard}")).contains("up to date"));
    }
    assert!(sharded.contents("p/baked") == expected);
    sharded.fails("bake p --shard 4/3", 2, "I at most N");

    let resumed = hamlet();
    let world = World::derive_to(
        Depth::Baking,
        &REGISTRY,
        &resumed.open("p").document,
        &mut Engine::default(),
    );
    let (order, mut calls) =
        (Order { presets: [false, true, false, true], quality: Quality::Draft, forces: false }, 0);
    let (plan, mut device): (&Plan, _) =
        (world.channels.get().unwrap(), Device::open(Choice::Cpu).unwrap());
    let (baked, tile) = (resumed.path("p/baked"), "E1S1".parse().unwrap());
    // It can be stopped while the surfaces are lit, before any share is done.
    let mut first_share = None;
    let mut never = |share| {
        first_share.get_or_insert(share);
        false
    };
    assert_eq!(bake_tile(plan, &baked, tile, &order, &mut device, &mut never), Ok(0));
    assert_eq!(first_share, Some(0.0));
    let mut once = |share| share == 0.0 || std::mem::replace(&mut calls, 1) == 0;
    let done = bake_tile(plan, &baked, tile, &order, &mut device, &mut once);
    assert!(done.unwrap() > 0 && resumed.contents("p/baked").len() == 2);
    resumed.run(&format!("{DRAFT} --preset noon"));
    assert!(
        resumed.command(DRAFT).env("RAYON_NUM_THREADS", "5").output().unwrap().status.success()
    );
    assert!(resumed.contents("p/baked") == expected);
}

#[test]
fn an_edit_makes_only_nearby_volumes_stale_and_the_result_is_near_a_cold_bake() {
    let folder = hamlet();
    let all = due(&folder);
    folder.run(DRAFT);
    let far = folder.bytes("p/baked/lightgrid/noon/E4S1.grid");
    folder.run("set p environment/exposure 2");
    assert_eq!(due(&folder), 0);
    folder
        .run(r#"set p props/crate {"position":[16,1.5,35],"size":[3,3,3],"color":[0.1,0.9,0.1]}"#);
    assert!((1..all / 2).contains(&due(&folder)), "{} of {all}", due(&folder));
    assert!(folder.run("check p").contains("stale"));
    folder.run(DRAFT);
    assert_eq!((due(&folder), folder.bytes("p/baked/lightgrid/noon/E4S1.grid")), (0, far));

    let presets =
        || ["noon", "sunset", "night"].map(|own| grid(&folder, own, &street_points())).concat();
    let incremental = presets();
    folder.run(&format!("{DRAFT} --force"));
    assert!(worst(&incremental, &presets()) < 0.02, "{}", worst(&incremental, &presets()));

    folder.run("unset p props/p3");
    folder.run(DRAFT);
    assert!(!folder.path("p/baked/lightgrid/noon/E4S1.grid").exists());
}

#[test]
fn street_lamps_bounce_only_at_night_and_tiles_have_no_seam() {
    let folder =
        Folder::mapped(Map::default().road("residential", &[(100.0, 40.0), (160.0, 40.0)]));
    let z = vector(&folder.open("p").all("lamps")[0]["position"]).z as f32;
    folder.run(DRAFT);
    let points = [126.5, 127.5, 128.5, 129.5].map(|x| vec3(x, 2.5, z));
    let [noon, lit] = ["noon", "night"].map(|own| grid(&folder, own, &points));
    assert!(worst(&noon[1..], &noon[..3]) < 0.03, "{noon:?}");
    folder.run("set p all_lamps/dimmer 0");
    assert!(folder.run(&format!("{DRAFT} --preset noon")).contains("up to date"));
    folder.run(DRAFT);
    assert!(lit[1][3].x > 5.0 * grid(&folder, "night", &points)[1][3].x);
}

#[test]
fn the_compute_shaders_agree_with_the_cpu() {
    let mut props = room(vec3(8.3, 0.0, 8.2), 20.0, json!({ "color": [0.7, 0.3, 0.2] }));
    props.remove(0);
    let folder = with_props(props);
    folder.run(r#"set p lights/a {"position":[8,2,8],"candela":300}"#);
    let points: Vec<_> =
        (0..40).map(|step| vec3(4.5 + (step % 8) as f32, 0.5 + (step / 8) as f32, 8.5)).collect();
    let bake = |device: &str| {
        folder.run(&format!("bake p --quality draft --tiles E1S1 --force --device {device}"));
        ["noon", "night"].map(|own| grid(&folder, own, &points)).concat()
    };
    let (cpu, gpu) = (bake("cpu"), bake("gpu"));
    assert!(worst(&gpu, &cpu) < 0.02, "{}", worst(&gpu, &cpu));
}

#[cfg(unix)]
#[test]
fn farm_submits_an_array_and_then_only_the_shard_that_failed() {
    use std::os::unix::fs::PermissionsExt;

    // It runs each task at once, but for the first time that it is given task 2.
    let sbatch = r#"#!/bin/sh
cat >job.sh
while [ "$1" != /dev/stdin ]; do case $1 in --array=*) array=${1#*=};; esac; shift; done
shift
echo "$array" >>arrays
for task in $(seq "${array%-*}" "${array#*-}"); do
    if [ "$task" = 2 ] && [ ! -e killed ]; then touch killed; continue; fi
    SLURM_ARRAY_TASK_ID=$task sh job.sh "$@" >/dev/null
done
echo 7
"#;
    let folder = hamlet();
    for (name, script) in [("bin/sbatch", sbatch), ("bin/squeue", "#!/bin/sh\n")] {
        folder.write(name, script);
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let farm = || {
        folder
            .command("farm p --quality draft --device cpu --shards 3 --retries 0")
            .env("PATH", &path)
            .output()
            .unwrap()
    };
    let first = farm();
    assert!(
        first.status.code() == Some(1)
            && String::from_utf8_lossy(&first.stderr).contains("shard 2/3 failed"),
        "{first:?}"
    );
    assert!(farm().status.success() && farm().status.success());
    assert_eq!((folder.read("arrays"), due(&folder)), ("1-3\n2\n".into(), 0));
}
