"""What `python -m tools.generate_codecs` writes from `schemas/`."""
