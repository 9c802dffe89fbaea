"""A graph to show in a notebook or to hand to Graphviz."""

# build: interpret

from __future__ import annotations

from bcio.errors import BcioError

__all__ = ["Graph"]


class Graph:
    """What `Function.graph` returns. Jupyter draws it, and `str()` gives it in the DOT language."""

    def __init__(self, dot: str) -> None:
        self._dot = dot

    def to_svg(self) -> str:
        """The drawing. It is made by Graphviz's `dot` program, which must be on the `PATH`."""
        import subprocess

        command = ["dot", "-Tsvg"]
        try:
            done = subprocess.run(command, input=self._dot, capture_output=True, encoding="utf-8")
        except OSError as error:
            raise BcioError(f"drawing a graph needs Graphviz's `dot`: {error.strerror}") from None
        if done.returncode:
            raise BcioError(f"Graphviz could not draw the graph: {done.stderr.strip()}")
        return done.stdout

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        try:
            return {"image/svg+xml": self.to_svg(), "text/plain": self._dot}
        except BcioError as error:
            return {"text/plain": f"// {error}\n{self._dot}"}

    def __str__(self) -> str:
        return self._dot
