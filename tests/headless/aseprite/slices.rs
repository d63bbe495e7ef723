//! Slices as hitboxes.

use super::writer::{Chunk, File, IMAGE, chunk, dwords, words};
use crate::common::Dir;

/// Each key is the frame from which it holds, and a box.
fn slice(name: &str, keys: &[[u32; 5]]) -> Chunk {
    let head = dwords(&[keys.len() as u32, 0, 0]);
    chunk(0x2022, &[head, words(&[name.len() as u16]), name.into(), dwords(keys.as_flattened())])
}

#[test]
fn each_frame_has_its_slices_with_their_names_as_tags() {
    let body = slice("hurt", &[[0, 0, 0, 4, 8]]);
    let fist = slice("hit", &[[1, 4, 2, 4, 1], [2, 0, 0, 0, 0]]);
    let file = File::rgba(8, 8).frame(&[IMAGE.chunk(), body, fist]).frame(&[]).frame(&[]);
    let game = "game {}
      sprite 's' { image = 'a.ase', scale = 2, origin = { 4, 0 }, animations = { default = { frames = { 1, 2, 3 }, ticks = 1 } } }
      entity 'all' { sprite = 's', hitboxes = { slices() } }
      entity 'body' { sprite = 's', hitboxes = { slices { tag = 'hurt' } } }
      test('from the right', function(t)
        for kind, expected in pairs { all = 'hurt4 hit12 hurt4 ', body = 'hurt4 hurt4 hurt4 ' } do
          t.world:spawn(kind)
          local seen = ''
          for _ = 1, 3 do
            local _, contact = t.world:raycast(50, 5, -50, 5, kind)
            seen = seen .. ('%s%.0f '):format(contact.other_tag, contact.x)
            t:step()
          end
          assert(seen == expected, seen)
        end
      end)";
    let dir = Dir::with(&[("g/game.lua", game)]);
    dir.write("g/a.ase", file.bytes());
    dir.run("test g").passed();
    dir.write("g/game.lua", game.replace("'hurt' }", "'hrut' }"));
    dir.run("test g").failed(1, &["game.lua:4", "hrut", "`hurt`"]);
}
