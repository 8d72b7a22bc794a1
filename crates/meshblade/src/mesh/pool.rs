//! Recycles pieces' memory. A piece that is dropped goes back to the pool that it came from, if that has room, and is
//! otherwise freed. No result depends on the pool's state.
//!
//! Pieces are dropped on any thread, so the shelves have a lock. No one waits for it: whoever finds it taken
//! allocates or frees as if there were no pool.

use std::sync::{Arc, Mutex};

use super::{Block, Layout, LiveCluster, Mesh, MeshData};
use crate::bvh::{Node, WIDTH};
use crate::error::Result;
use crate::ids::VertexId;
use crate::memory::{MemoryUse, TRIFLE, bytes};

/// The pool keeps this many idle bytes, and twice what the largest recent cut's pieces took.
const IDLE_BYTES: usize = 16 << 20;

/// What the pool holds. Its room is one that [`room_for`] gives.
trait Pooled {
    fn room(&self) -> usize;

    fn held_bytes(&self) -> usize;
}

impl Pooled for Block {
    fn room(&self) -> usize {
        self.pooled_room
    }

    fn held_bytes(&self) -> usize {
        Block::held_bytes(self)
    }
}

impl Pooled for MeshData {
    fn room(&self) -> usize {
        self.clusters.capacity()
    }

    fn held_bytes(&self) -> usize {
        mesh_bytes(self.room()) as usize
    }
}

fn most_nodes(clusters: usize) -> usize {
    clusters.min(clusters / 3 + 2)
}

fn mesh_bytes(clusters: usize) -> u64 {
    bytes(clusters, size_of::<LiveCluster>()) + bytes(most_nodes(clusters), size_of::<Node>()) + 512
}

/// The next of 1, 2, 3, 4, 6, 8, 12, 16 and so on.
fn room_for(size: usize) -> usize {
    let power = size.next_power_of_two();
    if size <= power / 4 * 3 { power / 4 * 3 } else { power }
}

/// Numbers the rooms.
fn class_of(room: usize) -> usize {
    2 * room.ilog2() as usize + usize::from(!room.is_power_of_two())
}

/// Idle values of one size, the longest idle first.
struct Stack<T> {
    values: Vec<Arc<T>>,
    /// How many at the bottom have lain there for the whole period.
    unused: usize,
}

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Self { values: Vec::new(), unused: 0 }
    }
}

/// A stack for each class of room.
struct Shelf<T> {
    stacks: [Stack<T>; 64],
    bytes: usize,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { stacks: std::array::from_fn(|_| Stack::default()), bytes: 0 }
    }
}

impl<T: Pooled> Shelf<T> {
    fn take(&mut self, room: usize) -> Option<Arc<T>> {
        let stack = &mut self.stacks[class_of(room)];
        let value = stack.values.pop()?;
        stack.unused = stack.unused.min(stack.values.len());
        self.bytes -= value.held_bytes();
        // Another thread may not have finished dropping it.
        (Arc::strong_count(&value) == 1).then_some(value)
    }

    fn offer(&mut self, value: &Arc<T>, spare_bytes: usize) {
        let values = &mut self.stacks[class_of(value.room())].values;
        if value.held_bytes() <= spare_bytes && values.try_reserve(1).is_ok() {
            self.bytes += value.held_bytes();
            values.push(value.clone());
        }
    }

    fn end_period(&mut self, frees_unused: bool) {
        for Stack { values, unused } in &mut self.stacks {
            if frees_unused {
                self.bytes -= values.drain(..*unused).map(|value| value.held_bytes()).sum::<usize>();
            }
            *unused = values.len();
        }
    }
}

#[derive(Default)]
pub struct Shelves {
    meshes: Shelf<MeshData>,
    blocks: Shelf<Block>,
    /// The bytes lent to the cut at hand, and the most lent to one cut in this period and in the last.
    lent: usize,
    most_lent: [usize; 2],
}

impl Shelves {
    fn idle_bytes(&self) -> usize {
        self.meshes.bytes + self.blocks.bytes
    }

    fn spare_bytes(&self) -> usize {
        let largest_cut = self.most_lent[0].max(self.most_lent[1]);
        largest_cut.saturating_mul(2).saturating_add(IDLE_BYTES).saturating_sub(self.idle_bytes())
    }

