"""From parts to a graph (`settle`), and questions about that graph. No I/O but the store."""
