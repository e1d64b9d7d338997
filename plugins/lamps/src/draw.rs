//! Lamp posts, and their light at night.

use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec3, vec2, vec3};
use limelight_api::{Drawing, Scene, Snapshot, World};
use limelight_derive::overrides::Corrected;
use limelight_derive::{Keyed, Pass, TileMap, TileStage, differing};
use limelight_document::{Document, Id};
use limelight_world::{Batch, Finish, Instance, Light, Mesh, kelvin_to_rgb};

use crate::model::{LampRule, LampSettings};
use crate::{Lamp, Mount};

/// Bright enough to be white at night, and too dim to show by day.
const LANTERN_CD_PER_M2: f32 = 40.0;

/// A tapering rod of unit length, which is scaled into poles and arms.
static STEEL: LazyLock<Keyed<Mesh>> = LazyLock::new(|| {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::ZERO, &[vec2(0.6, 0.0), vec2(0.35, 1.0)], 5, Finish::new([52, 58, 58]));
    Keyed::new(mesh)
});

static LANTERN: LazyLock<Keyed<Mesh>> = LazyLock::new(|| {
    let mut mesh = Mesh::default();
    mesh.ellipsoid(
        Vec3::ZERO,
        vec2(0.34, 0.2),
        6,
        Finish { glows: true, ..Finish::new([226, 224, 214]) },
    );
    Keyed::new(mesh)
});

/// The colour temperature of each rule's lanterns, and of the others.
type Colors = Vec<(Option<Id>, f64)>;
type Source = (TileMap<Vec<Lamp>>, Keyed<Colors>);
type Input = (Keyed<Vec<Lamp>>, Keyed<Colors>);

const POSTS: TileStage<Source, Input, Vec<Batch>> = TileStage {
    name: "Drawing lamps",
    version: 1,
    tiles: |(lamps, _)| lamps.keys().copied().collect(),
    gather: |(lamps, colors), tile| (lamps[&tile].clone(), colors.clone()),
    compute: |(lamps, colors)| batches(lamps, colors),
    touched: |old, new| (old.1 == new.1).then(|| differing(&old.0, &new.0)),
};

pub fn posts(document: &Document, pass: &mut Pass, world: &mut World) {
    let Some(lamps) = world.channels.get::<Corrected<Lamp>>() else { return };
    let rules = document.records::<LampRule>().map(|(id, rule)| (Some(id.clone()), rule.kelvin));
    let colors =
        Keyed::new(rules.chain([(None, document.settings::<LampSettings>().kelvin)]).collect());
    let drawing = Drawing::Tiles(pass.run_tiles(&POSTS, &(lamps.tiles.clone(), colors)));
    world.channels.publish(drawing);
}

fn batches(lamps: &[Lamp], colors: &Colors) -> Vec<Batch> {
    let (mut steel, mut lanterns) = (Vec::new(), Vec::new());
    let mut rod = |from: Vec3, to: Vec3, width_m: f32| {
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        steel.push(Instance::at(Affine3A::from_scale_rotation_translation(
            vec3(width_m, from.distance(to), width_m),
            turn,
            from,
        )));
    };
    for lamp in lamps {
        let (foot, light) = (lamp.position.as_vec3(), lamp.light_position().as_vec3());
        let shoulder = foot.with_y(light.y - 0.25 * lamp.arm_m() as f32);
        if lamp.mount == Mount::Pole {
            rod(foot, shoulder, 0.22);
        }
        if lamp.arm_m() > 0.0 {
            rod(shoulder, light, 0.13);
        }
        let kelvin = colors
            .iter()
            .find(|(rule, _)| *rule == lamp.rule)
            .or(colors.last())
            .map_or(0.0, |(_, kelvin)| *kelvin);
        let mut lantern = Instance::at(Affine3A::from_translation(light));
        lantern.glow = kelvin_to_rgb(kelvin) * LANTERN_CD_PER_M2;
        lanterns.push(lantern);
    }
    vec![
        Batch::new(STEEL.clone(), steel).detail(0.25),
        Batch::new(LANTERN.clone(), lanterns).detail(0.7),
    ]
}

pub fn lights(snapshot: Snapshot, scene: &mut Scene) {
    let Some(lamps) = snapshot.channel::<Corrected<Lamp>>().filter(|_| scene.sky.night > 0.0)
    else {
        return;
    };
    scene.lights.extend(lamps.iter().map(|lamp| {
        let (lumens, kelvin) = lamp.light(snapshot.document);
        Light::street(lamp.light_position().as_vec3(), lumens as f32, kelvin_to_rgb(kelvin))
    }));
}
