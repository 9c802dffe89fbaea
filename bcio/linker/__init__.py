"""Whole programs: linking modules, copying between them, and cutting them down."""

# build: compile
