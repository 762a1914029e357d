import asyncio
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest
from click.testing import CliRunner

from tests.support.redis import free_ports
from tests.support.server import Server, cli
from vttbridge.cli import main

ESCAPES = "Café \x1b[2J\x9b31m\u202e"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(autouse=True)
def _surroundings(server, tmp_path, monkeypatch):
    monkeypatch.setenv("VTTBRIDGE_DATA_DIR", str(server.directory / "data"))
    monkeypatch.delenv("VTTBRIDGE_REDIS_URL", raising=False)
    monkeypatch.chdir(tmp_path)


def invoke(*args, **more):
    return CliRunner().invoke(main, args, catch_exceptions=False, color=True, **more)


def run(*args, **more):
    result = invoke(*args, **more)
    assert result.exit_code == 0, result.output
    return result.stdout


def error(*args, **more):
    result = invoke(*args, **more)
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    return line


def harmless(text):
    return not set(text) & set("\x1b\x9b\u202e")


@pytest.fixture
def made(monkeypatch):
    """A table with a name that 0.1.0 accepted."""
    monkeypatch.setattr("vttbridge.admin.hosting._checked", msgspec.convert)
    return json.loads(run("table", "create", ESCAPES, "--system", "stardrive", "--json"))


@pytest.mark.parametrize(
    ("system", "price"),
    [
        ("stardrive", {"dc": 0}),
        ("d20-modern", {"dc": 13}),
        ("potestas", {"value": 0}),
        ("solar-blades", {"modifier": 0}),
        ("alternity", {"cost": 1500, "availability": 0}),
        ("virgin-expanse", {"rarity": "common", "quantity": "single", "craftsmanship": "common"}),
    ],
)
def test_a_clean_shop_file_gives_exactly_its_columns(system, price):
    rows = f"name,{','.join(price)}\nCafé,{','.join(map(str, price.values()))}\n"
    printed = run("shop", "check", "-", "--system", system, "--json", input=rows)
    assert json.loads(printed) == [{"name": "Café", "price": price}]


def test_shop_check_for_people():
    check = ("shop", "check", "-", "--system", "stardrive")
    printed = run(*check, input="name,dc,stock\nCafé,3,2\n")
    assert printed.startswith("Café: DC 3; 2 in stock\n")
    line = error(*check, "--json", input=f"name,dc\nAxe,3\nSaw,{ESCAPES}\n")
    assert line.startswith("Line 3:")
    assert harmless(line)


def test_shop_check_reports_its_guesses_and_takes_the_gms():
    check, rows = (
        ("shop", "check", "-", "--system", "stardrive"),
        "Weapon\tDC\tMaker\nAxe\t3\tOda\n",
    )
    guessed = CliRunner().invoke(main, check, input=rows + "Fist\t—\tNobody")
    assert (guessed.exit_code, guessed.stdout.splitlines()[0]) == (
        0,
        "Axe: DC 3; Maker (GM only) Oda",
    )
    assert "“Weapon” was taken for the Name" in guessed.stderr
    told = run(*check, "--column", "Maker=detail", "--leave-out", "Saw", input=rows + "Saw\t$5")
    assert told.startswith("Axe: DC 3; Maker Oda\nWares ready to import: 1")


def test_a_card_shows_hits_failures_dropped_dice_and_coins(made):
    link = made["links"]["player"]
    assert "[1* 1x (1)] = 2\n" in run("roll", link, "{d1cs,d1cf,d1-1}k2")
    assert run("roll", link, "1dc").endswith(("[heads] = 1\n", "[tails] = 0\n"))


def test_roll_export_and_verify(made):
    link = made["links"]["player"]
    assert "Player: Luck\n    2d1+3 [1 1] = 5\n" in run("roll", link, "2d1", "+", "3 # Luck")
    event = json.loads(run("roll", "1d20", "--json", env={"VTTBRIDGE_LINK": link}))
    assert "=" not in run("roll", link, "12d10 # Poison", "--visibility", "blind")

    record = run("table", "export", made["table"])
    *lines, last = map(json.loads, record.splitlines())
    assert (lines[1]["title"], lines[3], last["count"]) == (ESCAPES, event, 4)
    assert harmless(record)
    assert "Poison" not in record
    # The last is what Windows PowerShell's > makes of it.
    garbled = record.encode().decode("cp437").replace("\n", "\r\n").encode("utf-16")
    for saved in (record.encode(), record.encode("utf-8-sig"), garbled):
        Path("record").write_bytes(saved)
        printed = run("verify", "record")
        assert "Public rolls checked: 2" in printed
        assert lines[1]["anchors"][0]["anchor"] in printed
    assert json.loads(run("verify", "-", "--json", input=record))["hidden"] == 1
    assert "Event 2 (Luck" in error("verify", "-", input=record.replace('"total":5', '"total":6'))
    assert "not an export" in error("verify", "-", input=b"\x1f\x8b\xff\x00")


