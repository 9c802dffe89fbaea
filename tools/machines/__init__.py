"""Asking the real releases about machines."""
