use super::{Controls, InputEvent};
use crate::storage::Settings;
use crate::{Game, Packs};

#[test]
fn the_pointer_is_an_action_and_a_player_can_choose_other_keys() {
    let game = Game::load(&Packs::new("runner"), 1).unwrap();
    let mut controls = Controls::default();
    let mut settings = Settings::default();
    let mut tap = |settings: &Settings, name| {
        controls.bind(&game, settings);
        for down in [true, false] {
            controls.feed(InputEvent::Button { name, pad: 0, down });
        }
        [controls.take_input().buttons, controls.take_input().buttons]
    };
    let jump = [game.action("jump", 1).unwrap(), 0];
    assert_eq!([tap(&settings, "mouse_left"), tap(&settings, "touch"), tap(&settings, "j")], [jump, jump, [0, 0]]);
    settings.keys.insert("jump".to_owned(), vec!["J".to_owned()]);
    assert_eq!([tap(&settings, "j"), tap(&settings, "space")], [jump, [0, 0]]);
}