def test_backup_delete_and_restore(made):
    table, link = made["table"], made["links"]["gm"]
    run("table", "backup", table)
    [file] = map(str, Path().iterdir())
    Path("notes").write_bytes(b"mine")
    assert "--overwrite" in error("table", "backup", table, "notes")
    assert Path("notes").read_bytes() == b"mine"
    run("table", "backup", table, "notes", "--overwrite")
    [mine, named] = (gzip.decompress(Path(f).read_bytes()).splitlines() for f in ("notes", file))
    assert mine[1:] == named[1:]
    assert "Cannot write" in error("table", "backup", table, "no/such/folder")

    refusal = error("table", "restore", file)
    assert "--replace" in refusal
    for answer in ("n\n", ""):
        asked = invoke("table", "delete", table, input=answer)
        assert asked.exit_code == 1
    listed = run("table", "list")
    assert table in listed
    assert harmless(refusal + asked.output + listed)

    run("table", "delete", table, input="y\n")
    assert table not in run("table", "list", "--json")
    assert error("roll", link, "1d6")
    assert json.loads(run("table", "restore", file, "--json"))["table"] == table
    assert json.loads(run("roll", link, "1d6", "--json"))["seq"] == 3
    run("table", "restore", file, "--replace")
    assert json.loads(run("roll", link, "1d6", "--json"))["seq"] == 3
    run("table", "delete", table, "--yes")


def test_a_restore_keeps_a_replaced_link_dead_or_says_that_it_cannot_tell(made):
    table, leaked = made["table"], made["links"]["gm"]
    run("table", "backup", table, "file")
    successor = run("table", "link", table)
    run("table", "delete", table, "--yes")
    assert "replace-links" not in run("table", "restore", "file")
    assert "not valid" in error("roll", leaked, "1d6")
    assert "GM: Roll" in run("roll", successor, "1d6")

    told = run("table", "restore", "file", "--data-dir", "elsewhere")
    assert "  GM (gm)\n  Player (player)\n  Overlay (spectator)\n" in told
    assert f"vttbridge table replace-links {table}" in told


@pytest.mark.parametrize("restoring", [False, True])
def test_every_link_is_replaced_at_once(made, restoring):
    run("table", "backup", made["table"], "file")
    command = ["restore", "file", "--replace", "--new-links"]
    command = command if restoring else ["replace-links", made["table"]]
    first = [word for word in run("table", *command).split() if "#token=" in word]
    assert "Player: Roll" in run("roll", first[1], "1d6")
    printed = json.loads(run("table", *command, "--json"))
    second = printed["links"] if restoring else printed
    assert all(
        "not valid" in error("roll", old, "1d6") for old in (*first, *made["links"].values())
    )
    assert "GM: Roll" in run("roll", second[0]["url"], "1d6")


def test_a_new_link_for_the_gm(made):
    old, extra = made["links"]["gm"], run("table", "link", made["table"], "--keep")
    assert all("GM: Roll" in run("roll", link, "1d6") for link in (old, extra))
    new = run("table", "link", made["table"])
    assert "GM: Roll" in run("roll", new, "1d6")
    assert all("not valid" in error("roll", link, "1d6") for link in (old, extra))


def test_errors_are_one_line(made):
    for command in ("export", "backup", "delete", "link", "replace-links"):
        assert error("table", command, "0123456789ab") == "Error: There is no such table."
    assert "1 to 100" in error("table", "create", " ", "--system", "potestas")
    assert "Unicode" in error("table", "create", "\udce9", "--system", "potestas")
    assert "position 4" in error("roll", made["links"]["gm"], "4d6zz")
    assert error("roll", made["links"]["overlay"], "1d6")
    assert "not a seat's link" in error("watch", "http://127.0.0.1/#host=abc")
    unreachable = error("watch", f"http://127.0.0.1:{free_ports(1)[0]}/#token=hush")
    assert "Cannot connect" in unreachable
    assert "hush" not in unreachable


