//! Sending modules to the cache on a target.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::DeflateEncoder;
use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Host, Result, Text, Value, map};
use pipeline_plan::ModuleSettings;
use pipeline_protocol::PROGRAM;

use super::Catalogue;
use super::closure::closure;
use super::parcel::{PIECE_BYTES, Parcel, Piece, changed};
use crate::channel::Channel;

const SAVE: &str = "Remote/Save-ModulePart";

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// About what a piece costs in a request besides its content.
const PIECE_OVERHEAD: usize = 1024;

/// Reads each of the runner's modules once, however many targets need it.
#[derive(Default)]
pub(crate) struct Shipper {
    catalogue: Catalogue,
    parcels: RefCell<HashMap<Caseless<Text>, Rc<[Parcel]>>>,
}

/// A module that a target now has, exactly as the runner has it.
#[derive(Clone, Debug)]
pub struct Shipment {
    here: PathBuf,
    there: String,
}

impl Shipment {
    fn of(parcel: &Parcel, cache: &str) -> Self {
        Self {
            here: parcel.folder.clone(),
            there: format!("{cache}/{}/{}", parcel.hash, parcel.name),
        }
    }

    /// Where the target has one of the module's files.
    pub fn locate(&self, path: &str) -> Result<Text> {
        let within = Path::new(path).strip_prefix(&self.here).map_err(|_| changed(&self.here))?;
        let parts: Vec<_> = within.iter().map(|part| part.to_string_lossy()).collect();
        Ok(format!("{}/{}", self.there, parts.join("/")).into())
    }
}

impl Shipper {
    pub(crate) fn new(catalogue: Catalogue) -> Self {
        Self { catalogue, parcels: RefCell::default() }
    }

    /// Gives the target the module and those that it requires. `None` when the runner has no such module.
    pub(crate) fn ship(
        &self,
        host: &dyn Host,
        channel: &Channel,
        settings: &ModuleSettings,
        name: &str,
    ) -> Result<Option<Shipment>> {
        let parcels = self.parcels(host, settings, name)?;
        let Some(module) = parcels.first() else { return Ok(None) };
        let cache = deliver(host, channel, &parcels).map_err(|error| not_shipped(name, error))?;
        Ok(Some(Shipment::of(module, &cache)))
    }

    /// Gives the target one of this module's own programs, and returns where it has it.
    pub(crate) fn ship_program(
        &self,
        host: &dyn Host,
        channel: &Channel,
        program: &Path,
    ) -> Result<Text> {
        let (name, folder) = (PROGRAM, program.parent().unwrap_or(program));
        let key = Caseless(folder.to_string_lossy().as_ref().into());
        let pack = || Ok([Parcel::new(name.into(), VERSION.into(), folder.to_owned())?].into());
        let parcels = self.remembered(key, pack)?;
        let cache = deliver(host, channel, &parcels).map_err(|error| not_shipped(name, error))?;
        Shipment::of(&parcels[0], &cache).locate(&program.to_string_lossy())
    }

    fn parcels(
        &self,
        host: &dyn Host,
        settings: &ModuleSettings,
        name: &str,
    ) -> Result<Rc<[Parcel]>> {
        self.remembered(Caseless(name.into()), || {
            let modules = closure(host, &self.catalogue, settings, name)?.into_iter();
            modules.map(|it| Parcel::new(it.name, it.version, it.folder)).collect()
        })
    }

    fn remembered(
        &self,
        key: Caseless<Text>,
        pack: impl FnOnce() -> Result<Rc<[Parcel]>>,
    ) -> Result<Rc<[Parcel]>> {
        if let Some(known) = self.parcels.borrow().get(&key) {
            return Ok(known.clone());
        }
        let parcels = pack()?;
        self.parcels.borrow_mut().insert(key, parcels.clone());
        Ok(parcels)
    }
}

/// Sends those that the target lacks, and returns the path of its cache.
fn deliver(host: &dyn Host, channel: &Channel, parcels: &[Parcel]) -> Result<Text> {
    let hashes: Value = parcels.iter().map(|parcel| parcel.hash.clone()).collect();
    let answer = channel.run(host, "Remote/Open-ModuleCache", map! { "Hashes" => hashes }, None)?;
    let [cache, missing] =
        host.members_of(&answer, ["Cache", "Missing"])?.map(Option::unwrap_or_default);
    let (cache, missing) = (host.text_of(&cache)?, host.copy_collections(&missing)?);
    for parcel in
        parcels.iter().filter(|parcel| missing.items().contains(&parcel.hash.clone().into()))
    {
        host.info(&format!(
            "Shipping module [{}] {} to [{}].",
            parcel.name,
            parcel.version,
            channel.name()
        ));
        send(host, channel, &cache, parcel)?;
    }
    Ok(cache)
}

fn send(host: &dyn Host, channel: &Channel, cache: &str, parcel: &Parcel) -> Result<()> {
    let mut is_first = true;
    let mut save = |pieces: Vec<Value>, is_last: bool| {
        let parameters = map! {
            "Cache" => cache,
            "Hash" => parcel.hash.clone(),
            "Session" => channel.id().clone(),
            "Pieces" => pieces,
            "IsFirst" => std::mem::take(&mut is_first),
            "IsLast" => is_last,
        };
        channel.run(host, SAVE, parameters, None).map(drop)
    };
    let (mut pieces, mut weight) = (Vec::new(), 0);
    let unpacked = parcel.unpack(|piece| {
        weight += piece.content.len() + PIECE_OVERHEAD;
        pieces.push(pack(&piece));
        if weight < PIECE_BYTES {
            return Ok(());
        }
        weight = 0;
        save(std::mem::take(&mut pieces), false)
    });
    unpacked.and_then(|()| save(pieces, true)).inspect_err(|_| discard(host, channel, cache))
}

/// Removes what has arrived of a module that cannot be finished, which may be what fills the disk.
fn discard(host: &dyn Host, channel: &Channel, cache: &str) {
    let parameters =
        map! { "Cache" => cache, "Session" => channel.id().clone(), "IsFirst" => true };
    // Where the connection is gone, a later run does it.
    _ = channel.run(host, SAVE, parameters, None);
}

fn pack(piece: &Piece<'_>) -> Value {
    let mut packed = Vec::new();
    DeflateEncoder::new(piece.content, Compression::fast())
        .read_to_end(&mut packed)
        .expect("memory can be read");
    let fields = map! {
        "Path" => piece.path,
        "Content" => BASE64_STANDARD.encode(packed),
        "IsNew" => piece.is_new,
        "IsExecutable" => piece.is_executable,
    };
    fields.into()
}

fn not_shipped(name: &str, mut error: Diagnostic) -> Diagnostic {
    if !error.is_cancellation() {
        error.message = format!("Module [{name}] could not be shipped: {error}");
    }
    error
}
