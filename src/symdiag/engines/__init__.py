"""Deciding formulas: exact arithmetic in this process; SWI-Prolog, Z3 and SymPy in workers that can be killed."""
