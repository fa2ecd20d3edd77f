"""Scores in words and figures. The library, the commands and the app share them, so they cannot disagree."""
