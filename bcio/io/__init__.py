"""From files to modules and back: loading, saving, archives and pickles."""
