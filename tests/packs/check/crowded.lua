-- A hurdle must be jumped and a beam ducked. The beam comes straight after, before anyone can be down again.
obstacle "hurdle" { y = 80, hitboxes = { box(0, 0, 4, 60) }, spawn = { gap = -30 } }
obstacle "beam" { y = -40, hitboxes = { box(0, 0, 30, 148) }, spawn = { gap = 400 } }
