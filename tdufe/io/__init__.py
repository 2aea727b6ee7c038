"""Read tables and sample sheets, and save results."""
