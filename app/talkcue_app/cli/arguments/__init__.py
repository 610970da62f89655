"""What each command takes, with its help.

A module's `SUMMARY` says what its command does, and its `add_arguments(parser)` adds the rest. Every run of
`talkcue` imports all of these modules, so they must import next to nothing.
"""
