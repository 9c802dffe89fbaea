"""Retain and release pairs across the control-flow graph.

A pair is only needed from the first instruction that may lower the object's count to the last that
uses it. One walk goes up from each release and one goes down from each retain. Where they agree,
the calls are moved to those two points, or removed if the first does not come before the second.
"""
