"""Calls to intrinsics: their names, their signatures, and code for those that a release lacks."""
