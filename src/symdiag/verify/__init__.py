"""Programs to findings. One verifier judges every program, whoever wrote it."""
