"""Where a character's Credit Points went: twenty story hooks of vttbridge's own."""

from typing import Annotated

from msgspec import Struct

from vttbridge.model.fields import STORY, Input


class Hook(Struct, frozen=True):
    text: Annotated[str, Input("Story hook", min_length=1, max_length=300, pattern=STORY)]


OUR_HOOKS = tuple(
    map(
        Hook,
        (
            "The ship's mind went on strike until you paid its back wages. What is it saving for?",
            "Forty days of quarantine, billed by the hour. What did the medics remove, and keep?",
            "A clone of you has been living well on your account. Why does it have a better claim?",
            "The egg in your hold hatched, and it eats only platinum. What is coming to fetch it?",
            "You paid for a shipmate's funeral. So who sent this morning's message in her voice?",
            "A bad jump cost you nine years of docking fees in one night. What else has changed?",
            "An oracle sold you the date of your death. It was last week. Who went in your place?",
            "You funded a well on a dust moon. The drill broke into a room. Who was asleep there?",
            "A court of machines fined you for a crime you will commit next month. What is it?",
            "Your blade began to sing, and a smith charged dearly to hush it. What was the song?",
            "You paid a surgeon to cut out one memory. Why does the receipt say 'third visit'?",
            "You bought air for a drifting pilgrim barge. What do they now expect of their saint?",
            "Your memoirs sold a single copy, and the printer wants paying. Who is the reader?",
            "You have inherited a small moon, along with its unpaid taxes. Who still lives on it?",
            "A lighthouse keeper charged you a toll for a lane that is on no chart. Where did "
            "the ship ahead of you go?",
            "Your shadow was impounded at a sorcerers' port, and you paid to get it back. Whose "
            "did they give you?",
            "The stowaway you put through flight school has vanished before her last exam. What "
            "did she see on her solo run?",
            "Hull-mites ate your heat shield, and the new one is second-hand. Why do old "
            "warships salute it?",
            "You paid a choir to keep a dying star calm for one more month. What happens when "
            "the month is up?",
            "Your translator insulted an ambassador, and the apology took six banquets. Who had "
            "been teaching it?",
        ),
    )
)
