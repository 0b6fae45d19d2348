h, w = map(int, input().split())
free = {(y, x) for y in range(h) for x, cell in enumerate(input()) if cell == "."}
seen, edge = set(), {(0, 0)} & free
while edge:
    seen |= edge
    edge = {near for y, x in edge for near in ((y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1))} & free - seen
print(int((h - 1, w - 1) in seen))
