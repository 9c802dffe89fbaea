"""DXIL programs: what they declare, edits in their own words, and their containers' upkeep."""
