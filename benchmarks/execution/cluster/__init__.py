"""Running work on a Ray cluster. Only `driver`, in a process of its own, imports Ray."""
