//! Makes running out of memory an error, and notices scratch memory that has outlived its use.
//!
//! Rust aborts when a vector cannot grow. So before a stage whose memory grows with its input, the allocator is asked
//! for all that the stage can need, as one block that is given straight back. A refusal then comes while nothing is
//! half done, and the stage itself uses plain vectors. `tests/out_of_memory.rs` holds each estimate to what is used.

use crate::error::{Error, Result};

/// For the allocations that do not grow with the input.
const SMALL_CHANGE: usize = 64 << 10;
/// Memory goes back once it has not been needed for this many cuts, or at the latest twice as many.
const CUTS_IN_A_PERIOD: u32 = 256;
/// Less than this is not worth giving back.
pub const TRIFLE: usize = 4 << 20;

/// Checks that this many more bytes can be had now. The bindings use it for their own copies.
pub fn ask_for(bytes: u64) -> Result<()> {
    let bytes = usize::try_from(bytes).map_or(usize::MAX, |bytes| bytes.saturating_add(SMALL_CHANGE));
    let mut block = Vec::<u8>::new();
    block.try_reserve_exact(bytes).map_err(|_| Error::OutOfMemory { bytes })?;
    // Or the compiler would remove an allocation that nothing uses.
    std::hint::black_box(&mut block);
    Ok(())
}

/// Makes a vector able to hold `len` values, where a step has only that one to grow.
pub fn reserve<T>(vector: &mut Vec<T>, len: usize) -> Result<()> {
    let more = len.saturating_sub(vector.len());
    vector.try_reserve(more).map_err(|_| Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) })
}

/// The bytes in so many things of one size. It is 64 bits wide so that sums cannot overflow in wasm.
pub fn bytes(count: usize, each: usize) -> u64 {
    count as u64 * each as u64
}

/// The parts of a cut that have scratch memory of their own.
#[derive(Clone, Copy)]
pub enum Stage {
    Tool,
    Cells,
    CapsAndIslands,
    Assembly,
}

/// How large a cutter's scratch memory has grown, and how much of that recent cuts have needed. It goes by the stages'
/// estimates, and so knows nothing of their vectors.
#[derive(Default)]
pub struct MemoryUse {
    most_ever: [u64; 4],
    most_in_period: [u64; 4],
    cuts_in_period: u32,
    /// What the edit at hand has yet to use, at most.
    for_edit: u64,
    /// What was asked for beyond that and is not yet taken, so that many small pieces do not each ask.
    credit: u64,
}

/// What the start of a cut finds.
#[derive(PartialEq)]
pub enum Age {
    InPeriod,
    PeriodEnded,
    /// A period ended in which no cut needed a quarter of the scratch memory.
    Oversized,
}

impl MemoryUse {
    pub fn begin_cut(&mut self) -> Age {
        (self.for_edit, self.credit) = (0, 0);
        self.cuts_in_period += 1;
        if self.cuts_in_period < CUTS_IN_A_PERIOD {
            return Age::InPeriod;
        }
        let [held, needed] = [self.most_ever, self.most_in_period].map(|stages| stages.iter().sum::<u64>());
        (self.cuts_in_period, self.most_in_period) = Default::default();
        if held > TRIFLE as u64 + 4 * needed { Age::Oversized } else { Age::PeriodEnded }
    }

    /// Before a stage that needs up to this much scratch memory. One that has done as much before asks for nothing.
    pub fn reuse(&mut self, stage: Stage, bytes: u64) -> Result<()> {
        let at = stage as usize;
        self.most_in_period[at] = self.most_in_period[at].max(bytes);
        if !matches!(stage, Stage::Assembly) {
            (self.for_edit, self.credit) = (0, 0);
        }
        if bytes > self.most_ever[at] {
            self.take(bytes)?;
            self.most_ever[at] = bytes;
        }
        // Pieces are assembled while the islands are still being listed, and must leave room for that.
        if matches!(stage, Stage::CapsAndIslands) {
            (self.for_edit, self.credit) = (bytes, 0);
        }
        Ok(())
    }

    /// Before new memory is allocated.
    pub fn take(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.credit {
            let spare = self.for_edit / 4;
            ask_for(bytes + spare + self.for_edit)?;
            self.credit = bytes + spare;
        }
        self.credit -= bytes;
        Ok(())
    }
}
