use egui::{Color32, ColorImage, Rect, TextureHandle, Ui, pos2};
use limelight_derive::{Key, Scheduler};
use limelight_world::Texture;

type Job = Box<dyn Fn() -> Texture + Send>;

/// A picture that is drawn on a thread of its own. The last one shows until the next is ready.
#[derive(Default)]
pub struct Easel {
    painter: Option<Scheduler<Job, ColorImage>>,
    asked: Option<Key>,
    texture: Option<TextureHandle>,
}

impl Easel {
    /// `paint` is called when `key` changes, and gives sRGB with straight alpha.
    pub fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        key: Key,
        paint: impl Fn() -> Texture + Send + 'static,
    ) {
        if let Some(image) = self.painter.as_ref().and_then(Scheduler::take) {
            self.texture =
                Some(ui.ctx().load_texture("easel", image, egui::TextureOptions::LINEAR));
        }
        if ui.is_rect_visible(rect) && self.asked.replace(key) != Some(key) {
            let ctx = ui.ctx().clone();
            let work = |job: &Job| {
                let own = job();
                let size = own.size.map(|side| side as usize);
                (ColorImage::from_rgba_unmultiplied(size, own.bytes().as_flattened()), true)
            };
            let start = || Scheduler::spawn(work, move || ctx.request_repaint());
            self.painter.get_or_insert_with(start).request(Box::new(paint));
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let image = |own: &TextureHandle| egui::Shape::image(own.id(), rect, whole, Color32::WHITE);
        ui.painter().extend(self.texture.as_ref().map(image));
    }
}
