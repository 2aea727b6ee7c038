"""The article's method and its rivals, on plain arrays. Start with hosvd.py and article.py."""
