-- Keeps a run going until well after the boss.
patch "ship" { state = { lives = 99 } }
