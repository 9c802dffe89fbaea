"""Passes, and the manager that runs them."""
