"""Draw the README's figure."""

from pathlib import Path

import matplotlib.pyplot as plt

import tdufe

plt.style.use("tdufe.course.lesson")
sim = tdufe.article_data()
figure, (left, right) = plt.subplots(1, 2, figsize=(8.5, 2.8), width_ratios=[2, 3])
tdufe.plot.pattern(tdufe.select(sim.x, "article"), ax=left)
tdufe.plot.feature_vector(tdufe.hosvd(sim.x), truth=sim.truth, ax=right)
left.set_title("a pattern, found without labels")
right.set_title("the 10 of 1,000 features that follow it")
figure.savefig(Path(__file__).resolve().parent.parent / "docs" / "images" / "overview.png")
