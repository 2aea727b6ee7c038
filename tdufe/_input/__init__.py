"""What users pass in: checks, labels, and the design that names describe."""