    fn note_loan(&mut self, bytes: usize) {
        self.lent = self.lent.saturating_add(bytes);
        self.most_lent[0] = self.most_lent[0].max(self.lent);
    }
}

/// The last clone of a piece gives back its memory, and the blocks that no other piece shares.
impl Drop for Mesh {
    #[inline]
    fn drop(&mut self) {
        if Arc::strong_count(&self.data) == 1 {
            give_back(&mut self.data);
        }
    }
}

fn give_back(piece: &mut Arc<MeshData>) {
    let Some(data) = Arc::get_mut(piece) else { return };
    let Some(pool) = std::mem::take(&mut data.pool).upgrade() else { return };
    let Ok(mut shelves) = pool.try_lock() else { return };
    (data.uncut, data.links, data.joint_bounds, data.dipoles) = Default::default();
    for block in data.blocks.drain(..).filter(|block| block.pooled_room > 0 && Arc::strong_count(block) == 1) {
        let spare_bytes = shelves.spare_bytes();
        shelves.blocks.offer(&block, spare_bytes);
    }
    let spare_bytes = shelves.spare_bytes();
    shelves.meshes.offer(piece, spare_bytes);
}

/// It allocates nothing until it is used.
#[derive(Default)]
pub struct Pool(Option<Arc<Mutex<Shelves>>>);

impl Pool {
    fn with_shelves<T>(&mut self, work: impl FnOnce(&mut Shelves) -> T) -> Option<T> {
        self.0.get_or_insert_default().try_lock().ok().map(|mut shelves| work(&mut shelves))
    }

    /// At the end of a period, what lay unused through all of it is freed.
    pub fn begin_cut(&mut self, ends_period: bool) {
        self.with_shelves(|shelves| {
            shelves.lent = 0;
            if ends_period {
                let frees_unused = shelves.idle_bytes() > TRIFLE;
                shelves.meshes.end_period(frees_unused);
                shelves.blocks.end_period(frees_unused);
                shelves.most_lent = [0, shelves.most_lent[0]];
            }
        });
    }

    /// A block with room for this many triangles and vertices.
    pub fn block(
        &mut self,
        (triangles, vertices): (usize, usize),
        first_vertex: VertexId,
        stride: usize,
        memory: &mut MemoryUse,
        fill: impl FnOnce(&mut Block),
    ) -> Result<Arc<Block>> {
        let room = room_for(triangles.max(WIDTH));
        let vertex_room = vertices.max(room).next_multiple_of(room / 2);
        let all_bytes = Block::room_bytes(room) + bytes(vertex_room, 4 * stride + 8);
        let idle = self.with_shelves(|shelves| {
            shelves.note_loan(all_bytes as usize);
            shelves.blocks.take(room)
        });
        let idle = idle.flatten();
        if idle.as_ref().is_none_or(|block| !block.has_room_for_vertices(vertex_room, stride)) {
            memory.take(all_bytes)?;
        }
        let mut shared = idle.unwrap_or_default();
        let block = Arc::get_mut(&mut shared).expect("an idle value has one owner");
        block.reset(first_vertex);
        block.reserve(room, vertex_room, stride);
        fill(block);
        Ok(shared)
    }

    /// An empty mesh with room for this many clusters.
    pub fn mesh(
        &mut self,
        clusters: usize,
        layout: &Arc<Layout>,
        memory: &mut MemoryUse,
        fill: impl FnOnce(&mut MeshData),
    ) -> Result<Arc<MeshData>> {
        let room = room_for(clusters);
        let idle = self.with_shelves(|shelves| {
            shelves.note_loan(mesh_bytes(room) as usize);
            shelves.meshes.take(room)
        });
        let mut shared = match idle.flatten() {
            Some(idle) => idle,
            None => memory.take(mesh_bytes(room)).map(|()| Arc::new(MeshData::empty(layout.clone())))?,
        };
        let data = Arc::get_mut(&mut shared).expect("an idle value has one owner");
        data.layout.clone_from(layout);
        data.clusters.clear();
        data.clusters.reserve_exact(room);
        data.nodes.clear();
        data.nodes.reserve_exact(most_nodes(room));
        data.closed = Default::default();
        data.pool = Arc::downgrade(self.0.get_or_insert_default());
        fill(data);
        Ok(shared)
    }
}
