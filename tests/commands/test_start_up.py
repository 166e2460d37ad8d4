"""What is loaded, since that is what start-up costs."""

import json
import subprocess
import sys

import pytest
from django.core.management import get_commands

import aggregation
from tests.builders import claim
from tests.programs import ROOT
from verdicts.management.summaries import SUMMARIES

HEAVY = {"celery", "dateutil", "django.db.models", "numpy", "openpyxl", "scipy", "verdicts.site.settings"}
COMMAND = "from verdicts.cli import main; main()"


def loaded_by(code, *arguments):
    script = f"{code}\nimport sys; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return set(done.stderr.splitlines()[-1].split())


@pytest.fixture
def claims(tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text("\n".join(json.dumps(claim(id=f"c{n}", gold="SUPPORTED")) for n in range(12)))
    return path


def test_the_list_of_commands_loads_no_library():
    assert not loaded_by(COMMAND, "--help") & {"django", "pydantic", *HEAVY}


def test_every_command_is_in_the_list():
    assert list(SUMMARIES) == sorted(name for name, app in get_commands().items() if app == "verdicts")


def test_importing_the_package_loads_no_library():
    assert not loaded_by("import aggregation") & {"pydantic", *HEAVY}


def test_aggregating_claims_loads_nothing_for_databases_learning_or_answers(claims):
    assert not loaded_by(COMMAND, "aggregate", claims) & {"aggregation.answers.reading", *HEAVY}


def test_evaluating_loads_neither_the_models_nor_a_minimiser(claims):
    assert not loaded_by(COMMAND, "evaluate", claims) & {"django.db.models", "scipy.optimize"}


def test_a_desk_starts_without_the_libraries_for_learning_and_workbooks():
    start = (
        "import os, django; os.environ['DJANGO_SETTINGS_MODULE'] = 'verdicts.site.settings'; django.setup()"
    )
    loaded = loaded_by(f"{start}; import verdicts.site.urls, verdicts.tasks")

    assert not loaded & {"authlib", "numpy", "openpyxl", "scipy", "xlsxwriter"}


def test_the_package_offers_its_names_and_its_modules_as_attributes():
    assert all(getattr(aggregation, name).__name__ == name for name in aggregation.__all__)
    assert set(aggregation.__all__) <= set(dir(aggregation))
    assert "aggregation.policy" in loaded_by("import aggregation; aggregation.policy.Policy()")
    with pytest.raises(AttributeError, match="has no attribute 'agregate'"):
        _ = aggregation.agregate
