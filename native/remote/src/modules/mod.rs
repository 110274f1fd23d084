//! The runner's resource modules, and how they get to a target.

mod catalogue;
mod closure;
mod contents;
mod parcel;
mod shipping;

pub use catalogue::Catalogue;
pub(crate) use parcel::PIECE_BYTES;
pub use shipping::Shipment;
pub(crate) use shipping::Shipper;