def test_a_long_run_shows_progress_on_stderr(made, monkeypatch):
    assert invoke("table", "export", made["table"]).stderr == ""
    monkeypatch.setattr("vttbridge.cli.console.QUIET_SECONDS", 0)
    assert invoke("table", "export", made["table"]).stderr == "Exporting: 100%\n"


def test_watch_on_a_console_that_is_not_utf8(made):
    def watch(*flags):
        command = [sys.executable, "-m", "vttbridge", "watch", made["links"]["overlay"], *flags]
        env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=env)

    with watch() as plain, watch("--json") as lines:
        try:
            assert all(b"Watching" in each.stderr.readline() for each in (plain, lines))
            event = json.loads(run("roll", made["links"]["gm"], "1d1 # é剣", "--json"))
            assert json.loads(lines.stdout.readline()) == event
            assert b"#2 GM: \xe9?" in plain.stdout.readline()
            run("table", "delete", made["table"], "--yes")
            assert plain.wait(30) == 1
            assert plain.stderr.read().strip() == b"Error: The host has deleted this table."
        finally:
            plain.kill()
            lines.kill()


def test_help_loads_nothing_heavy():
    code = "import sys, vttbridge.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"redis", "websockets", "python_calamine", "charset_normalizer"} & {*loaded}


def test_windows_takes_no_argument_for_a_file_pattern(monkeypatch, capsys):
    Path("gear [2].csv").write_text("name,dc\nRope,2")
    Path("gear 2.csv").write_text("name,dc\nAxe,9")
    monkeypatch.setattr("click.core.os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    words = ["shop", "check", "gear [2].csv", "--system", "stardrive", "--json"]
    monkeypatch.setattr(sys, "argv", ["vttbridge", *words])
    main(standalone_mode=False)
    assert json.loads(capsys.readouterr().out) == [{"name": "Rope", "price": {"dc": 2}}]


def test_a_tilde_in_the_data_directory_is_the_home_folder(tmp_path):
    home = tmp_path / "home"
    run("table", "list", env={"HOME": str(home), "VTTBRIDGE_DATA_DIR": "~/games"})
    assert (home / "games" / "vttbridge.sqlite3").exists()


def test_workers_are_refused_on_windows(monkeypatch):
    monkeypatch.setattr(
        sys.modules["vttbridge.cli.serve"], "sys", SimpleNamespace(platform="win32")
    )
    assert "does not work on Windows" in error("serve", "--workers", "2")


def test_a_failed_backup_leaves_no_traceback_at_exit():
    assert (
        cli("table", "backup", "nowhere", check=False).stderr == "Error: There is no such table.\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_preset_is_shown_checked_and_played(encoding):
    text = run("system", "show", "fate").replace("Fate Core", "Sort à nous")
    Path("mine.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert "Tie: 16/81 (19.8%)" in run("system", "check", "mine.toml")
    made = json.loads(run("table", "create", "Mine", "--system-file", "mine.toml", "--json"))
    assert "Sort à nous" in run("table", "export", made["table"])
    wares = run("shop", "check", "-", "--system-file", "mine.toml", input="name,difficulty\nMap,2")
    assert wares.startswith("Map: Difficulty 2")


def test_a_faulty_game_makes_no_table():
    Path("mine.toml").write_text(
        run("system", "show", "fate").replace("margin >= 3", "marjin >= 3")
    )
    for command in ("system", "check"), ("table", "create", "Mine", "--system-file"):
        assert "buy.outcomes[0].when: There is no field or value" in error(*command, "mine.toml")


async def test_roll_for_a_character_and_by_a_saved_rolls_name(server):
    table = await server.create_table()
    async with server.seat(table["tokens"]["gm"]) as gm:
        kay = (await gm.do("add_character", name="Kay", sheet={"wealth": 5}))["character"]
        await gm.do("save_roll", character=kay, name="Pick lock", formula="2d1", visibility="gm")

    def rolls(link=table["links"]["gm"]):
        assert "Kay: Roll\n    1d1 [1] = 1" in run("roll", link, "1d1", "--character", "kay")
        printed = run("roll", link, "pick", "lock", "--saved")
        assert "Kay: Pick lock\n    2d1 [1 1] = 2 (secret)" in printed
        assert "Choose from: Kay" in error("roll", link, "1d1", "--character", "Lee")

    await asyncio.to_thread(rolls)
