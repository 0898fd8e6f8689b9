"""Holds the Vulkan example to its promise: what concerns Specula is marked, and is under 100 lines of code."""
import re
import sys
from pathlib import Path

MARKED = re.compile(r"// Specula \{\n(.*?)// \}\n", re.DOTALL)

examples = Path(sys.argv[1])
count = 0
for path in sorted([*examples.glob("vulkan_host/*.*"), *examples.glob("room/*.*")]):
    if path.name == "CMakeLists.txt":
        continue
    text = path.read_text()
    lines = [line.strip() for block in MARKED.findall(text) for line in block.splitlines()]
    count += sum(1 for line in lines if line and not line.startswith("//"))
    if stray := re.search(r"\b(spc_|SPC_|Spc)\w+", MARKED.sub("", text)):
        sys.exit(f"{path}: {stray[0]} is outside the marks")
print(count, "lines concern Specula")
sys.exit(not 0 < count < 100)
