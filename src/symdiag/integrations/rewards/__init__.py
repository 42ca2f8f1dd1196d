"""Turning a chain into a number that a policy cannot raise by padding."""
