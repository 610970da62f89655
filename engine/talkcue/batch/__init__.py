"""Many recordings, subtitled one after another."""
