"""Development tools. Run each from the project's root, as `python -m tools.NAME`."""
