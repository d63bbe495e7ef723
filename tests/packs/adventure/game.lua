game { actions = { go = "space" }, state = { given = false }, saved = { runs = 0 } }
