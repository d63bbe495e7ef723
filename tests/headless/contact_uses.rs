//! A hook gets no more of its `contact` than it can see. No way of using one may tell.

use crate::common::Dir;

/// Two contacts in one tick, from opposite sides, which go on in the next.
fn notes_of(body: &str) -> String {
    let script = format!(
        "local kept = {{}}
        local function keep(value) kept[#kept + 1] = value end
        local sum = setmetatable({{}}, {{ __add = function(_, other) keep(other) end, __index = function(_, key) keep(key) end }})
        entity 'post' {{ x = 50, y = 50, hitboxes = circle(0, 0, 5) }}
        entity 'ball' {{ y = 50, hitboxes = circle(0, 0, 5) }}
        local last
        collide('ball', 'post', {{ on_hit = function(ball, post, world, contact) {body} end }})
        game {{ state = {{ notes = '' }},
          on_start = function(world) world:spawn('post') world:spawn('ball', {{ x = 45 }}) world:spawn('ball', {{ x = 55 }}) end,
          on_tick = function(world)
            local all = {{}}
            for i, it in ipairs(kept) do
              it = type(it) == 'function' and it() or it
              all[i] = type(it) == 'table' and ('%d %s'):format(it.nx, it.began) or tostring(it)
            end
            world.notes = table.concat(all, ', ')
          end }}"
    );
    let report = Dir::with(&[("g.lua", &script)]).sim("g.lua --ticks 3");
    report["state"]["notes"].as_str().unwrap_or_else(|| panic!("{report}")).to_owned()
}

#[test]
fn a_contact_that_is_kept_in_any_way_stays_as_it_was() {
    for body in [
        "keep(contact)",
        "kept[#kept + 1] = contact",
        "local other = contact keep(other)",
        "last = contact keep(last)",
        "keep(({ contact })[1])",
        "keep(({ it = contact }).it)",
        "keep(next { [contact] = true })",
        "keep(function() return contact end)",
        "keep(contact or 1)",
        "keep(ball and contact)",
        "local _ = sum + contact",
        "local _ = sum[contact]",
        "return keep(contact)",
        "if contact.began or contact.nx then keep(contact) end",
    ] {
        assert!(notes_of(body).starts_with("-1 true, 1 true, -1 false, 1 false"), "{body}: {}", notes_of(body));
    }
}

#[test]
fn a_contact_that_is_only_read_has_the_same_values() {
    assert!(notes_of("keep(tostring(contact.began))").starts_with("true, true, false, false"));
    let both = "keep(('%d %s %s'):format(contact.nx, contact.began, contact.tag))";
    assert!(notes_of(both).starts_with("-1 true nil, 1 true nil, -1 false nil, 1 false nil"));
    assert!(notes_of("keep(contact.depth) contact.depth = 9").starts_with("5.0, 5.0, 5.0"));
}
