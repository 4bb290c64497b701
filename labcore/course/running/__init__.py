"""Executing notebooks: kernels, faults, and the reuse of earlier results."""
