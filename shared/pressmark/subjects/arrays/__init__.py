"""Sparse tables, and the kernels that multiply them and carry values along a hierarchy."""
