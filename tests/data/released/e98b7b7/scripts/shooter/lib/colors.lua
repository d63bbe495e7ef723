-- Each player's colour.
return { "#20e0ff", "#50ff50" }
