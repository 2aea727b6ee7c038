"""Settings for every test, the lessons and the docstring examples included."""

import os

import matplotlib.font_manager  # noqa: F401 (builds the font cache, or a lesson would announce it)
from hypothesis import settings

# Whether a progress bar appears depends on the machine's speed.
os.environ["TQDM_DISABLE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
