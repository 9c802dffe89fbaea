"""A ThinLTO summary as the `^N` entries of the text."""

# build: interpret

from bcio.text.printer.summary.entries import summary_text

__all__ = ["summary_text"]
