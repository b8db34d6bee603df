"""One module for each module of `crosswire.protocol`, with a coroutine named after each operation."""
