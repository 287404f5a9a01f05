"""Whether a history can have led to a position, worked out from the history's words alone.

One player's cards are followed backwards from the position. The only choice on the way is which
cards a draw brought, and every choice is tried, so the answer is exact.
"""

import re
from collections import Counter
from itertools import combinations


def _steps(history, owner):
    """What happened to one player's cards, oldest first. None stands for a card not seen."""
    who, discard, hand_size = f"player_{owner}", [], 0
    for _, _, text in history:
        if match := re.fullmatch(rf"{who} takes (\w+)( with .*)?", text):
            discard.append(match[1])
        elif match := re.fullmatch(rf"{who} plays (\w+)", text):
            hand_size -= 1
            if not match[1].endswith(("_circuit", "_sealed")):
                discard.append(match[1])
            yield "lose", match[1]
        elif match := re.fullmatch(rf"\w+ removes (a card|\w+) from the hand of {who}", text):
            hand_size -= 1
            yield "remove", None if match[1] == "a card" else match[1]
        elif match := re.fullmatch(rf"{who} draws (\d) cards?", text):
            hand_size += int(match[1])
            yield "draw", int(match[1])
        elif match := re.fullmatch(rf"{who} draws (.*)", text):
            hand_size += len(match[1].split(", "))
            yield "draw named", match[1].split(", ")
        elif match := re.fullmatch(rf"{who} shows (?!a bid)(.*)", text):
            yield "show", match[1].split(", ")
        elif text.startswith(f"{who} shuffles"):
            is_whole = "whole deck" in text
            yield "shuffle", (Counter(discard), hand_size if is_whole else None)
            discard, hand_size = [], 0 if is_whole else hand_size


def _choices(cards, count):
    return {tuple(chosen) for chosen in combinations(sorted(cards), count)}


def can_have_led_to(history, data, owner):
    player = data["players"][owner]
    removed = [each["card"] for each in data["removed"] if each["target"] == owner]
    face_down, hands = Counter(player["hand"] + player["stack"]), {tuple(sorted(player["hand"]))}
    for step, detail in reversed(list(_steps(history, owner))):
        if step in ("lose", "remove"):
            card = removed.pop() if step == "remove" else detail
            if detail not in (None, card):
                return False
            face_down[card] += 1
            hands = {tuple(sorted((*hand, card))) for hand in hands}
        elif step == "draw":
            hands = {kept for hand in hands for kept in _choices(hand, len(hand) - detail)}
        elif step == "draw named":
            drawn = Counter(detail)
            hands = {
                tuple((Counter(hand) - drawn).elements())
                for hand in hands
                if drawn <= Counter(hand)
            }
        elif step == "show":
            hands &= {tuple(sorted(detail))}
        else:
            discard, whole_hand = detail
            if not (hands and discard <= face_down):
                return False
            face_down -= discard
            if whole_hand is None:
                hands &= {tuple(sorted(face_down.elements()))}
            else:
                hands = _choices(face_down.elements(), whole_hand)
    return hands == {()} and face_down.total() == 6
