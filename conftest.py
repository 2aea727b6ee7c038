"""Settings for every test, the lessons and the docstring examples included."""

import os

import matplotlib.font_manager  # noqa: F401 (builds the font cache, or a lesson would announce it)
from hypothesis import settings
from lesson_files import ORIGINALS, lessons

# A learner's own notebook or script is no test, even if it has strayed among the lessons.
collect_ignore = [path for path in ORIGINALS.iterdir() if path not in lessons()]

# Whether a progress bar appears depends on the machine's speed.
os.environ["TQDM_DISABLE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
