"""The IR in memory. Its public names are exported by `bcio`."""

# build: compile
