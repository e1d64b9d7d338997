//! The demo sample, and video.

use std::collections::BTreeSet;
use std::process::Command;

use glam::Vec3;
use limelight_world::Camera;
use limelight_world::effect::Effect;
use serde_json::Value;

use crate::support::*;

#[test]
fn the_sample_has_no_problem_and_its_books_take_two_draws_a_tile() {
    let project = Project::sample("demo").drawn();
    assert!(
        project.world.problems.is_empty(),
        "{:?}",
        project.world.problems.iter().map(|own| &own.message).collect::<Vec<_>>()
    );
    assert!(
        project.get("curves/orb.light/keys").as_array().unwrap().len() > 20,
        "the light follows the bell"
    );
    let scene = project.snapshot().scene(Camera::looking(Vec3::Y, Vec3::ZERO));
    let is_titled = |own: &&limelight_world::Batch| matches!(own.material.as_ref().and_then(|own| own.effect.as_ref()), Some(Effect::Mask(mask)) if mask.cells.x > 1);
    let covers: Vec<_> = scene.batches.iter().filter(is_titled).collect();
    let titles: BTreeSet<_> =
        covers[0].instances.iter().map(|own| own.glow.x as u32 % 48).collect();
    assert!(covers.len() <= 4 && covers[0].instances.len() > 1000 && titles.len() == 48);
    assert_eq!(
        scene.batches.iter().filter(|own| own.instances.len() > 1000).count(),
        2 * covers.len()
    );
}

#[test]
fn video_without_ffmpeg_says_so_and_writes_nothing() {
    let folder = Folder::project();
    let output =
        folder.command("render p --out a.mp4 --size 8x8").env("PATH", "").output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("needs ffmpeg")
    );
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffprobe_finds_the_frames_and_the_song_in_a_video() {
    let folder = Folder::sample("demo");
    for section in ["instances/shelves/hidden", "metaballs/ink/hidden"] {
        folder.run(&format!("set p {section} true"));
    }
    let mut render = folder.command("render p --size 33x17 --quality draft --time 59.5 --out");
    assert!(render.arg("./-y: a;b.mp4").status().unwrap().success());
    let probe = Command::new("ffprobe")
        .args(["-v", "error", "-show_streams", "-of", "json"])
        .arg(folder.path("-y: a;b.mp4"))
        .output()
        .unwrap();
    let streams = &serde_json::from_slice::<Value>(&probe.stdout).unwrap()["streams"];
    assert!(
        streams[0]["nb_frames"] == "15"
            && streams[0]["width"] == 34
            && streams[1]["codec_type"] == "audio",
        "{streams}"
    );
}
