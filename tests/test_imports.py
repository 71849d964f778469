"""No module imports itself by way of others, even from inside a function."""

from graphlib import TopologicalSorter

import grimp


def test_there_is_no_import_circle():
    graph = grimp.build_graph("petard", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # This import is inside a method, so the graph does count those.
    assert "petard.odds.charts" in imports["petard.odds.answers"]
    TopologicalSorter(imports).prepare()  # Its CycleError names the modules in the circle.
