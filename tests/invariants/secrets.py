"""Who may know what, worked out from the documented rules and not from the product's filter."""

import json
import re
from collections import defaultdict

from vttbridge.model.entities import PARTY
from vttbridge.protocol.codec import encode
from vttbridge.table.views import ONLOOKER

WORD = re.compile(r"zq\d+x")


def words_in(*things):
    return set(WORD.findall(encode(things).decode()))


def plays(seat, character):
    return character is not None and character.visibility != "gm" and seat.id in character.owners


def knows(seat, character):
    return character is not None and (character.visibility == "public" or plays(seat, character))


def may_see(state, seat, entity):
    """For a player or a spectator. None where it depends on more than the entity."""
    characters = state.kinds["character"]
    match entity.kind:
        case "character":
            return knows(seat, entity)
        case "dossier":
            return plays(seat, characters[entity.id])
        case "item" if entity.holder == PARTY:
            return not entity.secret
        case "item":
            return (plays if entity.secret else knows)(seat, characters[entity.holder])
        case "shop":
            return entity.open
        case "ware":
            return state.kinds["shop"][entity.shop].open and not entity.hidden
        case "pending":
            concerned = (entity.character, *entity.waiting, *entity.consented)
            close = entity.seat == seat.id or any(plays(seat, characters.get(c)) for c in concerned)
            return None if close and not entity.gm_only else False
        case "saved_roll":
            return entity.owner == seat.id or plays(seat, characters.get(entity.owner))
        case "undone":
            return None
        case "draw":
            # Its seat can name it, and is not sent it.
            return None if entity.seat == seat.id else False
    return entity.kind not in ("key", "rulebook", "call_target", "portrait", "overlay")


class Secrets:
    """Traces the names of characters, items, goods, wares and shops to each seat."""

    def __init__(self):
        self.traced = set()
        self.known = defaultdict(set)

    def learn_from_table(self, state, seat):
        characters = state.kinds["character"]
        for entity in state.entities():
            if entity.kind == "pending":
                subject = characters.get(entity.character)
                in_the_open = entity.choice and b'"secret":true' not in encode(entity.choice)
                if entity.call:
                    # Onlookers are told of a call too, and its name may become a saved roll's.
                    if entity.call.visibility == "public" or may_see(state, seat, entity) is None:
                        self.known[seat.id] |= words_in(entity.call)
                elif plays(seat, subject):
                    self.known[seat.id] |= words_in(entity.goods, entity.choice, entity.command)
                    self.known[seat.id] |= self._goods(state, entity.command or {})
                    if entity.choice:
                        self.known[seat.id] |= words_in(entity.title)
                elif in_the_open and knows(seat, subject):
                    self.known[seat.id] |= words_in(entity.title)
            elif may_see(state, seat, entity):
                self.known[seat.id] |= words_in(entity)

    def learn_from_command(self, state, seat, asker, command):
        """Call it before the command takes effect."""
        characters, known = state.kinds["character"], self.known[seat.id]
        buyer, goods = characters.get(command.get("character")), self._goods(state, command)
        helpers = [*(command.get("helpers") or ()), command.get("helper")]
        offer = state.kinds["pending"].get(command.get("offer"))
        secret = command.get("secret") or (
            offer and (offer.command or {}).get("secret") and not command.get("party")
        )
        if seat.id == asker.id:
            known |= words_in(command)
        if plays(seat, buyer) or (knows(seat, buyer) and not secret):
            known |= goods
        if asker.role != "gm" and any(plays(seat, characters.get(h)) for h in helpers):
            loan = state.kinds["item"].get(command.get("loan"))
            known |= goods | words_in(buyer, loan, command)
        # The new debtor is asked about a loan, and whoever gets an item is told its name.
        if command.get("item") and plays(seat, characters.get(str(command.get("to")))):
            known |= words_in(getattr(state.kinds["item"].get(command["item"]), "name", ""))
            known |= (
                words_in(buyer) if asker.role != "gm" and self._is_loan(state, command) else set()
            )

    @staticmethod
    def _is_loan(state, command):
        return getattr(state.kinds["item"].get(command["item"]), "due", None) is not None

    @staticmethod
    def _goods(state, command):
        named = [command.get("ware"), *command.get("wares", ())]
        wares = [state.kinds["ware"].get(ware) for ware in named if isinstance(ware, str)]
        offer = state.kinds["pending"].get(command.get("offer"))
        own = command.get("item"), command.get("name"), command.get("parts")
        return words_in([ware.name for ware in wares if ware], offer and offer.goods, own)

    def trace(self, command, event):
        if event.reveals:
            self.known[ONLOOKER.id] |= words_in([roll.label for roll in event.rolls])
        self.traced |= words_in(command.get("item"))
        for patch in event.patches or ():
            if patch.kind in ("character", "item", "ware", "shop", "saved_roll") and patch.after:
                self.traced |= words_in(patch.after.name)

    def check(self, seat, frame):
        # The public history is open to a seat however late it came.
        known = self.known[seat.id] | self.known[ONLOOKER.id]
        leaked = (set(WORD.findall(frame)) & self.traced) - known
        assert not leaked, f"{seat.name} learns {leaked} from {json.loads(frame)}"
        assert not re.search(r'"(audience|former|digest|insiders|public\w*|\w+_for)":|hash-', frame)
