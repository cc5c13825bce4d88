"""The hook for Python, which sitecustomize.py installs. See docs/reference/hooks.md."""
