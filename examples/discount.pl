% A sound chain: a coat at 80 with a quarter off.
var([price, discount, paid], real).
given(g1, price = 80, "a coat costs 80").
given(g2, discount = price / 4, "a quarter is taken off").
given(g3, paid = price - discount, "what is paid").
claim(1, c1, and(discount = 80 / 4, 80 / 4 = 20), [g1, g2], "the discount is 80 / 4 = 20").
claim(2, c2, and(paid = 80 - 20, 80 - 20 = 60), [g1, g3, c1], "so 80 - 20 = 60 is paid").
