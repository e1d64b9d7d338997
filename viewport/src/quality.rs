#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quality {
    /// For a slow adapter while the view moves.
    Draft,
    Low,
    Medium,
    High,
}

impl Quality {
    pub const ALL: [Self; 4] = [Self::Draft, Self::Low, Self::Medium, Self::High];

    pub fn title(self) -> &'static str {
        match self {
            Self::Draft => "Draft",
            Self::Low => "Low",
            Self::Medium => "Medium",
            Self::High => "High",
        }
    }

    /// For a still picture.
    pub fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            wgpu::DeviceType::Cpu => Self::Low,
            wgpu::DeviceType::DiscreteGpu if info.backend != wgpu::Backend::Gl => Self::High,
            _ => Self::Medium,
        }
    }

    pub(crate) fn samples(self) -> u32 {
        if self == Self::Draft { 1 } else { 4 }
    }
}
