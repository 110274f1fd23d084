//! The runner's resource modules, and how they get to a target.

mod catalogue;
mod closure;
mod parcel;
mod shipping;

pub use catalogue::Catalogue;
pub use shipping::Shipment;
pub(crate) use shipping::Shipper;

/// `Get-Module` would take anything else for a path or a pattern.
pub fn is_module_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c))
}
