"""The checks behind `pastryzoo check`. Run them with `pastryzoo.agents.check.check_game`."""
