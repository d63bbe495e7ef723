use super::Editor;
use crate::collision::Vec2;
use crate::world::Look;
use crate::{Game, Packs};

fn editor(packs: &Packs, kind: &str, pose: &str, frame: usize) -> Editor {
    let game = Game::load(packs, 1).unwrap();
    let schema = &game.content.schema;
    let kind = game.kind_named(kind).unwrap();
    let pose = schema.poses.iter().position(|known| known == pose).unwrap();
    let sprite = schema.sprites.iter().position(|name| name == "a:sprite");
    Editor::new(&game, kind, &Look::new(&game.content, kind, sprite, pose, frame))
}

/// The file after an edit of `a`, or why it was refused.
fn edited_bytes(before: &[u8], pose: &str, frame: usize, edit: impl Fn(&mut Editor)) -> Result<Vec<u8>, String> {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("a.lua");
    let packs = Packs::new(dir.path());
    std::fs::write(dir.path().join("game.lua"), "game {}").unwrap();
    std::fs::write(&file, before).unwrap();
    let mut editor = editor(&packs, "a", pose, frame);
    edit(&mut editor);
    editor.save();
    let after = std::fs::read(&file).unwrap();
    if !editor.status.is_good {
        assert_eq!(after, before);
        assert_eq!(editor.offer, Some(editor.draft.lua()));
        return Err(editor.status.text);
    }
    let shapes = |editor: &Editor| {
        editor.draft.pieces.iter().map(|piece| editor.draft.text(piece)).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(shapes(&self::editor(&packs, "a", pose, frame)), shapes(&editor), "the set must load as it was edited");
    Ok(after)
}

fn edited(before: &str, edit: impl Fn(&mut Editor)) -> Result<String, String> {
    edited_bytes(before.as_bytes(), "default", 0, edit).map(|bytes| String::from_utf8(bytes).unwrap())
}

/// Presses keys in turn. `^` stands for the control key.
fn keys(keys: &'static [&str]) -> impl Fn(&mut Editor) {
    move |editor| {
        for key in keys {
            editor.press(key.trim_start_matches('^'), key.starts_with('^'));
        }
    }
}

#[test]
fn only_the_changed_number_is_rewritten_in_any_encoding_and_line_ending() {
    let text =
        "-- 石头 é\nentity 'a' {\n  hitboxes = {\n    box( 1.0,2 , 3, 4, { tag = 'x' }), -- box(1, 2, 3, 4)\n  },\n}\n";
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        String::into_bytes,
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        for end in ["\n", "\r\n", "\r"] {
            let after = edited_bytes(&encode(text.replace('\n', end)), "default", 0, keys(&["tab", "up", "up", "up"]));
            assert_eq!(after, Ok(encode(text.replace("1.0,2 ,", "1.0,-1 ,").replace('\n', end))));
        }
    }
}

#[test]
fn the_right_one_of_equal_shapes_on_a_line_is_changed() {
    let text = "entity 'a' { hitboxes = { default = { box(0, 0, 4, 4) }, open = { box(0, 0, 4, 4) } } }";
    let after = edited_bytes(text.as_bytes(), "open", 0, keys(&["tab", "right"])).unwrap();
    assert_eq!(after, text.replace("open = { box(0", "open = { box(1").as_bytes());
    let text = "entity 'a' { sprite = { pixels = { '#', '#' }, animations = { default = { frames = { 1, 2 } } } },
                hitboxes = { frames = { { point(0, 0) }, { point(0, 0) } } } }";
    let after = edited_bytes(text.as_bytes(), "default", 1, keys(&["tab", "down"])).unwrap();
    assert_eq!(after, text.replace("0) } } }", "1) } } }").as_bytes());
}

#[test]
fn shapes_are_added_and_deleted_in_the_layout_of_their_list() {
    let tall = "entity 'a' {\r\n\thitboxes = {\r\n\t\tpoint(1, 1),\r\n\t\tpoint(2, 2), -- \
        eye\r\n\t\tbounds = box(0, 0, 9, 9),\r\n\t},\r\n}";
    let add = |editor: &mut Editor| editor.change(|draft| draft.add("circle", &[1.0, 2.0, 0.5]));
    assert_eq!(edited(tall, add), Ok(tall.replace("eye\r\n", "eye\r\n\t\tcircle(1, 2, 0.5),\r\n")));
    assert_eq!(edited(tall, keys(&["tab", "delete"])), Ok(tall.replace("\t\tpoint(1, 1),\r\n", "")));
    assert_eq!(edited(tall, keys(&["tab", "tab", "delete"])), Ok(tall.replace("point(2, 2), ", "")));
    let wide = "entity 'a' { hitboxes = { point(1, 1), polygon { 0, 0, 4, 0, 0, -4 } } }";
    assert_eq!(edited(wide, add), Ok(wide.replace("-4 }", "-4 }, circle(1, 2, 0.5)")));
    assert_eq!(edited(wide, keys(&["tab", "delete"])), Ok(wide.replace("point(1, 1), ", "")));
    assert_eq!(
        edited(wide, keys(&["tab", "tab", "left", "up", "^z"])),
        Ok(wide.replace("0, 0, 4, 0, 0,", "-1, 0, 3, 0, -1,"))
    );
}

