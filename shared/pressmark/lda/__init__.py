"""Latent Dirichlet allocation by Gibbs sampling."""
