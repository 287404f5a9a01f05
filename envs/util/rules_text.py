"""One text of the rules for two readers: one who types the actions' names, and one who clicks.

Where their words differ, the source has `<<typed words|plain words>>`.
"""

import re

_CHOICE = re.compile(r"<<([^|]*)\|([^>]*)>>")


def typed_rules(source: str) -> str:
    return _CHOICE.sub(r"\1", source)


def plain_rules(source: str) -> str:
    """The names that are left read as words."""
    return _CHOICE.sub(r"\2", source).replace("`", "")
