from bcio.archives import rewrite_members

__all__ = ["rewrite_members"]
