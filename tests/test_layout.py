"""The shape of the package. The order of its layers is checked by the import rules in pyproject.toml."""

import pkgutil
from graphlib import TopologicalSorter

import grimp

import cbsim


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("cbsim", cache_dir=None)  # with the imports that are only for type checkers
    # The package itself names the public interface, and loads none of it until it is used.
    imports = {
        module: graph.find_modules_directly_imported_by(module) for module in graph.modules - {"cbsim"}
    }
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("cbsim.rules.rules") < order.index("cbsim.games.game")


def test_no_module_has_the_name_of_a_public_function_which_importing_it_would_replace():
    assert {module.name for module in pkgutil.iter_modules(cbsim.__path__)}.isdisjoint(cbsim.__all__)
