//! Whether hitboxes fit the art, at the positions where the survey saw each type. `fit` proposes better ones.

pub mod art;
pub mod declared;
pub mod drawing;
pub mod figure;
pub mod fit;
pub mod lint;
pub mod mismatch;
pub mod sightings;
