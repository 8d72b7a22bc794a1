//! What is round the contents: a signature and a version before them, and a CRC-32 of all that after them.

use super::schema::Contents;
use super::{check, fault};
use crate::error::Result;
use crate::memory::{ask_for, bytes};

const SIGNATURE: [u8; 8] = *b"MSHBLADE";
const VERSION: u32 = 1;
/// What one stored byte becomes when it is decoded, with the room that growing vectors leave spare.
const GROWTH: usize = 8;

pub(super) fn seal(contents: &Contents) -> Result<Vec<u8>> {
    let header = [&SIGNATURE[..], &VERSION.to_le_bytes()].concat();
    let mut sealed = postcard::to_extend(contents, header).expect("a vector takes any length");
    sealed.extend(crc32fast::hash(&sealed).to_le_bytes());
    Ok(sealed)
}

pub(super) fn open(sealed: &[u8]) -> Result<Contents> {
    check(!sealed.is_empty(), "it is empty")?;
    check(sealed.iter().zip(SIGNATURE).all(|(found, wanted)| *found == wanted), "meshblade did not save it")?;
    let (covered, checksum) = sealed.split_last_chunk().ok_or(fault("it is cut short"))?;
    let after_signature = covered.get(SIGNATURE.len()..).unwrap_or_default();
    let (version, body) = after_signature.split_first_chunk().ok_or(fault("it is cut short"))?;
    check(crc32fast::hash(covered) == u32::from_le_bytes(*checksum), "it is damaged or cut short")?;
    check(u32::from_le_bytes(*version) == VERSION, "a later version of meshblade saved it")?;
    ask_for(bytes(body.len(), GROWTH))?;
    match postcard::take_from_bytes(body) {
        Ok((contents, [])) => Ok(contents),
        _ => Err(fault("its contents do not follow the format")),
    }
}
