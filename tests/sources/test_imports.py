import graphlib
import re
from pathlib import Path

from pagebeam import sources


def test_no_modules_import_each_other_even_inside_functions():
    paths = list(Path(sources.__file__).parent.rglob("[!_]*.py"))
    pattern = r"from pagebeam\.sources\.(?:containers\.|(?!containers))(\w+) import"
    imports = {path.stem: re.findall(pattern, path.read_text()) for path in paths}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(paths)


def test_the_containers_build_on_the_sources_and_not_the_reverse():
    paths = list(Path(sources.__file__).parent.glob("*.py"))
    assert paths
    assert [path.name for path in paths if re.search(r"pagebeam\.(sources\.containers|inputs)", path.read_text())] == []
