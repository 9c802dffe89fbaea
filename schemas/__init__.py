"""The bitcode format, declared once. `tools/generate_codecs.py` turns it into `bcio/records/`."""
