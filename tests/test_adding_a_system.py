"""The example in docs/adding-a-system.md, added to a copy of the project as that page says."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.checkout import ROOT, copy_sources

PAGE = (ROOT / "docs" / "adding-a-system.md").read_text(encoding="utf-8")


@pytest.mark.timeout(600)
def test_one_package_and_one_line_pass_the_shared_tests(tmp_path):
    project = copy_sources(tmp_path / "project")
    # The pages are not built again: they must learn the game from the server.
    shutil.copytree(ROOT / "vttbridge" / "static", project / "vttbridge" / "static")
    package, test = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    [line] = re.findall(r"`(_load\(.*\),)`", PAGE)
    registry = project / "vttbridge" / "systems" / "__init__.py"
    registry.write_text(registry.read_text().replace("_ALL = (", f"_ALL = (\n    {line}"))
    (registry.parent / "favours").mkdir()
    (registry.parent / "favours" / "__init__.py").write_text(package, encoding="utf-8")
    (project / "tests" / "systems" / "test_favours.py").write_text(test, encoding="utf-8")

    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    chosen = ["-k", "favours or test_schemas or test_migrations", "--basetemp", tmp_path / "run"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--verbose", *chosen],
        cwd=project,
        env={**env, "PYTHONPATH": str(project)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    suites = set(re.findall(r"tests/(\w+)/\S*favours\S* PASSED", run.stdout))
    assert suites >= {"invariants", "protocol", "systems", "web"}
