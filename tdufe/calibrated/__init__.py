"""The calibrated test, on plain arrays: standardise, search, permute."""
