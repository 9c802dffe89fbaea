"""Questions about the IR. Nothing here changes it."""

# build: compile
