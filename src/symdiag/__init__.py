"""SymDiag finds the step where a chain of reasoning breaks, and proves it."""
