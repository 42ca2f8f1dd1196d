% Ann, Bob and Cy sit in seats 1 to 3. Step 2 picks one of two possible orders, with no reason to.
var([ann, bob, cy], int).
constraint(seats, and(ann >= 1, ann =< 3, bob >= 1, bob =< 3, cy >= 1, cy =< 3), "there are three seats").
constraint(apart, distinct([ann, bob, cy]), "nobody shares a seat").
given(g1, ann < bob, "Ann sits to the left of Bob").
given(g2, ann < cy, "Ann sits to the left of Cy").
claim(1, c1, ann = 1, [g1, g2], "Ann is in seat 1").
claim(2, c2, bob = 2, [c1, g1], "so Bob is in seat 2").
claim(3, c3, cy = 3, [c1, c2], "which leaves seat 3 for Cy").
