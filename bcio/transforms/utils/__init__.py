"""Edits that several passes share."""

# build: compile
