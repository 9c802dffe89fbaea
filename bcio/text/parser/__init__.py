"""The parser of IR text. `module.parse_module` is the way in."""
