use glam::{Mat3, Mat4, Quat, Vec3};
use limelight_world::model::Node;

/// Exporters round matrices to as few as four digits, which is not shear.
const LEAST_SHEAR: f32 = 2e-3;

/// A matrix in the parts that a node has.
#[derive(Clone, Copy)]
pub struct Placement {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub lost_shear: bool,
}

impl Placement {
    /// Unlike glam's decomposition, it copes with a scale of zero.
    pub fn of(matrix: Mat4) -> Self {
        let linear = Mat3::from_mat4(matrix);
        let axes = [linear.x_axis, linear.y_axis, linear.z_axis];
        let mirror = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = Vec3::from(axes.map(Vec3::length)) * Vec3::new(mirror, 1.0, 1.0);
        let [x, y, z] = [axes[0] * mirror, axes[1], axes[2]].map(Vec3::normalize_or_zero);
        let right = x.normalize_or(y.cross(z).normalize_or(Vec3::X));
        let spare_up = z.cross(right).normalize_or(right.any_orthonormal_vector());
        let up = y.reject_from_normalized(right).normalize_or(spare_up);
        Self {
            translation: matrix.w_axis.truncate(),
            rotation: Quat::from_mat3(&Mat3::from_cols(right, up, right.cross(up))).normalize(),
            scale,
            lost_shear: [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cos| cos.abs() > LEAST_SHEAR),
        }
    }

    pub fn node(self) -> Node {
        let Self { translation, rotation, scale, .. } = self;
        Node { translation, rotation, scale, ..Node::default() }
    }
}
