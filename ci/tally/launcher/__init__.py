"""The quick build's compiler launcher: reuse Debian's object, or else compile.

It runs once for each object, from a copy in the cache, so it imports nothing else
of ours and little else.
"""
