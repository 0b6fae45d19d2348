n, m = map(int, input().split())
arcs = [input().split() for _ in range(m)]
for _ in range(n):
    heads = {v for _, v in arcs}
    arcs = [(u, v) for u, v in arcs if u in heads]
print(int(bool(arcs)))
