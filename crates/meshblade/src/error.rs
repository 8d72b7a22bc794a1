use std::fmt;

use crate::attribute::Attribute;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Error {
    /// A vertex holds a NaN, an infinity, or a value that its attribute does not allow.
    #[non_exhaustive]
    BadValue { attribute: Attribute, vertex: usize, value: f32 },
    /// An attribute has `found` numbers where the mesh needs `expected`.
    #[non_exhaustive]
    WrongLength { attribute: Attribute, expected: usize, found: usize },
    /// The index at place `at` names a vertex that does not exist.
    #[non_exhaustive]
    IndexOutOfRange { at: usize, index: u32, vertices: usize },
    /// The number of indices (or of vertices, with no indices) is not a multiple of three.
    #[non_exhaustive]
    PartialTriangle { corners: usize },
    /// The submeshes' triangle counts add up to `found`, and the mesh has `expected`.
    #[non_exhaustive]
    WrongSubmeshes { expected: usize, found: usize },
    /// The mesh has no triangle.
    NoTriangles,
    /// There is more of `what` than a mesh can hold.
    #[non_exhaustive]
    TooMany { what: &'static str, limit: usize },
    /// The mesh has no such attribute.
    MissingAttribute(Attribute),
    /// An output buffer has `found` elements and needs `needed`.
    #[non_exhaustive]
    BufferTooShort { needed: usize, found: usize },
    /// A ray, plane, blade, camera, transform, pose or option makes no sense.
    #[non_exhaustive]
    Invalid { what: &'static str, why: &'static str },
    /// A tool's mesh is not closed. This edge, given by its two ends, has no triangle to match it on its other side.
    #[non_exhaustive]
    OpenTool { edge: [[f64; 3]; 2] },
    /// The object was removed or cut.
    StaleObject,
    /// A step could need this many more `bytes`, which the allocator refused. Every mesh is as it was.
    #[non_exhaustive]
    OutOfMemory { bytes: usize },
}

/// The result of a call that checks its input.
pub type Result<T> = std::result::Result<T, Error>;

#[inline]
pub(crate) fn require(holds: bool, what: &'static str, why: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, why }) }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadValue { attribute, vertex, value } if value.is_finite() => {
                write!(f, "the {attribute} of vertex {vertex} holds {value:e}, which is out of range")
            }
            Self::BadValue { attribute, vertex, value } => {
                write!(f, "the {attribute} of vertex {vertex} holds {value}")
            }
            Self::WrongLength { attribute, expected, found } => {
                write!(f, "the {attribute} array has {found} numbers, and the mesh needs {expected}")
            }
            Self::IndexOutOfRange { at, index, vertices } => {
                write!(f, "index {at} names vertex {index}, and there are only {vertices} vertices")
            }
            Self::PartialTriangle { corners } => write!(f, "{corners} corners do not make whole triangles"),
            Self::WrongSubmeshes { expected, found } => {
                write!(f, "the submeshes hold {found} triangles, and the mesh has {expected}")
            }
            Self::NoTriangles => write!(f, "the mesh has no triangles"),
            Self::TooMany { what, limit } => write!(f, "there are more than {limit} {what}"),
            Self::MissingAttribute(attribute) => write!(f, "the mesh has no {attribute}"),
            Self::BufferTooShort { needed, found } => write!(f, "the buffer has {found} elements and needs {needed}"),
            Self::Invalid { what, why } => write!(f, "invalid {what}: {why}"),
            Self::OpenTool { edge } => {
                let [from, to] = edge.map(|end| end.map(|x| x as f32));
                write!(f, "a tool must be closed, and this is open or flipped at the edge from {from:?} to {to:?}")
            }
            Self::StaleObject => write!(f, "the object was removed or cut"),
            Self::OutOfMemory { bytes } => write!(f, "could not get {} kB more: out of memory", bytes / 1000),
        }
    }
}

impl std::error::Error for Error {}
