var([x, y], real).
given(g1, x * x + y * y =< 1, "The point lies in the unit disc").
claim(1, c1, x * y =< 1 / 2, [g1], "So xy is at most 1/2").
claim(2, c2, x + y =< 1, [g1], "So x + y is at most 1").
