"""Files to Documents, one module a format."""

from causemine.readers.formats import read_file, read_stream
from causemine.readers.inputs import find_files, read

__all__ = ["find_files", "read", "read_file", "read_stream"]
