//! One-way floors, footing and narrow gaps.

use crate::common::Dir;

#[test]
fn drops_planks_and_gaps_work_at_any_speed() {
    Dir::new().run("test @tests/packs/platforms.lua").passed();
}
