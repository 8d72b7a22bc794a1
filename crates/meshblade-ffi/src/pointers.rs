//! Every access to a caller's memory.
//!
//! The contract, which the header states: a pointer is null, or is valid during the call for as much as its count or
//! its struct's `size` says, and what is written is not used elsewhere meanwhile. Null and alignment are checked here.

use meshblade::Transform;

use crate::status::{Failure, MESHBLADE_NULL_POINTER, MESHBLADE_SHORT_BUFFER, Step, invalid};

/// Structs are refused beyond this size, which catches most that were never set.
const LARGEST_STRUCT: usize = 4096;

/// A struct that starts with its size as a `u32`, and for which any bytes are a value.
pub trait Growing: Copy {
    /// Its size in the first release that had it.
    const FIRST_SIZE: usize;
}

/// Names a struct's last field in the first release that had it, and stays as it is when fields are added.
/// A struct must not end in padding, on any platform, or an older caller's would be read as a later field.
macro_rules! growing {
    ($name:ty, $field:ident: $kind:ty) => {
        impl $crate::pointers::Growing for $name {
            const FIRST_SIZE: usize = std::mem::offset_of!($name, $field) + size_of::<$kind>();
        }
        const _: () = assert!(<$name as $crate::pointers::Growing>::FIRST_SIZE.is_multiple_of(align_of::<$name>()));
    };
}
pub(crate) use growing;

fn check<T>(pointer: *const T, count: usize, name: &str) -> Step {
    if pointer.is_null() {
        Err(Failure(MESHBLADE_NULL_POINTER, format!("`{name}` is null")))
    } else if !pointer.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        Err(invalid(format!("`{name}` is not aligned, or is too long")))
    } else {
        Ok(())
    }
}

pub fn room(needed: usize, found: usize, name: &str) -> Step {
    let short = || Failure(MESHBLADE_SHORT_BUFFER, format!("`{name}` has room for {found}, and needs {needed}"));
    if found < needed { Err(short()) } else { Ok(()) }
}

/// It may be null if it is empty.
pub unsafe fn slice<'a, T>(pointer: *const T, count: usize, name: &str) -> Step<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, count, name)?;
    // SAFETY: checked above, and valid for `count` by the contract.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub unsafe fn slice_mut<'a, T>(pointer: *mut T, count: usize, name: &str) -> Step<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(pointer, count, name)?;
    // SAFETY: checked above, and valid for `count` and ours alone by the contract.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) })
}

pub unsafe fn place<'a, T>(pointer: *mut T, name: &str) -> Step<&'a mut T> {
    Ok(&mut slice_mut(pointer, 1, name)?[0])
}

/// The size that the caller's struct has.
pub unsafe fn size_in<T: Growing>(pointer: *const T, name: &str) -> Step<usize> {
    let size = slice(pointer.cast::<u32>(), 1, name)?[0] as usize;
    let wrong = || invalid(format!("`{name}` has a `size` of {size}; set it to the struct's sizeof"));
    Some(size).filter(|size| (T::FIRST_SIZE..=LARGEST_STRUCT).contains(size)).ok_or_else(wrong)
}

pub fn zeroed<T: Growing>() -> T {
    // SAFETY: any bytes are a value of a `Growing` struct.
    unsafe { std::mem::zeroed() }
}

/// Fields that an older caller lacks are zero. Those of a newer one must be, since they would be ignored.
pub unsafe fn read<T: Growing>(pointer: *const T, name: &str) -> Step<T> {
    let (size, mut value) = (size_in(pointer, name)?, zeroed::<T>());
    let (known, from) = (size.min(size_of::<T>()), pointer.cast::<u8>());
    if slice(from.wrapping_add(known), size - known, name)?.iter().any(|byte| *byte != 0) {
        return Err(invalid(format!("`{name}` sets fields that this older library does not have")));
    }
    // SAFETY: both have `known` bytes, and any bytes are a value.
    unsafe { from.copy_to_nonoverlapping((&raw mut value).cast(), known) };
    Ok(value)
}

/// Null is all defaults.
pub unsafe fn read_or_default<T: Growing>(pointer: *const T, name: &str) -> Step<T> {
    if pointer.is_null() { Ok(zeroed()) } else { read(pointer, name) }
}

/// Writes the fields that the caller's struct has, and leaves its `size`.
pub unsafe fn write<T: Growing>(pointer: *mut T, value: T, name: &str) -> Step {
    write_sized(pointer, size_in(pointer, name)?, value);
    Ok(())
}

/// `size` has been checked.
pub unsafe fn write_sized<T: Growing>(pointer: *mut T, size: usize, value: T) {
    let (known, to) = (size.min(size_of::<T>()), pointer.cast::<u8>());
    // SAFETY: the caller's struct has `size` bytes by the contract, and `value` has `known`.
    unsafe {
        to.copy_from_nonoverlapping((&raw const value).cast(), known);
        to.add(known).write_bytes(0, size - known);
        to.cast::<u32>().write_unaligned(size as u32);
    }
}

/// Sets `count`, and then fills `out` unless it is null.
pub unsafe fn fill<T: Copy>(values: &[T], out: *mut T, capacity: usize, count: *mut usize, name: &str) -> Step {
    *place(count, "count")? = values.len();
    if !out.is_null() {
        room(values.len(), capacity, name)?;
        slice_mut(out, values.len(), name)?.copy_from_slice(values);
    }
    Ok(())
}

/// So many numbers, which must be there.
pub unsafe fn numbers<const N: usize>(pointer: *const f64, name: &str) -> Step<[f64; N]> {
    Ok(slice(pointer.cast::<[f64; N]>(), 1, name)?[0])
}

pub fn columns(matrix: &[f64]) -> [[f64; 4]; 4] {
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[4 * column + row]))
}

pub unsafe fn transform(matrix: *const f64) -> Step<Transform> {
    if matrix.is_null() {
        return Ok(Transform::IDENTITY);
    }
    Ok(Transform::from_columns(columns(slice(matrix, 16, "matrix")?))?)
}
