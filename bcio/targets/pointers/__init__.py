"""From opaque pointers to typed ones (`typed.py`) and back (`opaque.py`)."""
