//! Shapes, overlap, sweeps, rays and a broad phase. It knows no entity, so it can be used on its own.
//!
//! Shapes that only share an edge do not hit. Points and segments have no area, so they hit each
//! other wherever they meet. Angles are degrees, and y points down.
//!
//! ```
//! use moonbox::collision::{Body, Hitbox, Shape, Vec2, overlaps, sweep};
//!
//! let bullet = Hitbox::new(&[Shape::point(0.0, 0.0)])?;
//! let wall = Hitbox::new(&[Shape::rect(0.0, -10.0, 1.0, 20.0)])?;
//! let bullet = Body::new(&bullet, Vec2::new(4000.0, 0.0)).coming_from(Vec2::new(0.0, 0.0));
//! let wall = Body::new(&wall, Vec2::new(1000.0, 0.0));
//!
//! assert!(!overlaps(&bullet, &wall)); // It ends far behind the wall,
//! let contact = sweep(&bullet, &wall).unwrap(); // but met it on the way.
//! assert_eq!((contact.time, contact.normal), (0.25, Vec2::new(-1.0, 0.0)));
//! # Ok::<(), moonbox::collision::ShapeError>(())
//! ```

mod approach;
mod body;
mod box_tree;
mod broad;
mod convex;
mod edge;
mod face;
mod grid;
mod hitbox;
mod lanes;
mod manifold;
mod mask;
mod meeting;
mod narrow;
mod polygon;
mod prefilter;
mod shape;
mod stretch;
mod transform;
mod tree;
mod vector;

pub(crate) use approach::{Approach, Stop, approach};
pub use body::Body;
pub(crate) use box_tree::BoxTree;
pub use broad::{BroadPhase, Proxy};
pub(crate) use convex::disc_time;
pub(crate) use face::Extreme;
pub use hitbox::Hitbox;
pub use mask::Mask;
pub(crate) use narrow::ray_time;
pub use narrow::{Contact, contact, overlaps, raycast, sweep, time_of_impact};
pub(crate) use prefilter::{Positions, Prefilter};
pub use shape::{Shape, ShapeError};
pub(crate) use stretch::Stretch;
pub use vector::{Aabb, Vec2};
