"""The command line and the windows. The only package that imports Qt."""
