"""What `bcio opt` does with an archive."""

from bcio.archives import rewrite_members

__all__ = ["rewrite_members"]
