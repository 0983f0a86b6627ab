"""From a schema's text to a validator, and freeing it."""

from collections.abc import Iterator

from ..race import common_ground, race
from ..session import Bench
from ..table import Table, Target
from ..workloads import mcp_tools, real_schemas, sets

ORDER = 40


def run(bench: Bench) -> Iterator[Table]:
    large = Table("Compile, large schemas", "µs per schema", [Target(3)])
    large.notes.append(
        "Corvus keeps compiled patterns for the life of the process, so its figures leave them out."
    )
    for workload in sets(bench):
        race(bench, large, workload, "compile", scale=1e3)
    yield large

    tools = Table("Compile, tool schemas", "µs per schema", [Target(3)])
    for workload in (real_schemas(bench, "tool-calls"), mcp_tools(bench)):
        if bench.wants(workload.name):
            race(bench, tools, common_ground(bench, tools, workload, "compile"), "compile", 1e3)
    yield tools
