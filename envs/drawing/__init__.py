"""What the games' pictures share. Nothing imports this until a picture is asked for."""
