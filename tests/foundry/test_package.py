import json
import re
from pathlib import Path

from vttbridge import __version__

SOURCE = Path(__file__).parents[2] / "clients" / "foundry"


def test_the_zip_holds_the_served_manifest_and_all_that_it_names(server, manifest, package):
    assert json.loads(package.read("module.json")) == manifest
    assert manifest["version"] == __version__
    assert manifest["manifest"] == f"{server.url}/foundry/module.json"
    assert manifest["flags"]["vttbridge"]["address"] == server.url
    assert "verified" not in manifest["compatibility"]
    named = manifest["esmodules"] + manifest["styles"] + [e["path"] for e in manifest["languages"]]
    assert sorted(package.namelist()) == sorted(["module.json", "licences.txt", *named])
    assert b"\npreact " in package.read("licences.txt")


def test_every_string_is_used(package):
    source = "".join(path.read_text(encoding="utf-8") for path in SOURCE.glob("*.ts*"))
    keys = json.loads(package.read("lang/en.json"))["VTTBRIDGE"]
    of_verdicts = {"verified"}
    words = {re.sub("(Name|Hint)$", "", key) for key in keys} - of_verdicts
    assert [word for word in words if not re.search(f'[".]{word}"', source)] == []


def test_no_style_reaches_outside_the_module(package):
    css = package.read("vttbridge.css").decode()
    css = re.sub(r"@keyframes[^{]*{(?:[^{}]*{[^}]*})*}", "", css)
    rules = re.findall(r"(?:^|[{}])([^@{}]+)(?={)", css)
    selectors = [
        each for rule in rules for each in re.sub(r"\([^()]*,[^()]*\)", "", rule).split(",")
    ]
    assert len(selectors) > 50
    assert [each for each in selectors if not re.search(r"\.(vb|vttbridge)\b", each)] == []
