"""Draws the ratios in the first table of docs/performance.md: python3 bench/chart.py > docs/performance.svg"""
import pathlib

page = (pathlib.Path(__file__).resolve().parent.parent / "docs" / "performance.md").read_text()
table = next(block for block in page.split("\n\n") if block.startswith("|"))
rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]
modes = [("exact", 3, "#1f6fb2"), ("fastmath", 6, "#e08a1e")]  # with the column of the ratio
left, top, unit, pitch = 120, 48, 320, 30
bottom = top + pitch * len(rows)

print(f'<svg xmlns="http://www.w3.org/2000/svg" width="620" height="{bottom + 10}" font-family="sans-serif" font-size="12">')
print('<rect width="100%" height="100%" fill="white"/>')
print(f'<text x="{left}" y="16">Time over that of hand-written CUDA; shorter is faster</text>')
for m, (mode, column, colour) in enumerate(modes):
    print(f'<text x="{left + 50 * m}" y="36" fill="{colour}">{mode}</text>')
    for r, row in enumerate(rows):
        if row[column]:
            print(f'<rect x="{left}" y="{top + r * pitch + 11 * m}" width="{float(row[column]) * unit:.0f}" height="10" fill="{colour}"/>')
for r, row in enumerate(rows):
    print(f'<text x="{left - 8}" y="{top + r * pitch + 15}" text-anchor="end">{row[0]}</text>')
print(f'<path d="M{left + unit} {top - 6}V{bottom}" stroke="black"/>')
print(f'<text x="{left + unit}" y="36" text-anchor="middle">1×</text>')
print("</svg>")
