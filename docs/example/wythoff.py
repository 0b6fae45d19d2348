a, b = map(int, input().split())
for take in range(1, max(a, b) + 1):
    for x, y in (a - take, b), (a, b - take), (a - take, b - take):
        if x >= 0 and y >= 0:
            print(x, y)
