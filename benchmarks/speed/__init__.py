"""Speed, measured beside other libraries in the same run."""