#[test]
fn fitting_replaces_the_shapes_and_allows_for_scale_and_origin() {
    let text = "entity 'a' { sprite = { pixels = '##\\n##', scale = 3, origin = 'center' }, \
        hitboxes = { point(0, 0), point(1, 1) } }";
    assert_eq!(edited(text, Editor::fit), Ok(text.replace("point(0, 0), point(1, 1) ", "box(-3, -3, 6, 6), ")));
}

#[test]
fn every_handle_resizes_its_shape() {
    let cases = [
        ("box(0, 0, 4, 4)", 0, "box(2, 1, 2, 3)"),
        ("box(0, 0, 1, 4)", 3, "box(1, 0, 1, 5)"),
        ("circle(0, 0, 1.1)", 0, "circle(0, 0, 3.1)"),
        ("obb(0, 0, 4, 2, 0)", 0, "obb(0, 0, 8, 4, 0)"),
        ("obb(0, 0, 4, 2, 0)", 1, "obb(0, 0, 4, 2, 14)"),
        ("segment(0, 0, 4, 4)", 1, "segment(0, 0, 6, 5)"),
        ("capsule(0, 0, 4, 0, 3)", 2, "capsule(0, 0, 4, 0, 4)"),
    ];
    for (before, handle, after) in cases {
        let file = |shape| format!("entity 'a' {{ hitboxes = {{ {shape} }} }}");
        let drag = |editor: &mut Editor| editor.change(|draft| draft.pieces[0].drag(Some(handle), Vec2::new(2.0, 1.0)));
        assert_eq!(edited(&file(before), drag), Ok(file(after)));
    }
}

