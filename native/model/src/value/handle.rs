use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// A PowerShell object that stays in PowerShell. Only the host that made it can look inside, and
/// the object is released when the last clone is dropped.
#[derive(Clone)]
pub struct Handle(Arc<dyn Any + Send + Sync>);

impl Handle {
    pub fn new(token: impl Any + Send + Sync) -> Self {
        Self(Arc::new(token))
    }

    pub fn token<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Handle")
    }
}
