"""An event as lines of plain text."""

from collections.abc import Iterator, Mapping
from typing import Any

from vttbridge.dice import Die
from vttbridge.model.events import Event, Rolled

_MAX_FACES = 40


def _face(die: Die) -> str:
    face = ("tails", "heads")[die.face] if die.sides == "C" else str(die.face)
    face += "!" * die.exploded + "*" * die.success + "x" * die.failure
    return f"({face})" if die.dropped or die.rerolled else face


def _roll(roll: Rolled, revealed: bool) -> str:
    faces = [*map(_face, roll.dice[:_MAX_FACES]), *["..."] * (len(roll.dice) > _MAX_FACES)]
    parts = (
        roll.label and f"{roll.label}:",
        roll.formula,
        f"[{' '.join(faces)}]" if faces else "",
        "is void" if roll.total is None else f"= {roll.total}",
        "(entered by the GM)" * roll.entered,
        ("(revealed)" if revealed else "(secret)") * roll.secret,
    )
    return " ".join(filter(None, parts))


def details(event: Event[Any], scores: Mapping[str, str], arrow: str) -> Iterator[str]:
    """`scores` has their labels, by field. Some of the lines may be empty."""
    revealed = not event.secret and bool(event.reveals or event.message)
    yield from (_roll(roll, revealed) for roll in event.rolls or ())
    yield "" if event.rolls else event.formula or ""
    yield ", ".join(f"{modifier.name} {modifier.value:+}" for modifier in event.modifiers or ())
    yield event.outcome
    for change in event.changes or ():
        score = change.label or scores.get(change.field, change.field.replace("_", " "))
        before = change.before_text or f"{change.before:,}"
        yield f"{change.name}: {score} {before} {arrow} {change.after_text or f'{change.after:,}'}"
    if event.called and not event.call:
        yield f"Called on: {', '.join(called.name for called in event.called)}"
    for note in event.notes or ():
        yield f"{note.mark.title()}: {note.text}" if note.mark in ("hit", "miss") else note.text


def heading(event: Event[Any]) -> str:
    title = event.title or event.type.replace("_", " ").capitalize()
    who = event.roller or event.asked_by or event.by
    return f"{who}: {title}" if who else title
