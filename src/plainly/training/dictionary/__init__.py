"""Mines a normalization dictionary from raw posts (Han, Cook and Baldwin 2012)."""

from plainly.training.dictionary.mining import Entry, mine_dictionary, mine_posts, write_dictionary
from plainly.training.dictionary.posts import Posts, read_posts
from plainly.training.dictionary.search import Trial, search_settings
from plainly.training.dictionary.settings import Settings

__all__ = [
    "Entry",
    "Posts",
    "Settings",
    "Trial",
    "mine_dictionary",
    "mine_posts",
    "read_posts",
    "search_settings",
    "write_dictionary",
]