#[test]
fn nothing_is_written_for_computed_shapes_a_changed_file_or_an_embedded_pack() {
    for shapes in ["box(1 + 1, 0, 4, 4)", "box(W, 0, 4, 4)", "make(2)", "alias(0, 0, 4, 4)"] {
        let text = format!(
            "local W, alias = 2, box\nlocal function make(x) return box(x, 0, 4, 4) end\nentity \
                'a' {{ hitboxes = {{ {shapes} }} }}"
        );
        assert!(edited(&text, keys(&["tab", "left"])).unwrap_err().contains("computed"), "{shapes}");
    }
    let named = "local b = box(0, 0, 4, 4)\nentity 'a' { hitboxes = { b } }";
    assert!(edited(named, keys(&["tab", "delete"])).unwrap_err().contains("computed"));

    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("g.lua");
    let text = "game {} entity 'a' { hitboxes = { point(0, 0) } }";
    std::fs::write(&file, text).unwrap();
    let mut stale = editor(&Packs::new(&file), "a", "default", 0);
    std::fs::write(&file, format!("-- newer\n{text}")).unwrap();
    keys(&["tab", "left", "^s"])(&mut stale);
    assert!(stale.status.text.contains("has changed"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), format!("-- newer\n{text}"));

    let mut zip = zip::ZipWriter::new(std::fs::File::create(dir.path().join("g.zip")).unwrap());
    zip.start_file("g.lua", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    zip.finish().unwrap();
    let mut packed = editor(&Packs::new(dir.path().join("g.zip")), "a", "default", 0);
    keys(&["tab", "left", "^s"])(&mut packed);
    assert!(packed.status.text.contains("embedded") && packed.offer.as_deref() == Some("{ point(-1, 0) }"));
}

#[test]
fn undo_reaches_back_past_a_save() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("g.lua");
    let text = "game {} entity 'a' { hitboxes = { point(0x1, 2), point(3, 4), } }";
    std::fs::write(&file, text).unwrap();
    let mut editor = editor(&Packs::new(&file), "a", "default", 0);
    for pressed in [&["tab", "tab", "delete", "tab", "down", "^s"], &["^z"; 6]] {
        keys(pressed)(&mut editor);
        editor.follow_reload(&Game::load(&Packs::new(&file), 1).unwrap());
    }
    editor.save();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn unsaved_changes_go_only_when_the_same_thing_is_asked_twice() {
    let dir = tempfile::tempdir().unwrap();
    let text = "game {} sprite 'wide' { pixels = '###' }
        entity 'a' { sprite = { pixels = '#' }, sprites = { open = 'wide' }, hitboxes = { point(0, 0) } }";
    std::fs::write(dir.path().join("g.lua"), text).unwrap();
    let mut editor = editor(&Packs::new(dir.path()), "a", "default", 0);
    keys(&["tab", "left"])(&mut editor);
    editor.next_pose();
    editor.next_frame();
    editor.press("escape", false);
    assert!(editor.is_unsaved() && !editor.is_closed);
    editor.next_pose();
    editor.next_pose();
    assert!(!editor.is_unsaved() && editor.art().unwrap().area.size().x == 3.0, "the next pose has its own art");
}

#[test]
fn a_set_that_another_type_shares_is_named() {
    let dir = tempfile::tempdir().unwrap();
    let text = "game {} entity 'a' { hitboxes = { point(0, 0) } } entity 'b' { extends = 'a' } entity 'c' { hitboxes = { point(0, 0) } }";
    std::fs::write(dir.path().join("g.lua"), text).unwrap();
    let [b, c] = ["b", "c"].map(|kind| editor(&Packs::new(dir.path()), kind, "default", 0));
    assert_eq!([b.type_sharing_set(), c.type_sharing_set()], [Some("a"), None]);
}

#[test]
fn a_first_hitbox_is_written_in_the_layout_of_its_declaration() {
    let cases = [
        ("entity 'a' {}", "entity 'a' { hitboxes = { DOT } }"),
        ("entity('a', { x = 1 })", "entity('a', { x = 1, hitboxes = { DOT } })"),
        ("entity 'a' { x = 1, --[[ why ]] }", "entity 'a' { x = 1, hitboxes = { DOT } --[[ why ]] }"),
        ("enemy \"a\" {\r\n\tx = 1 -- left\r\n}", "enemy \"a\" {\r\n\tx = 1, -- left\r\n\thitboxes = { DOT },\r\n}"),
        ("entity 'a' {\n  -- soon\n}", "entity 'a' {\n  -- soon\n  hitboxes = { DOT },\n}"),
        ("entity 'a' { hitboxes = {} }", "entity 'a' { hitboxes = { DOT } }"),
        ("entity 'a' { ['hitboxes'] = false }", "entity 'a' { ['hitboxes'] = { DOT } }"),
        (
            "entity 'a' { hitboxes = { default = {}, b = {} } }",
            "entity 'a' { hitboxes = { default = { DOT }, b = {} } }",
        ),
        (
            "sprite 'a' { pixels = '#' } entity 'a' { state = { t = { hitboxes = 1 } } }",
            "sprite 'a' { pixels = '#' } entity 'a' { state = { t = { hitboxes = 1 } }, hitboxes = { DOT } }",
        ),
    ];
    let add = |editor: &mut Editor| editor.change(|draft| draft.add("point", &[1.0, 2.0]));
    for (before, after) in cases {
        assert_eq!(edited(before, add), Ok(after.replace("DOT", "point(1, 2)")));
    }
    for computed in
        ["local n = 'a' entity(n) {}", "local t = {} entity('a', t)", "local h = {} entity 'a' { hitboxes = h }"]
    {
        assert!(edited(computed, add).unwrap_err().contains("computed"), "{computed}");
    }
}

#[test]
fn every_new_shape_can_be_saved() {
    for name in super::shapes::NEW_SHAPES {
        for sprite in ["", "sprite = { pixels = '#' }"] {
            let after = edited(&format!("entity 'a' {{ {sprite} }}"), |editor| editor.add_shape(name)).unwrap();
            assert!(after.contains(&format!("hitboxes = {{ {name}")), "{after}");
        }
    }
}

#[test]
fn a_polygon_gains_and_loses_corners_and_keeps_its_comments() {
    let file = |corners| format!("entity 'a' {{ hitboxes = {{ polygon {{ {corners} }} }} }}");
    let insert = |editor: &mut Editor| {
        editor.select_next();
        editor.add_corner();
    };
    assert_eq!(edited(&file("0, 0, 8, 0, 0, 8"), insert), Ok(file("0, 0, 8, 0, 4, 4, 0, 8")));
    let remove = |editor: &mut Editor| {
        editor.select_next();
        editor.handle = Some(2);
        editor.remove_corner();
    };
    assert_eq!(edited(&file("0, 0, 8, 0, 8, 8, 0, 8"), remove), Ok(file("0, 0, 8, 0, 0, 8")));
    assert_eq!(edited(&file("0, 0, 8, 0, 8, 8, -- low\n0, 8,"), remove), Ok(file("0, 0, 8, 0, 0, 8 -- low\n,")));
}
