"""The generator of `bcio/records/`."""
