"""The scripts, styles and fonts, at an address that changes with their content."""

from hashlib import sha256
from pathlib import Path

FOLDER = Path(__file__).with_name("static")
_FILES = sorted(file for file in FOLDER.rglob("*") if file.is_file())
ADDRESS = f"/static/{sha256(b''.join(map(Path.read_bytes, _FILES))).hexdigest()[:10]}"
KEEP = "max-age=31536000, immutable"
