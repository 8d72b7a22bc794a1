//! Errors, and the wall that stops panics.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type MeshbladeStatus = i32;

pub const MESHBLADE_OK: MeshbladeStatus = 0;
/// A value makes no sense, or a call is out of order.
pub const MESHBLADE_INVALID: MeshbladeStatus = 1;
pub const MESHBLADE_NULL_POINTER: MeshbladeStatus = 2;
/// A handle or an object is gone, or never was.
pub const MESHBLADE_STALE_HANDLE: MeshbladeStatus = 3;
pub const MESHBLADE_SHORT_BUFFER: MeshbladeStatus = 4;
/// A fault in the library. Release the handles that the call was given.
pub const MESHBLADE_INTERNAL: MeshbladeStatus = 5;
/// Every mesh and scene is as it was, and every handle still works.
pub const MESHBLADE_OUT_OF_MEMORY: MeshbladeStatus = 6;

pub(crate) struct Failure(pub MeshbladeStatus, pub String);

pub(crate) type Step<T = ()> = Result<T, Failure>;

impl From<meshblade::Error> for Failure {
    fn from(error: meshblade::Error) -> Self {
        let status = match error {
            meshblade::Error::StaleObject => MESHBLADE_STALE_HANDLE,
            meshblade::Error::BufferTooShort { .. } => MESHBLADE_SHORT_BUFFER,
            meshblade::Error::OutOfMemory { .. } => MESHBLADE_OUT_OF_MEMORY,
            _ => MESHBLADE_INVALID,
        };
        Self(status, error.to_string())
    }
}

pub(crate) fn invalid(why: impl Into<String>) -> Failure {
    Failure(MESHBLADE_INVALID, why.into())
}

/// Makes an empty vector able to hold `len` values.
pub(crate) fn reserve<T>(vector: &mut Vec<T>, len: usize) -> Step {
    let refused = |_| Failure(MESHBLADE_OUT_OF_MEMORY, "could not copy a stream: out of memory".into());
    vector.try_reserve_exact(len).map_err(refused)
}

/// The choice that a constant stands for.
pub(crate) fn choose<T: Copy>(choices: &[T], value: u32, name: &str) -> Step<T> {
    choices.get(value as usize).copied().ok_or_else(|| invalid(format!("{value} is not a known {name}")))
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

pub(crate) fn guard(work: impl FnOnce() -> Step) -> MeshbladeStatus {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(MESHBLADE_INTERNAL, format!("internal error: {}", text.unwrap_or("unknown"))))
    });
    let Err(Failure(status, message)) = outcome else { return MESHBLADE_OK };
    _ = MESSAGE.try_with(|last| last.replace(CString::new(message).unwrap_or_default()));
    status
}

/// Why this thread's last failed call failed, in UTF-8. Never null, and valid until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn meshblade_last_error() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
