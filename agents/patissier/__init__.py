"""What the built-in agents know about Proud Patissier."""
