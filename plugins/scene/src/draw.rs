use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Affine3A, Vec2, Vec3, vec2};
use limelight_api::{Extent, Scene, Snapshot, Workspace, World};
use limelight_derive::{Keyed, Pass};
use limelight_document::Document;
use limelight_viewport::Sky;
use limelight_world::{Aabb, Batch, Finish, Instance, Mesh};

use crate::model::{Environment, Light, Prop, Shape, TimeOfDay, single};

/// In the order of `Shape`.
static SHAPES: LazyLock<[Keyed<Mesh>; 4]> = LazyLock::new(|| {
    let finish = Finish { glows: true, ..Finish::new([255; 3]) };
    let mut meshes: [Mesh; 4] = Default::default();
    meshes[0].cuboid(Vec3::ZERO, Vec3::ONE, finish);
    meshes[1].ellipsoid(Vec3::ZERO, Vec2::splat(0.5), 32, finish);
    let rim = [(0.0, -0.5), (0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (0.5, 0.5), (0.0, 0.5)];
    meshes[2].lathe(Vec3::ZERO, &rim.map(Vec2::from), 40, finish);
    let tube: Vec<_> = (0..=10)
        .map(|step| vec2(0.48, 0.0) + Vec2::from_angle(step as f32 / 10.0 * TAU + PI) * 0.02)
        .collect();
    meshes[3].lathe(Vec3::ZERO, &tube, 64, finish);
    meshes.map(Keyed::new)
});

pub fn extent(document: &Document, _: &mut Pass, world: &mut World) {
    let props =
        document.records::<Prop>().map(|(_, prop)| Aabb::around(single(prop.position), 1.0));
    let lights =
        document.records::<Light>().map(|(_, light)| Aabb::around(single(light.position), 3.0));
    if let Some(bounds) = props.chain(lights).reduce(Aabb::union) {
        world.channels.publish(Extent(bounds, Workspace::Animation));
    }
}

pub fn paint(snapshot: Snapshot, scene: &mut Scene) {
    let environment = snapshot.document.settings::<Environment>();
    scene.sky = match environment.sky {
        TimeOfDay::Noon => Sky::NOON,
        TimeOfDay::Sunset => Sky::SUNSET,
        TimeOfDay::Night => Sky::NIGHT,
    };
    scene.sky.sun_direction_deg = environment.sun_direction_deg as f32;
    scene.sky.exposure *= environment.exposure.exp2() as f32;

    let mut instances: [Vec<Instance>; 4] = Default::default();
    for (_, prop) in snapshot.document.records::<Prop>() {
        let mut instance = Instance::at(prop.world_from_model());
        (instance.tint, instance.gloss, instance.metal) =
            (single(prop.color), prop.gloss as f32, prop.metal as f32);
        instance.glow = instance.tint * prop.glow as f32;
        instances[prop.shape as usize].push(instance);
    }
    for (_, light) in snapshot.document.records::<Light>() {
        let (position, candela, radius_m) =
            (single(light.position), single(light.color) * light.candela as f32, light.bulb as f32);
        scene.lights.push(limelight_world::Light::point(position, candela));
        if radius_m > 0.0 {
            let mut bulb = Instance::at(
                Affine3A::from_translation(position)
                    * Affine3A::from_scale(Vec3::splat(2.0 * radius_m)),
            );
            bulb.glow = candela / (PI * radius_m * radius_m);
            instances[Shape::Sphere as usize].push(bulb);
        }
    }
    let used = SHAPES.iter().zip(instances).filter(|(_, instances)| !instances.is_empty());
    scene.batches.extend(used.map(|(mesh, instances)| Batch::new(mesh.clone(), instances)));
}
