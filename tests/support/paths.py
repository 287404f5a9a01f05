from pathlib import Path

ROOT = Path(__file__).parents[2]
FORMATS = ROOT / "tests" / "compatibility" / "formats"
"""Files that releases stored. They are never edited."""
