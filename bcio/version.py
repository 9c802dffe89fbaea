"""The version of bcio."""

__version__ = "0.1.0"
