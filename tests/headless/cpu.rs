//! No result depends on the number of threads, or on the processor's vector instructions.

use crate::common::{Dir, Image, Ran};

/// Large enough for every fast path. Motion and the sieve are shared between two threads above 400,000 entities of a
/// type, and the broad phase gets a thread of its own above 33,000. The crowds are sifted both swept and unswept, and
/// the targets differ in size, so that the grid is asked too. `order` makes the hash depend on every contact, on its
/// time and on its place among the others.
const GAME: &str = "
    local SIZE = 2048
    local function scatter(world, kind, count, speed)
      for _ = 1, count do
        world:spawn(kind, { x = math.random() * SIZE, y = math.random() * SIZE,
          vx = (math.random() - 0.5) * speed, vy = (math.random() - 0.5) * speed })
      end
    end
    local function note(a, b, world, contact)
      world.order = (world.order * 31 + a.x + 3 * b.y + contact.time) % 1000003
    end

    bullet 'shot' { edges = 'wrap', color = '#ffe040', hitboxes = { circle(0, 0, 1) } }
    player 'target' { edges = 'bounce', hitboxes = { circle(0, 0, 6) } }
    player 'wall' { edges = 'wrap', hitboxes = { box(0, 0, 60, 9) } }
    pickup 'post' { hitboxes = { box(0, 0, 5, 5) } }
    enemy 'dot' { edges = 'wrap', color = '#40a0ff', motion = { gravity = 0.1 }, hitboxes = { circle(0, 0, 2) } }
    collide('bullet', 'player', { on_hit = note })
    collide('bullet', 'pickup', { on_hit = note, swept = false })
    collide('enemy', 'enemy', { on_hit = note })

    game { size = { SIZE, SIZE }, state = { order = 0 }, on_start = function(world)
      scatter(world, 'shot', 410000, 8)
      scatter(world, 'dot', 36000, 4)
      scatter(world, 'target', 100, 4)
      scatter(world, 'wall', 10, 4)
      scatter(world, 'post', 100, 0)
    end }";

/// What release e98b7b7 reported.
const HASH: &str = "8427507cb5040a4c";

#[test]
fn one_thread_or_two_and_vector_or_scalar_code_give_one_hash_and_one_picture() {
    let dir = Dir::with(&[("g.lua", GAME)]);
    let mut first_picture = None;
    for threads in ["1", "2"] {
        for uses_vectors in [true, false] {
            let mut command = dir.command("sim g.lua --ticks 6 --screenshot s.png");
            command.env("MOONBOX_THREADS", threads).env_remove("MOONBOX_NO_VECTORS");
            if !uses_vectors {
                command.env("MOONBOX_NO_VECTORS", "1");
            }
            let case = format!("{threads} thread(s), vectors: {uses_vectors}");
            assert_eq!(Ran::of(&mut command).succeeded().json()["hash"], HASH, "{case}");
            let picture = Image::open(&dir.path("s.png")).pixels;
            assert!(*first_picture.get_or_insert_with(|| picture.clone()) == picture, "{case}");
        }
    }
}
