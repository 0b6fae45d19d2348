n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
far = [10**18, 0] + [10**18] * (n - 1)
for _ in range(n):
    for u, v, w in edges:
        far[u], far[v] = min(far[u], far[v] + w), min(far[v], far[u] + w)
print(far[n])
