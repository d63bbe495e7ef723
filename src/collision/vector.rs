use std::ops::{Add, Mul, Neg, Sub};

/// A position or a direction, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    pub x: f64,
    pub y: f64,
}

impl Vec2 {
    /// Without the call of a function that `f64::floor` is on the first x86-64 processors.
    #[inline(always)]
    pub(crate) fn floor(self) -> Self {
        // Adding this leaves no room for a fraction.
        const WHOLE: f64 = (3u64 << 51) as f64;
        if cfg!(not(target_arch = "x86_64")) || !(self.x.abs() < 1e15 && self.y.abs() < 1e15) {
            return Self::new(self.x.floor(), self.y.floor());
        }
        let [x, y] = [self.x, self.y].map(|number| {
            let nearest = number + WHOLE - WHOLE;
            nearest - f64::from(u8::from(nearest > number))
        });
        Self::new(x, y)
    }

    pub const ZERO: Self = Self::new(0.0, 0.0);
    pub(crate) const X: Self = Self::new(1.0, 0.0);
    pub(crate) const Y: Self = Self::new(0.0, 1.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector at an angle. Right angles are exact, so a turned box still only touches its neighbour.
    pub fn from_degrees(degrees: f64) -> Self {
        let quarters = degrees / 90.0;
        let whole = quarters as i64;
        if whole as f64 == quarters {
            return [Self::X, Self::Y, Self::new(-1.0, 0.0), Self::new(0.0, -1.0)][(whole & 3) as usize];
        }
        let (y, x) = libm::sincos(degrees.to_radians());
        Self { x, y }
    }

    pub fn degrees(self) -> f64 {
        libm::atan2(self.y, self.x).to_degrees()
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.squared().sqrt()
    }

    pub(crate) fn squared(self) -> f64 {
        self.dot(self)
    }

    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn, from right to down.
    pub(crate) fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        // Adding zero turns -0.0, which scripts would print, into 0.0.
        if length > 0.0 { Self::new(self.x / length + 0.0, self.y / length + 0.0) } else { Self::X }
    }

    /// Turned by the angle of the unit vector `by`.
    pub(crate) fn turned(self, by: Self) -> Self {
        Self::new(self.x * by.x - self.y * by.y, self.x * by.y + self.y * by.x)
    }

    pub(crate) fn lerp(self, to: Self, t: f64) -> Self {
        if t == 1.0 { to } else { self + (to - self) * t }
    }

    // Plain comparisons: `f64::min` also orders NaN, which costs three times the instructions.
    pub(crate) fn min(self, other: Self) -> Self {
        Self::new(if self.x < other.x { self.x } else { other.x }, if self.y < other.y { self.y } else { other.y })
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self::new(if self.x > other.x { self.x } else { other.x }, if self.y > other.y { self.y } else { other.y })
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

/// An upright box, given by two corners.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    pub min: Vec2,
    pub max: Vec2,
}

impl Aabb {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(&self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Whether the two overlap or touch.
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub(crate) fn at(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    pub(crate) fn around(points: &[Vec2]) -> Self {
        points.iter().map(|&point| Self::at(point)).reduce(Self::union).unwrap_or_default()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self { min: self.min - Vec2::new(by, by), max: self.max + Vec2::new(by, by) }
    }

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// All that the box covers while it travels.
    pub(crate) fn swept(self, travel: Vec2) -> Self {
        self.union(self.moved(travel))
    }

    /// The square of the distance from a point to the nearest point of the box.
    #[inline]
    pub(crate) fn squared_distance_to(&self, point: Vec2) -> f64 {
        (point.max(self.min).min(self.max) - point).squared()
    }

    /// The share of its travel after which this box first meets another, if it does.
    #[inline]
    pub(crate) fn time_of_meeting(&self, other: &Self, travel: Vec2) -> Option<f64> {
        let low = other.min - self.max;
        let high = other.max - self.min;
        let mut enter = 0.0_f64;
        let mut exit = 1.0_f64;
        for (low, high, speed) in [(low.x, high.x, travel.x), (low.y, high.y, travel.y)] {
            if low > speed.max(0.0) || high < speed.min(0.0) {
                return None;
            }
            if speed != 0.0 {
                let [near, far] = if speed > 0.0 { [low, high] } else { [high, low] };
                enter = enter.max(near / speed);
                exit = exit.min(far / speed);
            }
        }
        (enter <= exit).then_some(enter)
    }

    pub(crate) fn corners(&self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }
}
