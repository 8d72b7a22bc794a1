//! Results as one flat list of numbers, which `record.ts` reads in the same order.

use meshblade::{Bond, Mass, OutlineKind, Outlines, Report, Side, Sides};

#[derive(Default)]
pub struct Record(pub Vec<f64>);

impl Record {
    pub fn add(&mut self, numbers: &[f64]) {
        self.0.extend_from_slice(numbers);
    }

    /// None is -1.
    pub fn optional(&mut self, number: Option<usize>) {
        self.add(&[number.map_or(-1.0, |number| number as f64)]);
    }

    /// The count of items, and then each.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let count = self.0.len();
        self.add(&[0.0]);
        for item in items {
            self.0[count] += 1.0;
            write(self, item);
        }
    }

    pub fn points(&mut self, points: &[[f32; 3]]) {
        self.add(&[3.0 * points.len() as f64]);
        self.0.extend(points.as_flattened().iter().map(|x| f64::from(*x)));
    }

    /// 1 for each front, and 0 for each back.
    pub fn sides(&mut self, sides: Sides) {
        self.list(sides.iter(), |record, side| record.add(&[f64::from(side == Side::Front)]));
    }

    /// Where a piece lies.
    pub fn place(&mut self, sides: Sides, push: [f64; 3]) {
        self.sides(sides);
        self.add(&push);
        self.optional(sides.cell());
    }

    pub fn mass(&mut self, mass: &Mass) {
        let (moments, rotation) = mass.principal();
        [&[mass.volume()][..], &mass.center(), &moments, &rotation].iter().for_each(|numbers| self.add(numbers));
    }

    /// What a cut gives beside its pieces.
    pub fn findings(&mut self, outlines: &Outlines, report: Report, bonds: &[Bond]) {
        self.list(outlines.iter(), |record, outline| {
            let kind = [OutlineKind::Outer, OutlineKind::Hole].iter().position(|kind| *kind == outline.kind);
            record.optional(kind.or(Some(2)));
            record.points(outline.points);
        });
        self.add(&[report.capped, report.bridged, report.open, report.forced_ears].map(|count| count as f64));
        self.list(bonds, Self::bond);
    }

    pub fn bond(&mut self, Bond { pieces: [first, second], area, centroid, normal, .. }: &Bond) {
        [[*first as f64, *second as f64, *area], *centroid, *normal].iter().for_each(|numbers| self.add(numbers));
    }
}

pub fn record(write: impl FnOnce(&mut Record)) -> Vec<f64> {
    let mut record = Record::default();
    write(&mut record);
    record.0
}
