"""Fails if modules import each other in a circle. Imports inside functions count."""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

graph = grimp.build_graph("pagelens", cache_dir=None)
imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
try:
    TopologicalSorter(imports).prepare()
except CycleError as error:
    sys.exit(f"These modules import each other in a circle: {' ← '.join(error.args[1])}")
print(f"None of the {len(imports)} modules is in a circle of imports.")
