import inspect

import pytest


@pytest.fixture(scope="session", autouse=True)
def remembered_signatures():
    """These tests run hundreds of pipelines, and Beam spends a third of each on the same methods' signatures."""
    from apache_beam.transforms import core

    find, known = core.get_function_args_defaults, {}

    def remembered(function):
        if not inspect.ismethod(function):
            return find(function)
        if function.__func__ not in known:
            known[function.__func__] = find(function)
        return tuple(map(list, known[function.__func__]))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(core, "get_function_args_defaults", remembered)
        yield
