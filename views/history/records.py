"""What a run's record says, in words."""

import json
from datetime import UTC

from pagelens.scoring.analysis.history import setup_of
from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.run_record import Model, Plan

_SHORT_COMMIT = 7


def shortened(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"


def started(plan: Plan) -> str:
    return f"{plan.started.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if plan.started else "time unknown"


def parameters(setup: Model) -> str:
    return ", ".join(f"{key}={_value(value)}" for key, value in setup.params.items())


def swept(plan: Plan) -> str:
    return f"{plan.sweep.key}={','.join(plan.sweep.sets)}" if plan.sweep else ""


def commit(setup: Model) -> str:
    if not (setup.code and setup.code.commit):
        return ""
    changes = " with uncommitted changes" if setup.code.has_uncommitted_changes else ""
    return setup.code.commit[:_SHORT_COMMIT] + changes


def what_changed(benchmark: AnyBenchmark, a: ModelId, b: ModelId) -> str:
    """A sentence on how the setup of B differs from that of A."""
    setups = setup_of(benchmark, a), setup_of(benchmark, b)
    if setups[0] is not None and setups[0] == setups[1]:
        return "Both runs have the same setup, so a difference between them is noise."
    old, new = benchmark.runs[a.results], benchmark.runs[b.results]
    if a.name not in old.models or b.name not in new.models:
        return "One of the runs has no record, so what changed is unknown."
    before, after = _stated(old, a), _stated(new, b)
    changes = _changed_settings(before, after)
    if before.code and after.code and before.code.commit != after.code.commit:
        changes.append(f"the commit ({commit(before) or 'none'} → {commit(after) or 'none'})")
    elif None not in setups and before.code != after.code:
        changes.append("the code")
    stated = f"Changed: {', '.join(changes)}." if changes else ""
    unknown = "The records do not show whether the code is the same." if None in setups else ""
    return f"{stated} {unknown}".strip() or "The runs have different setups."


def _stated(plan: Plan, model: ModelId) -> Model:
    """A sweep's recorded name lists all of its single runs, so its values stand in for that."""
    setup = plan.models[model.name]
    return setup.model_copy(update={"name": f"a sweep of {swept(plan)}"}) if plan.sweep else setup


def _changed_settings(before: Model, after: Model) -> list[str]:
    changes = [f"the model ({before.name} → {after.name})"] if before.name != after.name else []
    is_same_model = before.name == after.name
    for key in before.params | after.params:
        if not is_same_model and (key not in before.params or key not in after.params):
            continue  # another model takes other parameters
        values = [
            _value(setup.params[key]) if key in setup.params else "not set" for setup in (before, after)
        ]
        if values[0] != values[1]:
            changes.append(f"{key} ({' → '.join(shortened(value, 40) for value in values)})")
    if is_same_model:
        keys = before.options | after.options
        changes += [f"the option {key}" for key in keys if before.options.get(key) != after.options.get(key)]
    return changes


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
