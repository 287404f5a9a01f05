"""Names, numbers and words as people type them. Each reader raises `PackError` with the cause."""

import re
import unicodedata
from collections.abc import Sequence

from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_CELL_LENGTH, MAX_NAME_LENGTH
from pastryzoo.envs.sweet_mess.pack.mistakes import PackError, advice, quoted

# Soft hyphen, zero-width space, direction marks, word joiner and byte-order mark: pasted unseen.
INVISIBLE = dict.fromkeys((0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF))
# These can reorder the text that follows a name on screen.
DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
BLANKS = {"", "-", "–", "—", "none", "nothing", "n/a"}
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
SYNONYMS = {
    **{word: str(number) for number, word in enumerate(NUMBER_WORDS.split())},
    **dict.fromkeys(("a", "an"), "1"),
    **dict.fromkeys(("and", "&", ",", ";"), "+"),
    **dict.fromkeys(("×", "*"), "x"),
    "everybody": "everyone",
    "gold": "golden",
    "confectionary": "confectionery",
    "col": "column",
}
FILLERS = {"the", "token", "ingredient", "card", "action", "icon", "other", ":"}
WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)?|[^\W0-9]+|\S")
NUMBER = re.compile(r"[+-]?[0-9]+(?:[.,][0-9]*)?(?:e[+-]?[0-9]{1,2})?")


def tidy(text: str) -> str:
    """Without invisible characters, and with single spaces between the words only."""
    return " ".join((text if text.isascii() else text.translate(INVISIBLE)).split())


def fold(text: str) -> str:
    """Tidied, in lower case, and with full-width letters and digits made plain."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def fold_key(text: str) -> str:
    """A column heading or a TOML key, in the one spelling that the code uses."""
    key = re.sub(r"[\s_-]+", "_", fold(text).strip(" :*#"))
    return {"favorite": "favourite", "center": "centre"}.get(key, key)


def cell_text(value: object) -> str:
    """The tidied text of a cell, or of a TOML or JSON value that stands for one."""
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise PackError(f"expected words or a number, not a {type(value).__name__}")
    if isinstance(value, int) and value.bit_length() > 64:
        raise PackError("the number is far too large")
    text = tidy(str(value))
    if len(text) > MAX_CELL_LENGTH:
        raise PackError(f"{len(text)} characters long; the limit is {MAX_CELL_LENGTH}")
    return text


def is_blank(text: str) -> bool:
    return fold(text).rstrip(".") in BLANKS


def parse_name(text: str) -> str:
    name = unicodedata.normalize("NFC", text)
    if not name:
        raise PackError("the name is missing")
    if len(name) > MAX_NAME_LENGTH:
        raise PackError(f"the name has {len(name)} characters; the limit is {MAX_NAME_LENGTH}")
    for letter in name:
        if (
            unicodedata.category(letter) in ("Cc", "Cs")
            or unicodedata.bidirectional(letter) in DIRECTION_CONTROLS
        ):
            raise PackError(f"{quoted(name)} holds the control character U+{ord(letter):04X}")
    return name


def parse_number(text: str, lowest: int, highest: int) -> int:
    folded = fold(text).removeprefix("'")  # a spreadsheet's mark for a number kept as text
    number = _whole_number(SYNONYMS.get(folded, folded))
    if number is None or not lowest <= number <= highest:
        raise PackError(f"expected a whole number from {lowest} to {highest}, not {quoted(text)}")
    return number


def _whole_number(text: str) -> int | None:
    if not NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None


def split_words(text: str, valid: Sequence[str]) -> list[str]:
    """The text as words of `valid`, numbers in digits, "x" for times and "+" for "and"."""
    words, causes = [], []
    for typed in WORD.findall(fold(text).rstrip(".!")):
        if typed[0] in "0123456789":
            if (number := _whole_number(typed)) is not None:
                words.append(str(number))
            else:
                causes.append(f"{quoted(typed)} is not a whole number")
            continue
        spelt = SYNONYMS.get(typed, typed)
        if spelt in valid or spelt in ("+", "x") or (spelt.isascii() and spelt.isdigit()):
            words.append(spelt)
            continue
        forms = (spelt, spelt.removesuffix("s"), re.sub("ies$", "y", spelt), spelt + "s")
        if known := next((form for form in forms if form in valid), None):
            words.append(known)
        elif FILLERS.isdisjoint(forms):
            causes.append(f"unknown word {quoted(typed)}; {advice(typed, valid)}")
    if causes:
        raise PackError(*dict.fromkeys(causes))
    return words


def parse_word(text: str, valid: Sequence[str]) -> str:
    words = split_words(text, valid)
    if len(words) != 1 or words[0] not in valid:
        raise PackError(f"expected one of {', '.join(valid)}, not {quoted(text)}")
    return words[0]


def count_words(words: Sequence[str], valid: Sequence[str]) -> list[tuple[int, str]]:
    """The (count, word) pairs of a list such as "2 candy + jelly" or "candy x 2 + jelly x 1"."""
    counted = []
    for part in " ".join(words).split("+"):
        terms = part.strip()
        if reverse := re.fullmatch(r"([a-z]+)(?: x)? ([0-9]+)", terms):
            terms = f"{reverse[2]} {reverse[1]}"
        found = re.findall(r"(?:([0-9]+)(?: x)? )?(\S+)", terms)
        # "2 candy 1 jelly" and "cake pie" are lists, but "any 2 matching" is probably not.
        partly_counted = len({bool(count) for count, _ in found}) > 1
        for count, word in found:
            if word not in valid or partly_counted:
                raise PackError(
                    f"cannot read {quoted(part.strip())}; expected items joined by '+', "
                    f"each a count and then one of: {', '.join(valid)}"
                )
            if count == "0":
                raise PackError(f"a count is at least 1; leave out '0 {word}'")
            counted.append((int(count or 1), word))
    return counted


def spread(
    counted: Sequence[tuple[int, str]], order: Sequence[str], fewest: int, most: int, what: str
) -> tuple[str, ...]:
    """Each word as often as its count, sorted, since the order typed means nothing."""
    check_count(sum(count for count, _ in counted), fewest, most, what)
    return tuple(sorted((word for count, word in counted for _ in range(count)), key=order.index))


def check_count(count: int, fewest: int, most: int, what: str) -> None:
    if not fewest <= count <= most:
        allowed = f"exactly {most}" if fewest == most else f"{fewest} to {most}"
        raise PackError(f"expected {allowed} {what}, not {count}")
