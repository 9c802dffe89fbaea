"""The passes for Objective-C's automatic reference counting (ARC)."""

# build: compile
