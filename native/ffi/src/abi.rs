//! The types that cross the boundary. `dotnet-shim/Interop/Abi.cs` mirrors them.

/// Raised whenever a type here, or the encoding of a value, changes.
pub const ABI_VERSION: u32 = 1;

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    /// From a callback: the reply holds a message and the exception.
    /// From a command: the error has been delivered through `Throw`.
    Failed,
    Cancelled,
    /// A panic that could not even be reported.
    Broken,
}

/// What a callback is asked to do: one for each method of the `Host` trait or kind of record.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    /// Gives the session, which calls from nested PowerShell code name as their parent.
    Begin,
    /// Gives the error that ends the command once it has returned.
    Throw,
    WriteOutput,
    WriteInformation,
    WriteVerbose,
    WriteWarning,
    WriteError,
    WriteRelayed,
    WriteScriptError,
    WriteProgress,
    Invoke,
    Open,
    Members,
    TextOf,
    IsTrue,
    Pin,
    Dispose,
    GetVariable,
    SetVariable,
    RemoveVariable,
    GetEnvironment,
    GetEnvironmentVariable,
    SetEnvironmentVariable,
    ResolvePath,
    TemporaryDirectory,
    SetExitCode,
    StartWorker,
    ReadWorker,
}

/// The first value of an `Invoke` request.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ScriptKind {
    Source,
    Block,
    File,
    Private,
}

/// The first value of the reply to `Open`.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ContentsKind {
    Scalar,
    Bytes,
    ScriptBlock,
    List,
    Dictionary,
    Properties,
}

/// The byte that begins an encoded value. Numbers are little-endian; counts, and the lengths of
/// UTF-8 texts, are 7-bit varints.
#[repr(u8)]
#[derive(Clone, Copy, Debug)]
pub enum Tag {
    Null,
    False,
    True,
    Int,
    Long,
    /// Its digits, as text.
    Big,
    /// Its digits, as text.
    Decimal,
    Double,
    /// How a file spells a number, or a word such as `no` without quotes; then that value.
    Written,
    String,
    /// A count, then the items.
    List,
    /// A count, then a text and a value for each entry.
    Hashtable,
    OrderedDictionary,
    CustomObject,
    /// The name of a result class, then as `Hashtable`.
    Class,
    /// Three values: the user name or null, the plain text, and the object or null.
    Secret,
    /// 64 bits. Rust owns a handle that it receives, and only lends one that it sends.
    Handle,
}

/// Encoded values, borrowed for one call. `data` may be null when `length` is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    pub data: *const u8,
    pub length: usize,
}

impl Bytes {
    pub(crate) fn lend(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), length: bytes.len() }
    }

    /// # Safety
    /// Unless it is null, `data` must point to `length` bytes that outlive `'a`.
    pub(crate) unsafe fn as_slice<'a>(self) -> &'a [u8] {
        if self.data.is_null() {
            return &[];
        }
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.data, self.length) }
    }
}
