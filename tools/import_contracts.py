"""An import-linter contract of our own: its wildcards cannot match part of a module's name."""

from typing import Any

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class NodesOnly(Contract):
    """Only the `adapters` package and modules named *_node import `library` directly."""

    library = fields.StringField()
    adapters = fields.StringField()

    def check(self, graph: ImportGraph, verbose: bool, **kwargs: Any) -> ContractCheck:
        library = str(self.library)
        is_imported = library in graph.modules
        importers = graph.find_modules_that_directly_import(library) if is_imported else set()
        offenders = sorted(
            module
            for module in importers
            if module.partition(".")[0] != str(self.adapters) and not module.endswith("_node")
        )
        return ContractCheck(kept=not offenders, metadata={"offenders": offenders})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for module in check.metadata["offenders"]:
            output.print_error(
                f"{module} imports {self.library}. "
                f"Move that code to {self.adapters} or to a module named *_node."
            )
