"""The Self-Auditor: is an apparent violation an error of the chain's reasoning, or of its translation?"""
