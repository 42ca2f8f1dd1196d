"""From the formulas of a chain to what it asserts: which are claims, what each rests on, and how long it stands."""
