"""From games to figures: win rates, intervals and ratings."""
