//! One shape while it is being edited, and what dragging does to its numbers.

use crate::collision::{Aabb, Vec2};

/// A shape as it is written in Lua: the name of a constructor, and the numbers that are passed to it.
#[derive(Clone, PartialEq)]
pub struct Piece {
    pub name: &'static str,
    pub numbers: Vec<f64>,
    /// The index of the declared shape that the piece began as. A new piece has none.
    pub origin: Option<usize>,
}

impl Piece {
    /// How many pairs of coordinates the numbers begin with.
    fn point_count(&self) -> usize {
        match self.name {
            "polygon" | "pixels" | "slices" => self.numbers.len() / 2,
            "segment" | "capsule" => 2,
            _ => 1,
        }
    }

    fn points(&self) -> Vec<Vec2> {
        self.numbers.chunks_exact(2).take(self.point_count()).map(|pair| Vec2::new(pair[0], pair[1])).collect()
    }

    /// The places where the shape can be taken hold of to change its form.
    pub fn handles(&self) -> Vec<Vec2> {
        match (self.name, &self.numbers[..]) {
            ("point", _) => Vec::new(),
            ("circle", &[x, y, radius]) => vec![Vec2::new(x + radius, y)],
            ("box", &[x, y, width, height]) => Aabb::new(x, y, width, height).corners().to_vec(),
            ("obb", &[x, y, width, height, angle]) => {
                let center = Vec2::new(x, y);
                let rotation = Vec2::from_degrees(angle);
                let for_size = center + (Vec2::new(width, height) * 0.5).turned(rotation);
                let for_angle = center + (Vec2::X * (width / 2.0)).turned(rotation);
                vec![for_size, for_angle]
            }
            ("capsule", &[x1, y1, x2, y2, radius]) => {
                let from = Vec2::new(x1, y1);
                let to = Vec2::new(x2, y2);
                let for_radius = (from + to) * 0.5 + (to - from).unit().perp() * radius;
                vec![from, to, for_radius]
            }
            _ => self.points(),
        }
    }

    /// Moves one handle, or else the whole shape, by whole pixels.
    pub fn drag(&mut self, handle: Option<usize>, by: Vec2) {
        match handle {
            Some(handle) => self.move_handle(handle, by),
            None => self.move_whole(by),
        }
        // Adding 1 to 0.1 must not leave a tail of digits in the file.
        for number in &mut self.numbers {
            *number = (*number * 1e9).round() / 1e9;
        }
    }

    fn move_whole(&mut self, by: Vec2) {
        let point_count = self.point_count();
        for point in self.numbers.chunks_exact_mut(2).take(point_count) {
            point[0] += by.x;
            point[1] += by.y;
        }
    }

    /// `handle` is an index into [`handles`](Self::handles).
    fn move_handle(&mut self, handle: usize, by: Vec2) {
        let handles = self.handles();
        let to = handles[handle] + by;
        match (self.name, handle, &mut self.numbers[..]) {
            ("circle", _, [_, _, radius]) => *radius = (*radius + by.x).max(0.0),
            ("box", corner, numbers) => {
                let opposite = handles[(corner + 2) % 4];
                let area = Aabb::around(&[opposite, to]);
                numbers.copy_from_slice(&[area.min.x, area.min.y, area.size().x, area.size().y]);
            }
            ("obb", 0, [x, y, width, height, angle]) => {
                let half_size = (to - Vec2::new(*x, *y)).turned(Vec2::from_degrees(-*angle));
                *width = (2.0 * half_size.x.abs()).round();
                *height = (2.0 * half_size.y.abs()).round();
            }
            ("obb", _, [x, y, _, _, angle]) => *angle = (to - Vec2::new(*x, *y)).degrees().round(),
            ("capsule", 2, [.., radius]) => {
                let middle = (handles[0] + handles[1]) * 0.5;
                *radius = (to - middle).length().round();
            }
            (_, point, numbers) => {
                numbers[2 * point] = to.x;
                numbers[2 * point + 1] = to.y;
            }
        }
    }
}
