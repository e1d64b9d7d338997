//! The list of transforms that places a node.

use glam::{Mat3, Mat4, Vec3};

use super::xml::Element;
use crate::Result;
use crate::limits::Budget;

#[derive(Clone)]
pub struct Step<'a> {
    pub tag: &'a str,
    pub sid: Option<&'a str>,
    /// As many as its tag needs.
    pub values: Vec<f32>,
}

pub fn steps<'a>(node: Element<'a>, budget: &Budget) -> Result<Vec<Step<'a>>> {
    let step = |element: Element<'a>| {
        let (tag, sid) = (element.tag(), element.attribute("sid"));
        let count = match tag {
            "translate" | "scale" => 3,
            "rotate" => 4,
            "skew" => 7,
            "lookat" => 9,
            "matrix" => 16,
            _ => return None,
        };
        Some(element.floats(count, budget).map(|values| Step { tag, sid, values }))
    };
    node.children().filter_map(step).collect()
}

pub fn product(steps: &[Step]) -> Mat4 {
    steps.iter().map(Step::matrix).product()
}

pub fn matrix_of_rows(values: &[f32]) -> Mat4 {
    Mat4::from_cols_slice(values).transpose()
}

impl Step<'_> {
    fn matrix(&self) -> Mat4 {
        let vector = |at: usize| Vec3::from_slice(&self.values[at..]);
        match self.tag {
            "translate" => Mat4::from_translation(vector(0)),
            "scale" => Mat4::from_diagonal(vector(0).extend(1.0)),
            "rotate" => vector(0).try_normalize().map_or(Mat4::IDENTITY, |axis| {
                Mat4::from_axis_angle(axis, self.values[3].to_radians())
            }),
            "lookat" => {
                let back = (vector(0) - vector(3)).normalize_or(Vec3::Z);
                let right = vector(6).cross(back).normalize_or(back.any_orthonormal_vector());
                let turn = Mat4::from_mat3(Mat3::from_cols(right, back.cross(right), back));
                Mat4::from_translation(vector(0)) * turn
            }
            "skew" => {
                let (tilted, along) =
                    (vector(1).normalize_or_zero(), vector(4).normalize_or_zero());
                let shift = along * self.values[0].to_radians().tan();
                let [x, y, z] = Vec3::AXES.map(|axis| axis + shift * axis.dot(tilted));
                Mat4::from_mat3(Mat3::from_cols(x, y, z))
            }
            _ => matrix_of_rows(&self.values),
        }
    }
}
