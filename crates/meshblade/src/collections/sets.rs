/// Disjoint sets, each named by its lowest member.
#[derive(Default)]
pub struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    pub fn reset(&mut self, members: usize) {
        self.parents.clear();
        self.parents.extend(0..members as u32);
    }

    /// Above every member.
    pub fn limit(&self) -> u32 {
        self.parents.len() as u32
    }

    #[inline(always)]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let above = self.parents[parent as usize];
            if parent == above {
                return parent;
            }
            self.parents[member as usize] = above;
            member = above;
        }
    }

    #[inline(always)]
    pub fn join_all(&mut self, mut members: impl Iterator<Item = u32>) {
        let Some(first) = members.next().map(|member| self.find(member)) else { return };
        members.fold(first, |root, member| {
            let other = self.find(member);
            self.parents[root.max(other) as usize] = root.min(other);
            root.min(other)
        });
    }

    #[inline(always)]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
