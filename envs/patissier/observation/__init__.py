"""What one seat knows, as a tensor and as a dictionary."""
