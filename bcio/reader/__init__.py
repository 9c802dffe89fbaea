"""Records to IR, with a file for each block."""

# build: compile
