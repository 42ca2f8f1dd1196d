"""Terms and programs: the typed language that every translator writes and the one verifier reads."""
