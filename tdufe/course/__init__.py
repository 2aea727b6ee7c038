"""What only the lessons need: exercise checks, sliders, diagrams and a figure style."""

from tdufe.course.exercises import check

__all__ = ["check"]
