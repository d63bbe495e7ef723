-- A mod for the diary, with an action of its own.
patch "game" { actions = { doodle = "d" } }
