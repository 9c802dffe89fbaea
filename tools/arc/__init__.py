"""Random Objective-C programs, and a runtime that checks their reference counts."""
