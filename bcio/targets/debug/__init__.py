"""Debug info: records and calls, expressions, and the layout of nodes."""
