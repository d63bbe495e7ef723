//! One hitbox set while it is being edited.

use crate::collision::{Aabb, Shape, Vec2};
use crate::content::{DeclaredShape, HitboxSet, call_text, shape_from_call};

#[derive(Clone, PartialEq)]
pub struct Piece {
    pub name: &'static str,
    pub numbers: Vec<f64>,
    /// Which of the declared shapes it is, unless it is new.
    pub origin: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub pieces: Vec<Piece>,
    /// As it was loaded. Its `bounds`, if it has any, come last.
    pub(super) declared: Vec<DeclaredShape>,
    pub(super) bounds: Option<usize>,
}

impl Draft {
    pub(super) fn new(set: Option<&HitboxSet>) -> Self {
        let mut declared: Vec<DeclaredShape> = set.iter().flat_map(|set| set.shapes.clone()).collect();
        let outer = set.and_then(|set| set.bounds.clone());
        let bounds = outer.is_some().then_some(declared.len());
        declared.extend(outer);
        let piece = |(index, shape): (usize, &DeclaredShape)| Piece {
            name: shape.name,
            numbers: shape.numbers.clone(),
            origin: Some(index),
        };
        Self { pieces: declared.iter().enumerate().map(piece).collect(), declared, bounds }
    }

    /// Earlier states of `old`, for this newer load of it. There are none if it is not what `old` was saved as, and
    /// they end where a shape would come back without its tag.
    pub(super) fn adopt(&self, old: &Self, earlier: Vec<Vec<Piece>>) -> Vec<Vec<Piece>> {
        let (mut unmatched, mut origins) = (self.pieces.clone(), vec![None; old.declared.len()]);
        for piece in &old.pieces {
            let Some(at) = unmatched.iter().position(|own| self.text(own) == old.text(piece)) else {
                return Vec::new();
            };
            let own = unmatched.remove(at);
            piece.origin.into_iter().for_each(|origin| origins[origin] = own.origin);
        }
        let adopted = |piece: Piece| {
            let origin = piece.origin.and_then(|origin| origins[origin]);
            let has_tag = piece.origin.is_some_and(|origin| old.declared[origin].tag.is_some());
            (origin.is_some() || !has_tag).then_some(Piece { origin, ..piece })
        };
        let states = earlier.into_iter().rev().map_while(|pieces| pieces.into_iter().map(adopted).collect());
        let mut states: Vec<_> = states.filter(|_| unmatched.is_empty()).collect();
        states.reverse();
        states
    }

    pub fn add(&mut self, name: &'static str, numbers: &[f64]) {
        self.pieces.push(Piece { name, numbers: numbers.to_vec(), origin: None });
    }

    pub(super) fn is_bounds(&self, piece: &Piece) -> bool {
        self.bounds.is_some() && piece.origin == self.bounds
    }

    pub(super) fn is_changed(&self) -> bool {
        let is_same = |piece: &Piece| piece.origin.is_some_and(|index| self.declared[index].numbers == piece.numbers);
        self.pieces.len() != self.declared.len() || !self.pieces.iter().all(is_same)
    }

    pub(super) fn shape(&self, piece: &Piece) -> Option<Shape> {
        shape_from_call(piece.name, &piece.numbers).or_else(|| Some(self.declared[piece.origin?].shape.clone()))
    }

    pub(super) fn text(&self, piece: &Piece) -> String {
        let (call, tag) =
            (call_text(piece.name, &piece.numbers), piece.origin.and_then(|index| self.declared[index].tag.as_ref()));
        let Some(tag) = tag else { return if self.is_bounds(piece) { format!("bounds = {call}") } else { call } };
        // Escaping every other byte keeps any tag a plain string.
        let tag: String = tag
            .bytes()
            .map(|byte| {
                if byte.is_ascii_alphanumeric() || byte == b'_' {
                    char::from(byte).to_string()
                } else {
                    format!("\\{byte:03}")
                }
            })
            .collect();
        let head = if let Some(list) = call.strip_prefix("polygon ") {
            format!("polygon({list}")
        } else {
            call.trim_end_matches(')').to_owned()
        };
        format!("{head}{}{{ tag = \"{tag}\" }})", if piece.numbers.is_empty() { "" } else { ", " })
    }

    /// The set as Lua, to paste.
    pub fn lua(&self) -> String {
        format!("{{ {} }}", self.pieces.iter().map(|piece| self.text(piece)).collect::<Vec<_>>().join(", "))
    }
}

impl Piece {
    /// How many of its numbers, from the first, are pairs of coordinates.
    fn points(&self) -> usize {
        match self.name {
            "polygon" | "pixels" => self.numbers.len() / 2,
            "segment" | "capsule" => 2,
            _ => 1,
        }
    }

    /// The places where it can be taken hold of to change its form.
    pub(super) fn handles(&self) -> Vec<Vec2> {
        let points = self.numbers.chunks_exact(2).take(self.points()).map(|pair| Vec2::new(pair[0], pair[1]));
        match (self.name, &self.numbers[..]) {
            ("point", _) => Vec::new(),
            ("circle", &[x, y, radius]) => vec![Vec2::new(x + radius, y)],
            ("box", &[x, y, width, height]) => Aabb::new(x, y, width, height).corners().to_vec(),
            ("obb", &[x, y, width, height, angle]) => [Vec2::new(width, height) * 0.5, Vec2::X * (width / 2.0)]
                .map(|arm| Vec2::new(x, y) + arm.turned(Vec2::from_degrees(angle)))
                .to_vec(),
            ("capsule", &[x1, y1, x2, y2, radius]) => points
                .chain([
                    Vec2::new((x1 + x2) / 2.0, (y1 + y2) / 2.0) + Vec2::new(x2 - x1, y2 - y1).unit().perp() * radius
                ])
                .collect(),
            _ => points.collect(),
        }
    }

    /// Moves one handle, or else all of it, by whole pixels.
    pub(super) fn drag(&mut self, handle: Option<usize>, by: Vec2) {
        let (points, handles) = (self.points(), self.handles());
        let to = handle.map_or(by, |handle| handles[handle] + by);
        match (self.name, handle, &mut self.numbers[..]) {
            (_, None, numbers) => numbers
                .iter_mut()
                .take(2 * points)
                .zip([by.x, by.y].into_iter().cycle())
                .for_each(|(number, by)| *number += by),
            ("circle", _, [_, _, radius]) => *radius = (*radius + by.x).max(0.0),
            ("box", Some(corner), numbers) => {
                let area = Aabb::around(&[handles[(corner + 2) % 4], to]);
                numbers.copy_from_slice(&[area.min.x, area.min.y, area.size().x, area.size().y]);
            }
            ("obb", Some(0), [x, y, width, height, angle]) => {
                let arm = (to - Vec2::new(*x, *y)).turned(Vec2::from_degrees(-*angle));
                (*width, *height) = ((2.0 * arm.x.abs()).round(), (2.0 * arm.y.abs()).round());
            }
            ("obb", _, [x, y, _, _, angle]) => *angle = (to - Vec2::new(*x, *y)).degrees().round(),
            ("capsule", Some(2), [x1, y1, x2, y2, radius]) => {
                *radius = (to - Vec2::new((*x1 + *x2) / 2.0, (*y1 + *y2) / 2.0)).length().round()
            }
            (_, Some(point), numbers) => numbers[2 * point..][..2].copy_from_slice(&[to.x, to.y]),
        }
        // Adding 1 to 0.1 must not leave a tail of digits in the file.
        self.numbers.iter_mut().for_each(|number| *number = (*number * 1e9).round() / 1e9);
    }
}
