"""What every compiled game is built from."""
