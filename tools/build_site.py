"""Build the lessons, the docs and the API reference into a static site that works offline.

python tools/build_site.py [FOLDER]    (by default build/site)
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "docs" / "site"
PAGES = ["notebooks/[01]?_*.ipynb", "docs/*.md", "docs/images/*", "teaching/*.md"]


def build(target: Path) -> int:
    with TemporaryDirectory() as scratch:
        # The pages keep their places, so that their links work here as they do in the repository.
        source = Path(scratch, "source")
        for path in (path for pattern in PAGES for path in ROOT.glob(pattern)):
            copy = source / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        shutil.copy(SITE / "api.rst", source)
        front = [
            path.read_text(encoding="utf-8") for path in (ROOT / "README.md", SITE / "contents.md")
        ]
        (source / "index.md").write_text("\n".join(front), encoding="utf-8")
        options = ["-W", "-q", "-c", SITE, "-d", Path(scratch, "cache", "doctrees")]
        return build_main([str(word) for word in (*options, source, target)])


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "build" / "site"
    if build(folder):
        raise SystemExit("The site has errors; see above.")
    print(f"Open {folder / 'index.html'}")
