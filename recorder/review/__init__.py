"""The page where people check records, and its server."""

from sic.recorder.review.server import ReviewServer

__all__ = ["ReviewServer"]
