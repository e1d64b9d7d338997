use std::any::Any;
use std::sync::Arc;

/// Results by type, in the order they were published. Plugins meet here.
#[derive(Clone, Default)]
pub struct Channels(Vec<Arc<dyn Any + Send + Sync>>);

impl Channels {
    pub fn publish<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.push(Arc::new(value));
    }

    pub fn without<T: Any>(&self) -> Self {
        Self(self.0.iter().filter(|value| !value.is::<T>()).cloned().collect())
    }

    /// For a type with one publisher.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.all().next()
    }

    pub fn all<T: Any>(&self) -> impl Iterator<Item = &T> {
        self.0.iter().filter_map(|value| value.downcast_ref())
    }
}
