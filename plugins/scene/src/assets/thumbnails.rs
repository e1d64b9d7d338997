//! Small pictures of assets, drawn on a thread with a graphics device of its own.

use std::collections::HashMap;
use std::sync::mpsc;

use egui::{Color32, ColorImage, TextureHandle};
use glam::{UVec2, Vec3};
use limelight_derive::{Key, Keyed};
use limelight_viewport::{Band, Gpu, Output, Quality, Renderer, Scene, Sky};
use limelight_world::library::{Asset, Shape};
use limelight_world::{Camera, Texels, Texture};

const SIDE: usize = 128;

pub enum Subject {
    Object(Keyed<Asset>),
    Picture(Keyed<Texture>),
}

type Worker = (mpsc::Sender<(String, Subject)>, mpsc::Receiver<(String, ColorImage)>);

#[derive(Default)]
pub struct Thumbnails {
    /// By path: the key of the contents last asked for, and the newest picture.
    pictures: HashMap<String, (Key, Option<TextureHandle>)>,
    worker: Option<Worker>,
}

impl Thumbnails {
    /// The old picture stays until the new one is ready. With no adapter, objects have none.
    pub fn get(
        &mut self,
        ctx: &egui::Context,
        path: &str,
        subject: Subject,
    ) -> Option<egui::TextureId> {
        let (jobs, results) = self.worker.get_or_insert_with(|| start(ctx.clone()));
        for (path, image) in results.try_iter() {
            let picture = ctx.load_texture(&path, image, egui::TextureOptions::LINEAR);
            self.pictures.entry(path).or_default().1 = Some(picture);
        }
        let key = match &subject {
            Subject::Object(asset) => asset.key(),
            Subject::Picture(texture) => texture.key(),
        };
        let (asked, picture) = self.pictures.entry(path.to_owned()).or_default();
        // While a slider is dragged, each step would queue another picture.
        if *asked != key && !ctx.input(|input| input.pointer.any_down()) {
            *asked = key;
            let _ = jobs.send((path.to_owned(), subject));
        }
        picture.as_ref().map(TextureHandle::id)
    }
}

fn start(ctx: egui::Context) -> Worker {
    let ((jobs, inbox), (outbox, results)) =
        (mpsc::channel::<(String, Subject)>(), mpsc::channel());
    std::thread::spawn(move || {
        let mut renderer = None;
        for (path, subject) in inbox {
            let image = match subject {
                Subject::Picture(texture) => Some(shrink(&texture)),
                Subject::Object(asset) if asset.bounds.is_empty() => None,
                Subject::Object(asset) => {
                    let renderer =
                        renderer.get_or_insert_with(|| Gpu::headless().map(Renderer::new));
                    renderer.as_mut().ok().and_then(|renderer| draw(renderer, &asset))
                }
            };
            if image.is_some_and(|image| outbox.send((path, image)).is_err()) {
                return;
            }
            ctx.request_repaint();
        }
    });
    (jobs, results)
}

/// In the sun, before a dark backdrop, at one size whatever its own.
fn draw(renderer: &mut Renderer, asset: &Asset) -> Option<ColorImage> {
    let fit = glam::Affine3A::from_scale(Vec3::splat(4.0 / asset.bounds.size().length().max(1e-6)));
    let camera = Camera { fov_deg: 25.0, ..Camera::looking(Vec3::new(1.0, 0.8, 1.5), Vec3::ZERO) };
    let mut scene = Scene::new(camera.framing(asset.bounds.placed(fit), 1.0));
    let backdrop = Vec3::splat(1500.0);
    scene.sky =
        Sky { sun_direction_deg: 285.0, zenith: backdrop * 6.0, horizon: backdrop, ..Sky::NOON };
    scene.ground_srgb = None;
    scene.batches = Shape::batches(asset.contents(None).0.iter().map(|shape| shape.placed(fit)));
    let mut pixels = Vec::new();
    let mut keep = |band: Band| {
        if let Band::Display(rows) = band {
            pixels
                .extend(rows.iter().map(|&[red, green, blue]| Color32::from_rgb(red, green, blue)));
        }
        true
    };
    renderer
        .capture(&scene, UVec2::splat(SIDE as u32), Quality::Low, Output::Display, &mut keep)
        .ok()?;
    Some(ColorImage::new([SIDE; 2], pixels))
}

fn shrink(texture: &Texture) -> ColorImage {
    let [width, height] = texture.size.map(|side| side as usize);
    let pixel = |index: usize| {
        let texel = index / SIDE * height / SIDE * width + index % SIDE * width / SIDE;
        match &texture.texels {
            Texels::Bytes(texels) => {
                let [red, green, blue, alpha] = texels[texel];
                Color32::from_rgba_unmultiplied(red, green, blue, alpha)
            }
            Texels::Floats(texels) => {
                egui::Rgba::from_rgb(texels[texel][0], texels[texel][1], texels[texel][2]).into()
            }
        }
    };
    ColorImage::new([SIDE; 2], (0..SIDE * SIDE).map(pixel).collect())
}
