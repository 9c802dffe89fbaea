"""IR to records, for the module's own release. What that release cannot express is refused."""

# build: compile
