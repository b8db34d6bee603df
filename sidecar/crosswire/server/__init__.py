"""The WebSocket edge. Sockets are served on one loop and the engine runs on another, so neither holds up the other."""
