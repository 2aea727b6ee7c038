"""Make data, and put measured data on a scale that can be tested."""
