//! Prints what a model file holds: `cargo run -p limelight-models --example describe -- FILE`

use std::path::Path;

use limelight_world::Aabb;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).ok_or("name a model file")?;
    let beside =
        |file: &str| std::fs::read(Path::new(&name).with_file_name(file)).ok().map(Into::into);
    let model = limelight_models::read(&name, &std::fs::read(&name)?, &beside)?;
    let pose = model.pose(&[], 0.0);
    let (mut triangles, mut bounds) = (0, Aabb::default());
    for (part, place) in pose.parts() {
        let points = part.mesh.vertices.iter().map(|it| place.transform_point3(it.position));
        bounds = bounds.union(Aabb::of(points));
        triangles += part.mesh.indices.len() / 3;
    }
    let cameras = model.nodes.iter().filter(|node| node.fov_deg.is_some()).count();
    let (nodes, lights) = (model.nodes.len(), pose.lights().count());
    println!("{nodes} nodes, {triangles} triangles, {cameras} cameras, {lights} lights");
    println!("from {:.3} to {:.3} m", bounds.min, bounds.max);
    for (name, material) in &model.materials {
        println!(
            "material {name}: {:.2}, {} maps",
            material.color,
            material.maps.iter().flatten().count()
        );
    }
    for clip in &model.clips {
        println!("clip {}: {:.2} s, {} tracks", clip.name, clip.duration_s(), clip.tracks.len());
    }
    for note in &model.notes {
        println!("note: {note}");
    }
    Ok(())
}
