"""What `bcio opt` does to each module, in a form that can be set up again in a worker."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Generic, NamedTuple, cast

from bcio.cli.conversion import Converter
from bcio.cli.shader_options import ShaderOptions
from bcio.io.files import is_ordinary_file, read_file
from bcio.io.transforming import Item, NewContext, Result, Transform
from bcio.io.workers import WorkerError, Workers, detached
from bcio.ir.context import Context
from bcio.ir.diagnostics import Diagnostic
from bcio.ir.module import Module
from bcio.targets.losses import Losses

if TYPE_CHECKING:
    from bcio.cli.pipeline import PassOptions

# A cluster's worker has threads and outlives the command, and a pass can be registered only once.
_plugin_lock = threading.RLock()
#: By its path and its contents, the passes of each plugin.
_loaded_plugins: dict[tuple[str, bytes], list[str]] = {}


class Settings(NamedTuple):
    new_converter: Callable[[], Converter]
    shader: ShaderOptions
    passes: PassOptions | None
    plugins: Sequence[str]
    drops_unknown: bool
    adds_summary: bool


@dataclass
class Attempt(Generic[Result]):
    """All that comes back from a piece of work."""

    result: Result | None = None
    error: Exception | None = None
    warnings: list[str] = field(default_factory=list)
    losses: Losses = field(default_factory=Losses)


class Optimizer:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.pipeline = None
        with _plugin_lock:
            load_plugins(settings.plugins)
            if settings.passes is not None:
                from bcio.cli.pipeline import Pipeline

                self.pipeline = Pipeline(settings.passes)
        self.converter = settings.new_converter()

    def transform(self, module: Module) -> None:
        if self.settings.drops_unknown:
            from bcio.io.unknown import drop_unknown

            drop_unknown(module)
        module.materialize()
        if self.pipeline is not None:
            self.pipeline.run(module)
        self.converter.finish(module)
        self.settings.shader.apply(module)
        if self.settings.adds_summary:
            module.add_summary()

    def report(self, subject: str) -> None:
        self.converter.report(subject)
        if self.pipeline is not None:
            self.pipeline.report()

    def attempts(
        self,
        workers: Workers,
        work: Callable[[Item, Transform, NewContext], Result],
        items: Sequence[Item],
        in_order: bool = False,
    ) -> Iterator[tuple[Item, Attempt[Result]]]:
        """Have the workers do `work` on each item. What the successes lose is added up here."""
        task = partial(_attempt, self if workers.is_serial else self.settings, work)
        for item, attempt in workers.run(task, items, in_order):
            if isinstance(attempt, WorkerError):
                attempt = Attempt(error=attempt)
            if attempt.error is None:
                self.converter.losses.update(attempt.losses)
            yield item, attempt

    def spread(
        self,
        workers: Workers,
        new_context: NewContext,
        work: Callable[[Item, Transform, NewContext], Result],
        items: Sequence[Item],
        places: Sequence[str],
    ) -> Iterator[Result]:
        """A `Spread`, once it has its first two arguments. The first failure ends it."""
        context = new_context()
        for index, (_, attempt) in enumerate(self.attempts(workers, work, items, in_order=True)):
            for warning in attempt.warnings:
                context.warn(warning)
            if isinstance(attempt.error, WorkerError):
                raise attempt.error.within(places[index])
            if attempt.error is not None:
                raise attempt.error
            context.report_progress("modules", index, len(items))
            yield cast(Result, attempt.result)

    def attempt(self, work: Callable[[Transform, NewContext], Result]) -> Attempt[Result]:
        attempt: Attempt[Result] = Attempt()

        def note(diagnostic: Diagnostic) -> None:
            if diagnostic.severity == "warning":
                attempt.warnings.append(diagnostic.message)

        total, self.converter.losses = self.converter.losses, attempt.losses
        try:
            attempt.result = work(self.transform, partial(Context, diagnostic_handler=note))
        except Exception as error:
            attempt.error = detached(error)
        self.converter.losses = total
        return attempt


def _attempt(
    source: Optimizer | Settings, work: Callable[[Item, Transform, NewContext], Result], item: Item
) -> Attempt[Result]:
    try:
        optimizer = source if isinstance(source, Optimizer) else Optimizer(source)
    except Exception as error:
        return Attempt(error=detached(error))
    return optimizer.attempt(partial(work, item))


def load_plugins(paths: Sequence[str]) -> None:
    """Load these, in the place of an earlier command's, which may be older versions of them."""
    if not paths:
        return
    from bcio.transforms.registry import load_plugin, remove_passes

    wanted = [(path, read_file(path) if is_ordinary_file(path) else b"") for path in paths]
    for key in _loaded_plugins.keys() - set(wanted):
        remove_passes(_loaded_plugins.pop(key))
    for key in wanted:
        if key not in _loaded_plugins:
            _loaded_plugins[key] = load_plugin(key[0])
