"""The version of bcio."""

__all__ = ["__version__"]

#: The version of bcio.
__version__ = "0.1.0"
