//! A file or folder of a repository, known by its content.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use pipeline_model::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{OnPath, failed};

const CHUNK_BYTES: u64 = 256 << 10;

/// The longest text that a difference or a state shows.
pub(crate) const LONGEST_SHOWN: u64 = 256 * 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    File(Blob),
    Folder(BTreeMap<String, Source>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    File,
    Folder,
}

/// The content of a file. A long one is streamed, and never held.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blob {
    pub sha256: String,
    pub size: u64,
    /// Where this machine has it.
    #[serde(skip)]
    pub path: PathBuf,
}

/// Asked between chunks whether to go on.
type Watch<'a> = &'a dyn Fn() -> Result<()>;

/// Gets a file's bytes, a chunk at a time.
pub type Take<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Where the bytes of a source's files come from.
pub trait Supply {
    /// Fails unless `take` has had the very bytes that were hashed.
    fn deliver(&self, blob: &Blob, take: Take<'_>) -> Result<()>;
}

/// The supply of the machine that has the source.
pub struct AtHand;

impl Supply for AtHand {
    fn deliver(&self, blob: &Blob, take: Take<'_>) -> Result<()> {
        let file = File::open(&blob.path).trying_to("read the source", &blob.path)?;
        if Blob::stream(file, &blob.path, take)? == *blob {
            return Ok(());
        }
        let path = blob.path.display();
        Err(failed(format!(
            "The source '{path}' has changed since it was compiled. Compile again."
        )))
    }
}

impl Source {
    pub fn kind(&self) -> SourceKind {
        match self {
            Self::File(_) => SourceKind::File,
            Self::Folder(_) => SourceKind::Folder,
        }
    }

    /// Each file at any depth, with its path from `own`, which stands for the source itself.
    pub fn files(&self, own: &str) -> Vec<(String, &Blob)> {
        match self {
            Self::File(blob) => vec![(own.to_owned(), blob)],
            Self::Folder(entries) => {
                entries.iter().flat_map(|(name, it)| it.files(&format!("{own}/{name}"))).collect()
            }
        }
    }

    /// Its files in the order in which a Set copies them.
    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        self.files("").into_iter().map(|(_, blob)| blob)
    }
}

impl Blob {
    /// That of all which `content` gives. It comes from `path`.
    pub fn of(content: impl Read, path: &Path, watch: Watch<'_>) -> Result<Self> {
        Self::stream(content, path, &mut |_| watch())
    }

    /// Fails unless the bytes are still the ones that were hashed.
    pub fn copy_to(&self, destination: &mut dyn Write, watch: Watch<'_>) -> Result<()> {
        AtHand.deliver(self, &mut |chunk| {
            watch()?;
            destination.write_all(chunk).trying_to("write a copy of", &self.path)
        })
    }

    /// `None` when it is long, or no text.
    pub fn text(&self) -> Result<Option<String>> {
        if self.size > LONGEST_SHOWN {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes, &|| Ok(()))?;
        Ok(as_text(bytes))
    }

    fn stream(mut content: impl Read, path: &Path, take: Take<'_>) -> Result<Self> {
        let (mut hasher, mut size, mut chunk) = (Sha256::new(), 0, Vec::new());
        while content.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk).trying_to("read", path)?
            > 0
        {
            take(&chunk)?;
            hasher.update(&chunk);
            size += chunk.len() as u64;
            chunk.clear();
        }
        Ok(Self { sha256: format!("{:x}", hasher.finalize()), size, path: path.to_owned() })
    }
}

pub(crate) fn as_text(bytes: Vec<u8>) -> Option<String> {
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        self.sha256 == other.sha256
    }
}

impl fmt::Display for Blob {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{} bytes, SHA-256 {:.16}", self.size, self.sha256)
    }
}
