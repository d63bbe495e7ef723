use crate::Game;

/// Every name of the Lua API by class, as the engine itself knows them. The game needs one type.
pub fn api_names(game: &Game) -> Vec<(&'static str, Vec<String>)> {
    let classes = crate::content::field_names().into_iter().chain(game.member_names());
    classes.map(|(class, names)| (class, names.into_iter().map(str::to_owned).collect())).collect()
}
