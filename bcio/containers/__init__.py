"""The files that bitcode comes in, recognised by content. This package knows no IR."""
