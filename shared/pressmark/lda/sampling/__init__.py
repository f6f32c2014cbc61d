"""The Gibbs samplers: their kernels, their counts and their threads."""
