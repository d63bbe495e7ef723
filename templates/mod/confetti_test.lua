test("confetti falls", function(t)
  t:step(20)
  assert(t.world:count("confetti") == 1)
end)
