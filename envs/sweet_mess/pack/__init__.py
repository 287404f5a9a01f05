"""Content packs: what is printed on the cards and boards of Sweet Mess, as data."""
