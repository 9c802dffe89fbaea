"""What `bcio info`, `bcio dump`, `bcio diff` and `bcio cfg` show of a file."""
