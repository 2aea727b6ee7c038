"""Answer keys: a file for each lesson, whose `KEYS` are computed when an answer is checked."""
