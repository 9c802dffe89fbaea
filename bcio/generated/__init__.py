"""What `python -m tools.generate_api` writes."""
